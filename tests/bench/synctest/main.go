// The simulator's peer: the workload of ../connections.json in Go's own virtual time. It prints the number
// of requests that were answered.
package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const (
	connections = 1000
	requests    = 200
	think       = 10 * time.Millisecond
	size        = 64
)

func serve(conn net.Conn) {
	defer conn.Close()
	buffer := make([]byte, size)
	for {
		if _, err := io.ReadFull(conn, buffer); err != nil {
			return
		}
		if _, err := conn.Write(buffer); err != nil {
			return
		}
	}
}

// ask returns the number of requests that were answered.
func ask(conn net.Conn, seed uint64) (answered int64) {
	defer conn.Close()
	random := rand.New(rand.NewPCG(1, seed))
	buffer := make([]byte, size)
	for ; answered < requests; answered++ {
		time.Sleep(time.Duration(random.ExpFloat64() * float64(think)))
		if _, err := conn.Write(buffer); err != nil {
			return
		}
		if _, err := io.ReadFull(conn, buffer); err != nil {
			return
		}
	}
	return
}

func measure(t *testing.T) {
	var answered atomic.Int64
	synctest.Test(t, func(*testing.T) {
		var all sync.WaitGroup
		for i := range uint64(connections) {
			client, server := net.Pipe()
			all.Go(func() { serve(server) })
			all.Go(func() { answered.Add(ask(client, i)) })
		}
		all.Wait()
	})
	fmt.Println(answered.Load())
}

// synctest needs a testing.T, which only a test can have.
func main() {
	matchAll := func(string, string) (bool, error) { return true, nil }
	testing.Main(matchAll, []testing.InternalTest{{Name: "Workload", F: measure}}, nil, nil)
}
