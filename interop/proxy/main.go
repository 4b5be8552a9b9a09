// Command proxy stands between a client and an object store's server, both on
// loopback. It delays each request, counts the traffic, and injects seeded faults.
//
// GET /_tally returns the counts since the last such request, as JSON.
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
	server := flag.Int("server", 0, "the port of the server")
	delay := flag.Duration("delay", 0, "what each request waits before it is passed on")
	every := flag.Int("fault-every", 0, "spoil one request in this many, and every second conditional write; 0 spoils none")
	seed := flag.Uint64("seed", 1, "chooses the requests and their faults")
	flag.Parse()
	if *port <= 0 || *server <= 0 || *every < 0 || flag.NArg() > 0 {
		log.Fatal("usage: proxy -port N -server N [-delay 30ms] [-fault-every N] [-seed N]")
	}
	loopback := func(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }
	handler := newProxy(loopback(*server), *delay, newDealer(*seed, *every))
	log.Fatal((&http.Server{Addr: loopback(*port), Handler: handler, ReadHeaderTimeout: time.Minute}).ListenAndServe())
}
