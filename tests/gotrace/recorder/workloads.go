package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math/rand"
	"net"
	"net/http"
	"runtime"
	"runtime/trace"
	"sync"
	"syscall"
	"time"
)

// Each starts goroutines that run until the process ends.
var workloads = map[string]func(){
	"mixed":    mixed,
	"http":     serveHTTP,
	"echo":     func() { echo(64, 0, nil) },
	"quiet":    func() { echo(8, 8*time.Millisecond, nil) },
	"hogs":     hogs,
	"syscalls": func() { echo(8, 8*time.Millisecond, func() { nap(2 * time.Millisecond) }) },
	"garbage":  func() { echo(8, 8*time.Millisecond, func() { garbage = make([]byte, 128<<10) }) },
	"pipeline": pipeline,
	"batches":  batches,
	"locks":    locks,
}

var garbage []byte

func compute(length time.Duration) {
	for start := time.Now(); time.Since(start) < length; {
	}
}

func about(mean time.Duration) time.Duration {
	return time.Duration(rand.ExpFloat64() * float64(mean))
}

func listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	return listener
}

// A little of everything that a trace can hold.
func mixed() {
	echo(2, 2*time.Millisecond, nil)
	go annotate()
	go disturb()
}

func annotate() {
	next, _ := iter.Pull(func(yield func(int) bool) {
		for i := 0; yield(i); i++ {
		}
	})
	for {
		ctx, task := trace.NewTask(context.Background(), "order")
		trace.WithRegion(ctx, "wait", func() { time.Sleep(3 * time.Millisecond) })
		number, _ := next()
		trace.Logf(ctx, "parity", "%d", number%2)
		task.End()
	}
}

func disturb() {
	for round := 0; ; round++ {
		nap(12 * time.Millisecond)
		runtime.GC()
		runtime.GOMAXPROCS(2 + round%2)
	}
}

// Blocks the thread, which time.Sleep does not.
func nap(length time.Duration) {
	syscall.Nanosleep(&syscall.Timespec{Nsec: int64(length)}, nil)
}

// A server that shares its Ps with goroutines that never wait.
func hogs() {
	echo(8, 8*time.Millisecond, nil)
	for range runtime.GOMAXPROCS(0) {
		go compute(time.Hour)
	}
}

// Clients and a server in one process. The server does `work`, if there is any, for each request.
func echo(connections int, think time.Duration, work func()) {
	listener := listen()
	for range connections {
		client, err := net.Dial("tcp", listener.Addr().String())
		check(err)
		server, err := listener.Accept()
		check(err)
		go answer(server, work)
		go ask(client, think)
	}
}

func answer(conn net.Conn, work func()) {
	for buffer := make([]byte, 64); ; {
		_, err := io.ReadFull(conn, buffer)
		check(err)
		if work != nil {
			work()
		}
		_, err = conn.Write(buffer)
		check(err)
	}
}

func ask(conn net.Conn, think time.Duration) {
	for buffer := make([]byte, 64); ; time.Sleep(think) {
		_, err := conn.Write(buffer)
		check(err)
		_, err = io.ReadFull(conn, buffer)
		check(err)
	}
}

// Prints its URL, for a load generator.
func serveHTTP() {
	listener := listen()
	fmt.Printf("http://%s/\n", listener.Addr())
	go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		json.NewEncoder(w).Encode(map[string]any{"path": r.URL.Path, "numbers": rand.Perm(50)})
	}))
}

func pipeline() {
	jobs, results := make(chan int, 16), make(chan int)
	go func() {
		for ; ; time.Sleep(about(4 * time.Millisecond)) {
			for job := range 8 {
				jobs <- job
			}
		}
	}()
	for range 6 {
		go func() {
			for job := range jobs {
				compute(about(300 * time.Microsecond))
				results <- job
			}
		}()
	}
	go func() {
		for range results {
			compute(20 * time.Microsecond)
		}
	}()
}

// Short-lived goroutines that allocate.
func batches() {
	go func() {
		for ; ; time.Sleep(10 * time.Millisecond) {
			var group sync.WaitGroup
			for range 40 {
				group.Go(func() {
					garbage = make([]byte, 32<<10)
					compute(about(200 * time.Microsecond))
				})
			}
			group.Wait()
		}
	}()
}

func locks() {
	var mutex sync.Mutex
	for range 12 {
		go func() {
			for ; ; time.Sleep(about(3 * time.Millisecond)) {
				compute(about(100 * time.Microsecond))
				mutex.Lock()
				compute(150 * time.Microsecond)
				mutex.Unlock()
			}
		}()
	}
}
