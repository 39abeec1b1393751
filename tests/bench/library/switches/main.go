// The same three loops as switches.cpp.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"time"
)

const operations = 200_000

func start() {
	var group sync.WaitGroup
	for range operations / 100 {
		group.Add(100)
		for range 100 {
			go func() { group.Done() }()
		}
		group.Wait()
	}
}

func yield() {
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			for range operations / 2 {
				runtime.Gosched()
			}
		})
	}
	group.Wait()
}

func handoff() {
	there, back := make(chan int), make(chan int)
	go func() {
		for value := range there {
			back <- value
		}
	}()
	for i := range operations / 2 {
		there <- i
		<-back
	}
	close(there)
}

func best(loop func()) float64 {
	least := time.Hour
	for range 15 {
		began := time.Now()
		loop()
		least = min(least, time.Since(began))
	}
	return float64(least.Nanoseconds()) / operations
}

func main() {
	fmt.Printf("{\"start\": %f, \"yield\": %f, \"handoff\": %f}\n", best(start), best(yield), best(handoff))
}
