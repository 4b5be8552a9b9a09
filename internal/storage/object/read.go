package object

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// ReadAll implements storage.Store.
func (s *Store) ReadAll(ctx context.Context, location string) (data []byte, err error) {
	b, key, err := s.find(ctx, location)
	if err != nil {
		return nil, err
	}
	err = b.read(ctx, key, 0, -1, func(size int64) []byte {
		data = make([]byte, size)
		return data
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// read fills the buffer that it is given for the file's size. The SDKs retry a
// request, but not a body that breaks off.
func (b *bucket) read(ctx context.Context, key string, offset, length int64, buffer func(size int64) []byte) error {
	for attempt := 1; ; attempt++ {
		body, err := b.blob.NewRangeReader(ctx, key, offset, length, nil)
		if err != nil {
			return b.explain(ctx, "read", key, err)
		}
		_, err = io.ReadFull(body, buffer(body.Size()))
		_ = body.Close() // closing cannot lose what was read
		if err == nil || attempt == attempts || !pause(ctx, attempt) {
			return b.explain(ctx, "read", key, err)
		}
	}
}

// pause waits a random time that grows with each attempt. It returns false if ctx ends.
func pause(ctx context.Context, attempt int) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(backoff(attempt)):
		return true
	}
}

func backoff(attempt int) time.Duration {
	return rand.N(min(50*time.Millisecond<<min(attempt, 10), longestPause))
}

// Open implements storage.Store. Each ReadAt is one request.
func (s *Store) Open(ctx context.Context, location string) (storage.Reader, error) {
	b, key, err := s.find(ctx, location)
	if err != nil {
		return nil, err
	}
	attributes, err := b.blob.Attributes(ctx, key)
	if err != nil {
		return nil, b.explain(ctx, "read", key, err)
	}
	return &reader{ctx: ctx, bucket: b, key: key, size: attributes.Size}, nil
}

type reader struct {
	ctx    context.Context
	bucket *bucket
	key    string
	size   int64
}

func (r *reader) Size() int64 { return r.size }

func (*reader) Close() error { return nil }

func (r *reader) ReadAt(buffer []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errors.New("negative offset")
	}
	length := max(0, min(int64(len(buffer)), r.size-offset))
	if length > 0 {
		replaced := false
		err := r.bucket.read(r.ctx, r.key, offset, length, func(size int64) []byte {
			if replaced = size != r.size; replaced {
				return nil
			}
			return buffer[:length]
		})
		if replaced {
			err = fault.New("STORAGE_FILE_CHANGED", "%s was replaced while it was being read", storage.Join(r.bucket.name, r.key)).WithNext("run it again")
		}
		if err != nil {
			return 0, err
		}
	}
	if int(length) < len(buffer) {
		return int(length), io.EOF
	}
	return int(length), nil
}
