// A batch pipeline with no requests: scan, four goroutines that encode, store and tally. Encoding uses nearly all of
// the CPU time, but the one goroutine that stores sets the pace.
package main

import (
	"crypto/sha512"
	"syscall"
	"time"

	"services/harness"
)

func scan(blocks chan<- []byte) {
	block := make([]byte, 512<<10)
	for {
		blocks <- block
	}
}

func encode(blocks <-chan []byte, encoded chan<- [sha512.Size]byte) {
	for block := range blocks {
		encoded <- sha512.Sum512(block) // WAITER
	}
}

func store(encoded <-chan [sha512.Size]byte, stored chan<- int) {
	// A sleep in the kernel stands for a slow device, whatever disk this machine has.
	deviceTime := syscall.NsecToTimespec(int64(2 * time.Millisecond))
	for record := range encoded {
		syscall.Nanosleep(&deviceTime, nil) // PLANTED: the only goroutine of its stage blocks in a system call
		stored <- len(record)
	}
}

func tally(stored <-chan int) {
	total := 0
	for size := range stored {
		total += size
	}
}

func main() {
	harness.ServeProfiles()
	blocks, encoded, stored := make(chan []byte, 8), make(chan [sha512.Size]byte, 8), make(chan int, 8)
	go scan(blocks)
	for range 4 {
		go encode(blocks, encoded)
	}
	go store(encoded, stored)
	tally(stored)
}
