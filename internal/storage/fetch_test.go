package storage

import (
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
)

type countedFile struct {
	*strings.Reader
	reads atomic.Int32
}

func (f *countedFile) ReadAt(buffer []byte, offset int64) (int, error) {
	f.reads.Add(1)
	return f.Reader.ReadAt(buffer, offset)
}

func TestReadAhead(t *testing.T) {
	const text = "abcdefghijklmnopqrstuvwxyz"
	file := &countedFile{Reader: strings.NewReader(text)}
	ahead := ReadAhead(file, 2, 22, 5)
	// The last two lie behind the window and past the range.
	for _, span := range [][2]int{{2, 3}, {3, 7}, {7, 14}, {20, 22}, {4, 6}, {21, 25}} {
		buffer := make([]byte, span[1]-span[0])
		if n, err := ahead.ReadAt(buffer, int64(span[0])); err != nil || string(buffer[:n]) != text[span[0]:span[1]] {
			t.Errorf("%v: %q, %v", span, buffer[:n], err)
		}
	}
	if file.reads.Load() != 6 {
		t.Errorf("%d reads", file.reads.Load())
	}
	if _, err := ReadAhead(file, 20, 30, 4).ReadAt(make([]byte, 10), 20); !errors.Is(err, io.EOF) {
		t.Errorf("a short file gave %v", err)
	}
}
