package main

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
)

// kind is what a request asks for, whichever cloud's protocol it is in.
type kind string

const (
	list   kind = "list"
	read   kind = "read"
	write  kind = "write"
	commit kind = "commit" // a write on condition that the object is absent
	remove kind = "delete" // of one object or of a batch
)

func kindOf(r *http.Request) kind {
	query, get := r.URL.Query(), r.Method == http.MethodGet
	switch {
	case get && (query.Has("list-type") || query.Get("comp") == "list" || strings.HasSuffix(r.URL.Path, "/o")):
		return list
	case get, r.Method == http.MethodHead:
		return read
	case r.Method == http.MethodDelete, query.Has("delete"), query.Get("comp") == "batch", strings.HasPrefix(r.URL.Path, "/batch/"):
		return remove
	case r.Header.Get("If-None-Match") == "*", query.Get("ifGenerationMatch") == "0":
		return commit
	default:
		return write
	}
}

// tally holds counts by group and name: "requests" by kind, "bytes" by direction, and each kind's faults.
type tally struct {
	mutex  sync.Mutex
	counts map[string]map[string]int
}

func (t *tally) add(group, name string, n int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.counts[group] == nil {
		t.counts[group] = map[string]int{}
	}
	t.counts[group][name] += n
}

// drain writes the counts and starts them again.
func (t *tally) drain(w io.Writer) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	defer clear(t.counts)
	return json.NewEncoder(w).Encode(t.counts)
}

type countedBody struct {
	io.ReadCloser
	tally     *tally
	direction string
}

func (b countedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	b.tally.add("bytes", b.direction, n)
	return n, err
}
