// A document store: HTTP/1.1 over TLS with keep-alive, and three handlers behind a middleware.
package main

import (
	"crypto/sha512"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"sync"

	"services/harness"
)

type store struct {
	mutex   sync.Mutex
	archive []byte
	latest  [sha512.Size]byte
}

func (s *store) current() [sha512.Size]byte {
	s.mutex.Lock() // WAITER
	defer s.mutex.Unlock()
	return s.latest
}

func (s *store) download(w http.ResponseWriter, _ *http.Request) { // HANDLER
	version := s.current()
	fmt.Fprintf(w, "%x %x\n", version, sha512.Sum512(s.archive[:128<<10]))
}

func (s *store) upload(w http.ResponseWriter, r *http.Request) { // HANDLER
	document, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	fmt.Fprintf(w, "%x %x\n", s.current(), sha512.Sum512(document))
}

func (s *store) seal(w http.ResponseWriter, _ *http.Request) { // HANDLER
	s.mutex.Lock()
	digest := sha512.New()
	for range 100 {
		digest.Write(s.archive) // PLANTED: holds a sync.Mutex while it computes
	}
	digest.Sum(s.latest[:0])
	s.mutex.Unlock() // RELEASE
	fmt.Fprintln(w, "sealed")
}

func withHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func main() {
	harness.ServeProfiles()
	s := &store{archive: make([]byte, 128<<10)}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /download", s.download)
	mux.HandleFunc("POST /upload", s.upload)
	mux.HandleFunc("GET /seal", s.seal)
	harness.Check(http.Serve(tls.NewListener(harness.Listen(), harness.SelfSigned()), withHeaders(mux)))
}
