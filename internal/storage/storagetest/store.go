package storagetest

import (
	"context"
	"io"

	"github.com/lakesql/lakesql/internal/storage"
)

// ask is do for a call that has an answer, which a failure withholds.
func ask[Answer any](ctx context.Context, s *Store, op Op, location string, call func(context.Context, string) (Answer, error)) (Answer, error) {
	var answer, none Answer
	err := s.do(op, location, func() (err error) {
		answer, err = call(ctx, location)
		return err
	})
	if err != nil {
		return none, err
	}
	return answer, nil
}

// Stat implements storage.Store.
func (s *Store) Stat(ctx context.Context, location string) (storage.Entry, error) {
	return ask(ctx, s, Stat, location, s.inner.Stat)
}

// List implements storage.Store.
func (s *Store) List(ctx context.Context, directory string) ([]storage.Entry, error) {
	return ask(ctx, s, List, directory, s.inner.List)
}

// Skim implements storage.Store, and counts as List.
func (s *Store) Skim(ctx context.Context, directory string, known func(name string) bool) ([]storage.Entry, error) {
	return ask(ctx, s, List, directory, func(ctx context.Context, directory string) ([]storage.Entry, error) {
		return s.inner.Skim(ctx, directory, known)
	})
}

// Canonical implements storage.Store.
func (s *Store) Canonical(ctx context.Context, location string) (string, error) {
	return ask(ctx, s, Canonical, location, s.inner.Canonical)
}

// ReadAll implements storage.Store.
func (s *Store) ReadAll(ctx context.Context, location string) ([]byte, error) {
	return ask(ctx, s, ReadAll, location, s.inner.ReadAll)
}

// Open implements storage.Store.
func (s *Store) Open(ctx context.Context, location string) (storage.Reader, error) {
	inner, err := ask(ctx, s, Open, location, s.inner.Open)
	if err != nil {
		return nil, err
	}
	return reader{inner, s, location}, nil
}

// Create implements storage.Store. A lost reply leaves an empty file behind.
func (s *Store) Create(ctx context.Context, location string) (storage.Writer, error) {
	inner, err := ask(ctx, s, Create, location, s.inner.Create)
	if err != nil {
		return nil, err
	}
	return writer{inner, s, location}, nil
}

// PutIfAbsent implements storage.Store.
func (s *Store) PutIfAbsent(ctx context.Context, location string, data []byte) error {
	return s.do(PutIfAbsent, location, func() error { return s.inner.PutIfAbsent(ctx, location, data) })
}

// Put implements storage.Store.
func (s *Store) Put(ctx context.Context, location string, data []byte) error {
	return s.do(Put, location, func() error { return s.inner.Put(ctx, location, data) })
}

// PutStream implements storage.Store. It counts as a Put or a PutIfAbsent.
func (s *Store) PutStream(ctx context.Context, location string, replace bool, write func(io.Writer) error) error {
	op := PutIfAbsent
	if replace {
		op = Put
	}
	return s.do(op, location, func() error { return s.inner.PutStream(ctx, location, replace, write) })
}

// Delete implements storage.Store.
func (s *Store) Delete(ctx context.Context, location string) error {
	return s.do(Delete, location, func() error { return s.inner.Delete(ctx, location) })
}

// DeleteDirectory implements storage.Store.
func (s *Store) DeleteDirectory(ctx context.Context, directory string) error {
	return s.do(DeleteDirectory, directory, func() error { return s.inner.DeleteDirectory(ctx, directory) })
}

type reader struct {
	storage.Reader
	store    *Store
	location string
}

func (r reader) ReadAt(buffer []byte, offset int64) (count int, err error) {
	err = r.store.do(ReadAt, r.location, func() (err error) {
		count, err = r.Reader.ReadAt(buffer, offset)
		return err
	})
	return count, err
}

type writer struct {
	storage.Writer
	store    *Store
	location string
}

func (w writer) Write(data []byte) (count int, err error) {
	err = w.store.do(Write, w.location, func() (err error) {
		count, err = w.Writer.Write(data)
		return err
	})
	return count, err
}

// Close discards the file if it fails, unless only the reply was lost.
func (w writer) Close() error {
	defer w.Abort()
	return w.store.do(Close, w.location, w.Writer.Close)
}

// ListFrom implements storage.Store, and counts as List.
func (s *Store) ListFrom(ctx context.Context, directory, first string) ([]storage.Entry, error) {
	return ask(ctx, s, List, directory, func(ctx context.Context, directory string) ([]storage.Entry, error) {
		return s.inner.ListFrom(ctx, directory, first)
	})
}

// DeleteAll implements storage.Store, and counts as a Delete of each file.
func (s *Store) DeleteAll(ctx context.Context, locations []string) []error {
	outcomes := make([]error, len(locations))
	for i, location := range locations {
		outcomes[i] = s.Delete(ctx, location)
	}
	return outcomes
}
