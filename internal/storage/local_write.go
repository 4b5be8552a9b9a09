package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
)

// Create implements Store.
func (l *Local) Create(ctx context.Context, location string) (Writer, error) {
	return l.create(ctx, location)
}

func (l *Local) create(ctx context.Context, location string) (*localWriter, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	path, err := system.newPath(location)
	if err != nil {
		return nil, err
	}
	// A VACUUM may remove an empty directory between making it and using it.
	const attempts = 4
	for attempt := 1; ; attempt++ {
		handle, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			return &localWriter{store: l, handle: handle, path: path}, nil
		}
		if !errors.Is(err, fs.ErrNotExist) || attempt == attempts {
			return nil, err
		}
		if err := l.makeDirectory(filepath.Dir(path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

// PutIfAbsent implements Store. It relies on link(2), which unlike rename(2)
// refuses to replace a file.
func (l *Local) PutIfAbsent(ctx context.Context, location string, data []byte) error {
	return l.PutStream(ctx, location, false, writing(data))
}

func writing(data []byte) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	}
}

// PutStream implements Store.
func (l *Local) PutStream(ctx context.Context, location string, replace bool, write func(io.Writer) error) error {
	if replace {
		return l.publish(ctx, location, write, os.Rename)
	}
	link := l.link
	if link == nil {
		link = os.Link
	}
	return l.publish(ctx, location, write, func(staged, path string) error {
		err := link(staged, path)
		if lacksHardLinks(err) {
			return l.renameIfAbsent(staged, path, err)
		}
		return err
	})
}

func (l *Local) renameIfAbsent(staged, path string, linkErr error) error {
	if l.AllowUnsafeCommits == nil || !l.AllowUnsafeCommits() {
		return fault.New("STORAGE_UNSAFE_COMMIT", "the file system of %s has no hard links, so two writers could overwrite each other's commit", filepath.Dir(path)).
			WithKind(fault.Refused).WithCause(linkErr).WithState("nothing was committed").
			WithNext("if nothing else writes to this table, SET lakesql.storage.allowUnsafeCommits = true")
	}
	switch _, err := os.Lstat(path); {
	case err == nil:
		return pathError("put", path, fs.ErrExist)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return os.Rename(staged, path)
}

// Put implements Store.
func (l *Local) Put(ctx context.Context, location string, data []byte) error {
	return l.PutStream(ctx, location, true, writing(data))
}

// publish writes a file under a hidden name, so that location only ever appears whole.
func (l *Local) publish(ctx context.Context, location string, write func(io.Writer) error, expose func(staged, path string) error) error {
	path, err := system.newPath(location)
	if err != nil {
		return err
	}
	staged := Join(Parent(location), "."+Base(location)+"."+uuid.NewString()+".tmp")
	writer, err := l.create(ctx, staged)
	if err != nil {
		return err
	}
	defer writer.Abort()
	if err := write(writer); err != nil {
		return err
	}
	if err := writer.flush(); err != nil {
		return err
	}
	if err := expose(writer.path, path); err != nil {
		return err
	}
	return l.syncDirectory(filepath.Dir(path))
}

type localWriter struct {
	store  *Local
	handle *os.File
	path   string
	ended  bool
	// Of the bytes written, the disk has been told to start on the first started.
	written, started int64
}

func (w *localWriter) Write(data []byte) (int, error) {
	const writebackBytes = 8 << 20
	count, err := w.handle.Write(data)
	if w.written += int64(count); w.written-w.started >= writebackBytes {
		// Whole blocks only: writing to a page that is in flight would wait for it.
		startWriteback(w.handle, w.started, writebackBytes)
		w.started += writebackBytes
	}
	return count, err
}

func (w *localWriter) Close() error {
	if w.ended {
		return pathError("close", w.path, fs.ErrClosed)
	}
	defer w.Abort()
	if err := w.flush(); err != nil {
		return err
	}
	if err := w.store.syncDirectory(filepath.Dir(w.path)); err != nil {
		return err
	}
	w.ended = true
	return nil
}

func (w *localWriter) flush() error {
	if err := errors.Join(w.store.sync(w.handle), w.handle.Close()); err != nil {
		return err
	}
	if w.store.Now == nil {
		return nil
	}
	now := w.store.Now()
	return os.Chtimes(w.path, now, now)
}

func (w *localWriter) Abort() {
	if w.ended {
		return
	}
	w.ended = true
	// A leftover is harmless: no commit names it.
	_ = w.handle.Close()
	_ = os.Remove(w.path)
}

// makeDirectory is os.MkdirAll with each new entry made durable.
func (l *Local) makeDirectory(directory string) error {
	err := os.Mkdir(directory, 0o777)
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(directory) != directory {
		if err := l.makeDirectory(filepath.Dir(directory)); err != nil {
			return err
		}
		err = os.Mkdir(directory, 0o777)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return l.syncDirectory(filepath.Dir(directory))
}

func (l *Local) syncDirectory(directory string) error {
	handle, err := openDirectoryToSync(directory)
	if err == nil {
		err = l.sync(handle)
		closeReadOnly(handle)
	}
	if lacksDirectorySync(err) {
		return nil
	}
	return err
}

func (l *Local) sync(handle *os.File) error {
	if l.SkipSync {
		return nil
	}
	return handle.Sync() // on macOS, F_FULLFSYNC
}
