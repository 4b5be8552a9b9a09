// Package stall ends HTTP requests whose reply does not move, so that a silent
// server cannot hold an unattended run for ever.
package stall

import (
	"io"
	"net/http"
	"time"
)

// Limit is how long an object store or a catalog may stay silent.
const Limit = 2 * time.Minute

// Watch takes over a transport, and fails a request that waits longer than limit for its reply, or for more of it.
func Watch(transport *http.Transport, limit time.Duration) http.RoundTripper {
	transport.ResponseHeaderTimeout = limit
	return watched{transport}
}

type watched struct{ inner *http.Transport }

func (w watched) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.inner.RoundTrip(request)
	if err == nil {
		response.Body = &watchedBody{response.Body, w.inner.ResponseHeaderTimeout}
	}
	return response, err
}

type watchedBody struct {
	io.ReadCloser
	limit time.Duration
}

func (b *watchedBody) Read(buffer []byte) (int, error) {
	defer time.AfterFunc(b.limit, func() { _ = b.Close() }).Stop()
	return b.ReadCloser.Read(buffer)
}
