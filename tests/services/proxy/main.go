// A gateway: httputil.ReverseProxy with few connections to its backend. The backend is slow for /export, and sends
// /feed in chunks, which the proxy flushes one by one.
package main

import (
	"flag"
	"net/http"
	"net/http/httputil"
	"net/url"

	"services/harness"
)

type gateway struct{ proxy *httputil.ReverseProxy }

func (g *gateway) browse(w http.ResponseWriter, r *http.Request) { // HANDLER
	w.Header().Set("Cache-Control", "max-age=60")
	g.proxy.ServeHTTP(w, r) // WAITER
}

func (g *gateway) export(w http.ResponseWriter, r *http.Request) { // HANDLER
	w.Header().Set("Content-Disposition", "attachment")
	g.proxy.ServeHTTP(w, r) // PLANTED: waits for a slow backend, on one of the http.Transport's two connections
}

func main() {
	backend := flag.String("backend", "", "the web server's address")
	flag.Parse()
	harness.ServeProfiles()
	g := &gateway{httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: *backend})}
	g.proxy.Transport = &http.Transport{MaxConnsPerHost: 2}
	mux := http.NewServeMux()
	mux.HandleFunc("/", g.browse)
	mux.HandleFunc("/export", g.export)
	harness.Check(http.Serve(harness.Listen(), mux))
}
