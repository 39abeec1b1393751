// A thumbnail service: HTTP/1 with a connection for each request. A request fans out, and a channel limits how many
// images are worked on at once.
package main

import (
	"crypto/sha512"
	"fmt"
	"net/http"
	"sync"
	"time"

	"services/harness"
)

var (
	slots = make(chan struct{}, 4)
	image = make([]byte, 64<<10)
)

func resize(size int) [sha512.Size]byte {
	slots <- struct{}{} // WAITER
	defer func() { <-slots }()
	return sha512.Sum512(image[size:])
}

func thumbnails(w http.ResponseWriter, _ *http.Request) { // HANDLER
	var results [3][sha512.Size]byte
	var group sync.WaitGroup
	for size := range results {
		group.Go(func() { results[size] = resize(size) })
	}
	group.Wait()
	fmt.Fprintf(w, "%x\n", results)
}

func sweep() {
	for range cap(slots) {
		slots <- struct{}{}
	}
	time.Sleep(20 * time.Millisecond) // PLANTED: sleeps with every slot of a channel semaphore
	for range cap(slots) {
		<-slots // RELEASE
	}
}

func janitor() {
	for range time.Tick(300 * time.Millisecond) {
		sweep()
	}
}

func main() {
	harness.ServeProfiles()
	go janitor()
	harness.Check(http.Serve(harness.Listen(), http.HandlerFunc(thumbnails)))
}
