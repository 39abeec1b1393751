// A lookup service with a binary protocol on plain TCP. Each connection has one goroutine that reads and another that
// writes. Between them is a pool of workers, each with a connection of its own to the backend.
package main

import (
	"bufio"
	"crypto/sha512"
	"flag"
	"net"
	"runtime"
	"sync"
	"time"

	"services/frame"
	"services/harness"
)

type job struct {
	key     []byte
	session *session
}

type session struct {
	conn    net.Conn
	replies chan []byte
	pending sync.WaitGroup
}

func (s *session) readLoop(jobs chan<- job) {
	reader := bufio.NewReader(s.conn)
	for {
		key, err := frame.Read(reader) // WAITER
		if err != nil {
			break
		}
		s.pending.Add(1)
		jobs <- job{key, s}
	}
	s.pending.Wait()
	close(s.replies)
}

func (s *session) writeLoop() {
	defer s.conn.Close()
	for reply := range s.replies {
		if frame.Write(s.conn, reply) != nil {
			s.conn.Close() // ends readLoop, while this loop goes on draining so that no worker is stuck
		}
	}
}

var table = make([]byte, 128<<10)

func lookup(backend net.Conn, reader *bufio.Reader, key []byte) []byte { // HANDLER
	value := harness.Must(frame.Call(backend, reader, key))
	checksum := sha512.Sum512(table)
	return append(value, checksum[:]...)
}

func worker(backend net.Conn, jobs <-chan job) {
	reader := bufio.NewReader(backend)
	for job := range jobs {
		job.session.replies <- lookup(backend, reader, job.key)
		job.session.pending.Done()
	}
}

func compact() {
	for range 120 {
		sha512.Sum512(table) // PLANTED: computes on every P
	}
}

func compactor() {
	for range time.Tick(300 * time.Millisecond) {
		for range runtime.GOMAXPROCS(0) {
			go compact()
		}
	}
}

func main() {
	backend := flag.String("backend", "", "the database's address")
	flag.Parse()
	harness.ServeProfiles()
	jobs := make(chan job, 64)
	for range 8 {
		go worker(harness.Must(net.Dial("tcp", *backend)), jobs)
	}
	go compactor()
	listener := harness.Listen()
	for {
		s := &session{conn: harness.Must(listener.Accept()), replies: make(chan []byte, 16)}
		go s.readLoop(jobs)
		go s.writeLoop()
	}
}
