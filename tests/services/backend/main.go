// The process behind the services that call one. Its first port is a database that echoes frames, and its second is
// a web server. It only sleeps, so as to leave the CPUs to the service.
package main

import (
	"bufio"
	"bytes"
	"net"
	"net/http"
	"time"

	"services/frame"
	"services/harness"
)

var queryTimes = map[string]time.Duration{"SELECT account": time.Millisecond, "SELECT history": 30 * time.Millisecond}

func answerQueries(conn net.Conn) {
	defer conn.Close()
	reader := bufio.NewReader(conn)
	for {
		query, err := frame.Read(reader)
		if err != nil {
			return
		}
		time.Sleep(queryTimes[string(query)])
		if frame.Write(conn, query) != nil {
			return
		}
	}
}

// reply answers in parts, with a pause before each. More than one part makes a chunked reply.
func reply(parts int, pause time.Duration) http.HandlerFunc {
	part := bytes.Repeat([]byte("row\n"), 200)
	return func(w http.ResponseWriter, _ *http.Request) {
		for range parts {
			time.Sleep(pause)
			w.Write(part)
			if parts > 1 {
				w.(http.Flusher).Flush()
			}
		}
	}
}

func main() {
	database, web := harness.Listen(), harness.Listen()
	mux := http.NewServeMux()
	mux.Handle("/page", reply(1, 0))
	mux.Handle("/feed", reply(3, time.Millisecond))
	mux.Handle("/export", reply(1, 25*time.Millisecond))
	go http.Serve(web, mux)
	for {
		go answerQueries(harness.Must(database.Accept()))
	}
}
