// An account service: HTTP/2 over TLS, in front of a database/sql pool that it shares with a report job.
package main

import (
	"context"
	"crypto/sha512"
	"database/sql"
	"flag"
	"fmt"
	"net/http"
	"sync"
	"time"

	_ "services/framesql"
	"services/harness"
)

const poolSize = 4

type bank struct {
	db        *sql.DB
	statement []byte
}

func (b *bank) account(w http.ResponseWriter, r *http.Request) { // HANDLER
	var row string
	err := b.db.QueryRowContext(r.Context(), "SELECT account").Scan(&row) // WAITER
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprintf(w, "%s %x\n", row, sha512.Sum512(b.statement))
}

func (b *bank) reportOnBranch() {
	var row string
	rows := b.db.QueryRowContext(context.Background(), "SELECT history") // PLANTED: keeps a database/sql connection through a slow query
	harness.Check(rows.Scan(&row))                                       // RELEASE
}

func (b *bank) report() {
	for range time.Tick(400 * time.Millisecond) {
		var branches sync.WaitGroup
		for range poolSize {
			branches.Go(b.reportOnBranch)
		}
		branches.Wait()
	}
}

func main() {
	database := flag.String("backend", "", "the database's address")
	flag.Parse()
	harness.ServeProfiles()
	b := &bank{db: harness.Must(sql.Open("frames", *database)), statement: make([]byte, 64<<10)}
	b.db.SetMaxOpenConns(poolSize)
	b.db.SetMaxIdleConns(poolSize)
	go b.report()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /account", b.account)
	server := &http.Server{Handler: mux, TLSConfig: harness.SelfSigned()}
	harness.Check(server.ServeTLS(harness.Listen(), "", ""))
}
