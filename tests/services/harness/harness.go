// Package harness holds what the services share. Each program listens on free loopback ports and prints their
// addresses, one a line, which is how the recording script finds them and knows that the program is ready.
package harness

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log"
	"math/big"
	"net"
	"net/http"
	_ "net/http/pprof"
	"time"
)

// Check ends the program on an error, since a recording with failures in it has no known truth.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must is Check for a call that also has a result.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Listen opens a free loopback port and prints its address.
func Listen() net.Listener {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Println(listener.Addr())
	return listener
}

// ServeProfiles serves net/http/pprof on a port of its own.
func ServeProfiles() {
	go http.Serve(Listen(), nil)
}

// SelfSigned returns a server's TLS configuration with a new certificate.
func SelfSigned() *tls.Config {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	Check(err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour)}
	certificate := Must(x509.CreateCertificate(rand.Reader, template, template, public, private))
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}}
}
