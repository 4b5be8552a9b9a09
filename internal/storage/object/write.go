package object

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"sync/atomic"

	"github.com/google/uuid"
	"gocloud.dev/blob"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

const (
	// partSize is above S3's least of 5 MiB. Its 10,000 parts then make a file of up to 78 GiB.
	partSize = 8 << 20
	// partsAtOnce are held in memory by each file being written.
	partsAtOnce = 4
)

// writerMark is in the metadata of a file that was put if absent, and tells one such write from all others.
const writerMark = "lakesqlwrite"

// writerOptions makes a write conditional if it has a mark.
func (b *bucket) writerOptions(mark string, bufferSize int) *blob.WriterOptions {
	options := &blob.WriterOptions{ContentType: "application/octet-stream", BufferSize: bufferSize, MaxConcurrency: partsAtOnce}
	if mark != "" {
		options.IfNotExist, options.Metadata = true, map[string]string{writerMark: mark}
	}
	b.prepare(options)
	return options
}

// wholeLimit is the size from which a file that is in memory goes up in parts.
func (b *bucket) wholeLimit(mark string) int {
	if mark == "" {
		return partSize
	}
	return max(partSize, b.traits().commitLimit)
}

// put stores a file that is in memory.
func (b *bucket) put(ctx context.Context, key string, data []byte, mark string) error {
	return b.explain(ctx, "write", key, b.blob.WriteAll(ctx, key, data, b.writerOptions(mark, min(len(data)+1, b.wholeLimit(mark)))))
}

// Put implements storage.Store.
func (s *Store) Put(ctx context.Context, location string, data []byte) error {
	b, key, err := s.find(ctx, location)
	if err != nil {
		return err
	}
	return b.put(ctx, key, data, "")
}

// PutIfAbsent implements storage.Store.
func (s *Store) PutIfAbsent(ctx context.Context, location string, data []byte) error {
	return s.publish(ctx, location, false, func(file *upload) error {
		file.held = data
		return nil
	})
}

// PutStream implements storage.Store.
func (s *Store) PutStream(ctx context.Context, location string, replace bool, write func(io.Writer) error) error {
	return s.publish(ctx, location, replace, func(file *upload) error { return write(file) })
}

func (s *Store) publish(ctx context.Context, location string, replace bool, write func(*upload) error) error {
	b, key, err := s.find(ctx, location)
	if err != nil {
		return err
	}
	file := &upload{ctx: ctx, bucket: b, key: key}
	defer file.Abort()
	if !replace {
		conditional, err := s.checkConditional(ctx, b, location)
		if err != nil {
			return err
		}
		if conditional {
			file.mark, file.ctx = uuid.NewString(), context.WithValue(ctx, resentKey{}, &file.resent)
		}
	}
	if err := write(file); err != nil {
		return err
	}
	if err = file.Close(); err != nil && file.mark != "" {
		return file.settle(err)
	}
	return err
}

// settle looks for a conditional write that seemed to fail. If it was sent twice, the
// first may have made the file that the second met, or may still be on its way.
func (u *upload) settle(failure error) error {
	taken := errors.Is(failure, fs.ErrExist)
	if !taken && !u.resent.Load() && !errors.Is(failure, storage.ErrUnsettled) {
		return failure
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), 2*longestPause)
	defer cancel()
	switch stored, err := u.bucket.blob.Attributes(ctx, u.key); {
	case err == nil && stored.Metadata[writerMark] == u.mark:
		return nil
	case err == nil:
		return pathError("write", storage.Join(u.bucket.name, u.key), fs.ErrExist)
	case errors.Is(failure, storage.ErrUnsettled), taken && !u.resent.Load():
		return failure
	}
	return fault.New("STORAGE_UNAVAILABLE", "a write of %s got no answer", storage.Join(u.bucket.name, u.key)).
		WithCause(storage.Unsettled("sent again: " + fault.Brief(failure))).WithNext("see whether it is there before running the statement again")
}

// checkConditional reports whether a put can be made conditional. Where it cannot
// and unsafe commits are allowed, it checks that the location is free instead.
func (s *Store) checkConditional(ctx context.Context, b *bucket, location string) (bool, error) {
	enforced, err := b.enforcesConditions(ctx, storage.Parent(location))
	if enforced || err != nil {
		return enforced, err
	}
	if s.AllowUnsafeCommits == nil || !s.AllowUnsafeCommits() {
		return false, fault.New("STORAGE_UNSAFE_COMMIT", "%s does not enforce conditional writes, so two writers could overwrite each other's commits", b.name).
			WithKind(fault.Refused).WithNext("upgrade the server; or, if nothing else writes to the table, SET lakesql.storage.allowUnsafeCommits = true")
	}
	switch _, err := s.Stat(ctx, location); {
	case err == nil:
		return false, pathError("write", location, fs.ErrExist)
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	default:
		return false, err
	}
}

// enforcesConditions writes a hidden file twice, the first time that it is asked.
func (b *bucket) enforcesConditions(ctx context.Context, directory string) (bool, error) {
	b.probing.Lock()
	defer b.probing.Unlock()
	if b.enforces != nil {
		return *b.enforces, nil
	}
	_, key := storage.SplitRemote(storage.Join(directory, ".lakesql-probe-"+uuid.NewString()))
	// Both are conditional, since a bucket's policy may allow no others.
	var err error
	for try := 0; try < 2 && err == nil; try++ {
		refused := b.blob.WriteAll(ctx, key, []byte("1"), b.writerOptions("probe", 2))
		if b.refusal(refused).status == http.StatusNotImplemented {
			break
		}
		err = b.explain(ctx, "write", key, refused)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return false, settled(err)
	}
	_ = b.deleteOne(ctx, key) // a probe that stays is hidden and tiny
	b.enforces = new(errors.Is(err, fs.ErrExist))
	return *b.enforces, nil
}

// settled keeps a failure that came before a write from putting that write in doubt.
func settled(err error) error {
	if !errors.Is(err, storage.ErrUnsettled) {
		return err
	}
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	explained := fault.From(err)
	return explained.WithCause(errors.New(explained.Cause.Error()))
}

// Create implements storage.Store.
func (s *Store) Create(ctx context.Context, location string) (storage.Writer, error) {
	b, key, err := s.find(ctx, location)
	if err != nil {
		return nil, err
	}
	return &upload{ctx: ctx, bucket: b, key: key}, nil
}

// upload holds a small file until it is closed, and streams a large one in parts.
type upload struct {
	ctx    context.Context
	bucket *bucket
	key    string
	// mark is set if the write is conditional.
	mark   string
	resent atomic.Bool

	held   []byte
	stream *blob.Writer
	// cancel makes closing the stream abort it. Any other failure would leave a short file.
	cancel context.CancelFunc
	ended  bool
	failed error
}

func (u *upload) Write(data []byte) (int, error) {
	switch {
	case u.failed != nil:
		return 0, u.failed
	case u.ended:
		return 0, fs.ErrClosed
	case u.stream == nil && len(u.held)+len(data) < partSize:
		u.held = append(u.held, data...)
		return len(data), nil
	}
	err := u.startStream()
	if err == nil {
		_, err = u.stream.Write(data)
	}
	if err != nil {
		u.Abort()
		u.failed = settled(u.bucket.explain(u.ctx, "write", u.key, err))
		return 0, u.failed
	}
	return len(data), nil
}

func (u *upload) startStream() (err error) {
	if u.stream != nil {
		return nil
	}
	ctx, cancel := context.WithCancel(u.ctx)
	if u.stream, err = u.bucket.blob.NewWriter(ctx, u.key, u.bucket.writerOptions(u.mark, partSize)); err != nil {
		cancel()
		return err
	}
	u.cancel = cancel
	_, err = u.stream.Write(u.held)
	u.held = nil
	return err
}

func (u *upload) Close() error {
	if u.ended {
		return errors.Join(u.failed, fs.ErrClosed)
	}
	u.ended = true
	if u.stream == nil {
		return u.bucket.put(u.ctx, u.key, u.held, u.mark)
	}
	defer u.cancel()
	return u.bucket.explain(u.ctx, "write", u.key, u.stream.Close())
}

func (u *upload) Abort() {
	if !u.ended && u.stream != nil {
		u.cancel()
		_ = u.stream.Close() // it reports the cancellation
	}
	u.ended, u.held = true, nil
}
