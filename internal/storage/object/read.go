package object

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"gocloud.dev/blob"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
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
		err = drain(body, buffer, length < 0)
		_ = body.Close() // closing cannot lose what was read
		if errors.Is(err, errOtherBytes) {
			return fault.New(badReply, "cannot read %s: %v", storage.Join(b.name, key), err).
				WithNext("store it without a Content-Encoding, and check any proxy before the store")
		}
		if err == nil || attempt == attempts || !pause(ctx, attempt) {
			return b.explain(ctx, "read", key, err)
		}
	}
}

var errOtherBytes = errors.New("the store did not give its size, or sent more than was asked for")

// drain reads on to the body's end, which is where the SDKs check a whole file's checksum.
func drain(body *blob.Reader, buffer func(size int64) []byte, whole bool) error {
	if body.Size() < 0 {
		return errOtherBytes
	}
	// S3's SDK takes an absent size for 0.
	n, err := io.ReadFull(body, buffer(body.Size()))
	if err != nil || n == 0 && body.Size() > 0 {
		return err
	}
	switch extra, err := io.CopyN(io.Discard, body, 1); {
	case extra > 0:
		return errOtherBytes
	case whole && !errors.Is(err, io.EOF):
		return err
	default:
		return nil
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

const (
	// headSize is fetched on opening a file of unknown size. Most of those are small.
	headSize = 64 << 10
	// pieceSize is the most that one request fetches, since a connection has a limited rate.
	pieceSize, piecesAtOnce = 4 << 20, 8
)

// Open implements storage.Store.
func (s *Store) Open(ctx context.Context, location string) (storage.Reader, error) {
	return s.open(ctx, location, 0, headSize)
}

// OpenTail serves storage.OpenTail.
func (s *Store) OpenTail(ctx context.Context, location string, size, tail int64) (storage.Reader, error) {
	return s.open(ctx, location, max(0, size-tail), min(size, tail))
}

// open learns a file's size from the answer to a read, whose bytes it keeps.
func (s *Store) open(ctx context.Context, location string, offset, length int64) (storage.Reader, error) {
	b, key, err := s.find(ctx, location)
	if err != nil {
		return nil, err
	}
	r := &reader{ctx: ctx, bucket: b, key: key, heldAt: offset}
	err = b.read(ctx, key, offset, length, func(size int64) []byte {
		r.size, r.held = size, make([]byte, max(0, min(length, size-offset)))
		return r.held
	})
	if fault.ClassOf(err) == requestFailed { // the range may start past the end, as any does in an empty file
		attributes, err := b.blob.Attributes(ctx, key)
		if err != nil {
			return nil, b.explain(ctx, "read", key, err)
		}
		return &reader{ctx: ctx, bucket: b, key: key, size: attributes.Size}, nil
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

type reader struct {
	ctx    context.Context
	bucket *bucket
	key    string
	size   int64
	held   []byte
	heldAt int64
}

func (r *reader) Size() int64 { return r.size }

func (*reader) Close() error { return nil }

func (r *reader) ReadAt(buffer []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errors.New("negative offset")
	}
	wanted := buffer[:max(0, min(int64(len(buffer)), r.size-offset))]
	if at := offset - r.heldAt; at >= 0 && at+int64(len(wanted)) <= int64(len(r.held)) {
		copy(wanted, r.held[at:])
	} else if err := r.fetch(wanted, offset); err != nil {
		return 0, err
	}
	if len(wanted) < len(buffer) {
		return len(wanted), io.EOF
	}
	return len(wanted), nil
}

func (r *reader) fetch(buffer []byte, offset int64) error {
	pieces := slices.Collect(slices.Chunk(buffer, pieceSize))
	return parallel.For(r.ctx, piecesAtOnce, len(pieces), func(ctx context.Context, i int) error {
		replaced := false
		err := r.bucket.read(ctx, r.key, offset+int64(i)*pieceSize, int64(len(pieces[i])), func(size int64) []byte {
			if replaced = size != r.size; replaced {
				return nil
			}
			return pieces[i]
		})
		if replaced {
			return fault.New("STORAGE_FILE_CHANGED", "%s was replaced while it was being read", storage.Join(r.bucket.name, r.key)).WithNext("run it again")
		}
		return err
	})
}
