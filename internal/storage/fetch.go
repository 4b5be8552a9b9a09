package storage

import (
	"bytes"
	"context"
	"io"

	"github.com/lakesql/lakesql/internal/fault"
)

// tailOpener is a store in which opening a file is a request that may as well bring bytes.
type tailOpener interface {
	OpenTail(ctx context.Context, location string, size, tail int64) (Reader, error)
}

// OpenTail is Open for a file that should have a size, and whose last tail bytes
// are about to be read. A wrong size costs only time.
func OpenTail(ctx context.Context, store Store, location string, size, tail int64) (Reader, error) {
	if opener, ok := store.(tailOpener); ok && size > 0 {
		return opener.OpenTail(ctx, location, size, tail)
	}
	return store.Open(ctx, location)
}

// OpenTail passes the function of that name on.
func (r Router) OpenTail(ctx context.Context, location string, size, tail int64) (Reader, error) {
	return OpenTail(ctx, r.of(location), location, size, tail)
}

// Holding is a store that opens some files from memory.
type Holding struct {
	Store
	Files map[string][]byte
}

// Open implements Store.
func (h Holding) Open(ctx context.Context, location string) (Reader, error) {
	return h.OpenTail(ctx, location, 0, 0)
}

// OpenTail passes the function of that name on, unless the file is held.
func (h Holding) OpenTail(ctx context.Context, location string, size, tail int64) (Reader, error) {
	if data, held := h.Files[location]; held {
		return heldFile{bytes.NewReader(data)}, nil
	}
	return OpenTail(ctx, h.Store, location, size, tail)
}

type heldFile struct{ *bytes.Reader }

func (heldFile) Close() error { return nil }

// ReadAhead serves reads that move forward through a range of a file from a few large
// ones, of which two are under way at a time. It holds at most three windows, and is
// not safe for concurrent use.
func ReadAhead(file io.ReaderAt, start, end, window int64) io.ReaderAt {
	r := &aheadReader{file: file, at: start, asked: start, end: end, window: window}
	r.ask()
	return r
}

type aheadReader struct {
	file io.ReaderAt
	// held starts at at. The pending windows follow it, up to asked.
	held                   []byte
	pending                []chan fetched
	at, asked, end, window int64
	err                    error
}

type fetched struct {
	data []byte
	err  error
}

func (r *aheadReader) ask() {
	for len(r.pending) < 2 && r.asked < r.end {
		offset, length, done := r.asked, min(r.window, r.end-r.asked), make(chan fetched, 1)
		r.pending, r.asked = append(r.pending, done), offset+length
		go func() {
			got := fetched{data: make([]byte, length)}
			defer func() { done <- got }()
			defer fault.Recover(&got.err)
			if n, err := r.file.ReadAt(got.data, offset); n < len(got.data) {
				got.err = err
			}
		}()
	}
}

func (r *aheadReader) ReadAt(buffer []byte, offset int64) (n int, err error) {
	if offset < r.at || offset+int64(len(buffer)) > r.end {
		return r.file.ReadAt(buffer, offset)
	}
	for n < len(buffer) && r.err == nil {
		if skip := offset + int64(n) - r.at; skip < int64(len(r.held)) {
			n += copy(buffer[n:], r.held[skip:])
			continue
		}
		next := <-r.pending[0]
		r.at, r.held, r.err, r.pending = r.at+int64(len(r.held)), next.data, next.err, r.pending[1:]
		if r.err == nil {
			r.ask()
		}
	}
	return n, r.err
}
