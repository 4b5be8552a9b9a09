package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"testing/iotest"
	"time"
)

// lateness outlasts a client's first pauses, so that a late request may come before or after its repeat.
const lateness = 100 * time.Millisecond

var errCut = errors.New("cut on purpose")

type proxy struct {
	server    string
	delay     time.Duration
	dealer    *dealer
	transport *http.Transport
	tally     tally
}

func newProxy(server string, delay time.Duration, dealer *dealer) *proxy {
	return &proxy{
		server: server, delay: delay, dealer: dealer,
		transport: &http.Transport{MaxIdleConnsPerHost: 512, IdleConnTimeout: 3 * time.Second, DisableCompression: true},
		tally:     tally{counts: map[string]map[string]int{}},
	}
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/_tally" {
		if err := p.tally.drain(w); err != nil {
			log.Print(err)
		}
		return
	}
	k := kindOf(r)
	dealt := p.dealer.deal(k)
	p.tally.add("requests", string(k), 1)
	if dealt != none {
		p.tally.add(string(k)+" faults", string(dealt), 1)
	}
	r.Body = countedBody{r.Body, &p.tally, "up"}
	time.Sleep(p.delay)
	switch dealt {
	case unavailable:
		_, _ = io.Copy(io.Discard, r.Body)
		w.WriteHeader(http.StatusServiceUnavailable)
	case cutAtOnce:
		hangUp()
	case cutRequest:
		if r.ContentLength == 0 {
			hangUp()
		}
		r.Body = halve(r.Body)
		p.forward(w, r, lostReply)
	case lateRequest:
		p.sendLate(r)
		hangUp()
	default:
		p.forward(w, r, dealt)
	}
}

// hangUp closes the client's connection, and does not return.
func hangUp() { panic(http.ErrAbortHandler) }

func halve(body io.Reader) io.ReadCloser {
	whole, _ := io.ReadAll(body)
	return io.NopCloser(io.MultiReader(bytes.NewReader(whole[:len(whole)/2]), iotest.ErrReader(errCut)))
}

// aim leaves the Host header, the path and the query as they came, since the client has signed them.
func (p *proxy) aim(r *http.Request, query string) {
	r.URL.Scheme, r.URL.Host, r.URL.RawQuery = "http", p.server, query
}

func (p *proxy) forward(w http.ResponseWriter, r *http.Request, dealt fault) {
	reverse := httputil.ReverseProxy{
		Transport:    p.transport,
		Rewrite:      func(request *httputil.ProxyRequest) { p.aim(request.Out, request.In.URL.RawQuery) },
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { hangUp() },
		ModifyResponse: func(reply *http.Response) error {
			if dealt == none {
				reply.Body = countedBody{reply.Body, &p.tally, "down"}
				return nil
			}
			body := reply.Body
			defer body.Close() //nolint:errcheck // it has been read
			reply.Body = halve(body)
			if dealt == lostReply || reply.ContentLength == 0 || r.Method == http.MethodHead {
				return errCut
			}
			return nil
		},
	}
	if dealt == cutReply {
		reverse.FlushInterval = -1
	}
	reverse.ServeHTTP(w, r)
}

func (p *proxy) sendLate(r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	late := r.Clone(context.Background())
	late.RequestURI, late.Body = "", http.NoBody
	if len(body) > 0 {
		late.Body = io.NopCloser(bytes.NewReader(body))
	}
	p.aim(late, r.URL.RawQuery)
	time.AfterFunc(lateness, func() {
		if reply, err := p.transport.RoundTrip(late); err == nil {
			_ = reply.Body.Close()
		}
	})
}
