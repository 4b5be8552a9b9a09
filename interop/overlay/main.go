// Command overlay serves a directory as an S3 bucket on loopback, and keeps all changes in memory.
//
// It is for the benchmark. A real server needs minutes to load 100,000 objects, and
// more processor time to delete them than the clients that are being compared.
// It has only the requests that those clients make, and checks no signature.
package main

import (
	"flag"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"
)

func main() {
	port := flag.Int("port", 0, "the port to listen on")
	prefix := flag.String("prefix", "", "what precedes each file's name in its key")
	flag.Parse()
	if *port <= 0 || flag.NArg() != 1 {
		log.Fatal("usage: overlay -port N [-prefix t/] DIRECTORY")
	}
	b, err := load(flag.Arg(0), *prefix)
	if err != nil {
		log.Fatal(err)
	}
	address := net.JoinHostPort("127.0.0.1", strconv.Itoa(*port))
	log.Fatal((&http.Server{Addr: address, Handler: b, ReadHeaderTimeout: time.Minute}).ListenAndServe())
}
