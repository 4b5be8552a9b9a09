package storage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"
)

// Local is the store for local disks. The zero value is ready to use.
type Local struct {
	// Now, if set, dates written files in place of the system clock.
	Now func() time.Time
	// AllowUnsafeCommits lets PutIfAbsent fall back to check-then-rename on a
	// file system without hard links, where two writers can overwrite each other.
	AllowUnsafeCommits func() bool

	// SkipSync is for tests, whose files need not outlive a loss of power.
	SkipSync bool

	// link stands in for os.Link in tests.
	link func(from, to string) error
}

// Stat implements Store.
func (*Local) Stat(ctx context.Context, location string) (Entry, error) {
	if err := ctx.Err(); err != nil {
		return Entry{}, err
	}
	info, err := atPath(location, os.Stat)
	if err != nil {
		return Entry{}, missingIfUnderFile(err, location)
	}
	return entryOf(info), nil
}

// List implements Store.
func (l *Local) List(ctx context.Context, directory string) ([]Entry, error) {
	return l.Skim(ctx, directory, func(string) bool { return false })
}

// ListFrom implements Store.
func (l *Local) ListFrom(ctx context.Context, directory, first string) ([]Entry, error) {
	entries, err := l.Skim(ctx, directory, func(name string) bool { return name < first })
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Name < first }), err
}

// Skim implements Store.
func (*Local) Skim(ctx context.Context, directory string, known func(name string) bool) ([]Entry, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	names, err := atPath(directory, os.ReadDir)
	if err != nil {
		return nil, missingIfUnderFile(err, directory)
	}
	entries := make([]Entry, 0, len(names))
	for _, name := range names {
		if name.Type().IsRegular() && known(name.Name()) {
			entries = append(entries, Entry{Name: name.Name(), Kind: File})
			continue
		}
		switch info, err := name.Info(); {
		case err == nil:
			entries = append(entries, entryOf(info))
		case !errors.Is(err, fs.ErrNotExist): // if so, it has just been deleted
			return nil, err
		}
	}
	return entries, nil
}

// Canonical implements Store.
func (l *Local) Canonical(ctx context.Context, location string) (string, error) {
	resolved, err := atPath(location, realPath)
	if err == nil {
		return system.location(resolved)
	}
	if !errors.Is(missingIfUnderFile(err, location), fs.ErrNotExist) {
		return "", err
	}
	if system.isRoot(location) { // a drive that this machine lacks
		return location, nil
	}
	parent, err := l.Canonical(ctx, Parent(location))
	if err != nil {
		return "", err
	}
	return Join(parent, Base(location)), nil
}

// ReadAll implements Store.
func (*Local) ReadAll(ctx context.Context, location string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	data, err := atPath(location, os.ReadFile)
	return data, missingIfUnderFile(err, location)
}

// Open implements Store.
func (*Local) Open(ctx context.Context, location string) (Reader, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	handle, err := atPath(location, os.Open)
	if err != nil {
		return nil, missingIfUnderFile(err, location)
	}
	info, err := handle.Stat()
	if err != nil {
		closeReadOnly(handle)
		return nil, err
	}
	return localReader{handle, info.Size()}, nil
}

// Delete implements Store.
func (*Local) Delete(ctx context.Context, location string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return remove("delete", location, syscall.Unlink)
}

// DeleteAll implements Store.
func (l *Local) DeleteAll(ctx context.Context, locations []string) []error {
	outcomes := make([]error, len(locations))
	for i, location := range locations {
		outcomes[i] = l.Delete(ctx, location)
	}
	return outcomes
}

// DeleteDirectory implements Store.
func (*Local) DeleteDirectory(ctx context.Context, directory string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return remove("delete directory", directory, syscall.Rmdir)
}

func remove(operation, location string, call func(path string) error) error {
	path, err := system.path(location)
	if err != nil {
		return err
	}
	return pathError(operation, location, call(path))
}

// atPath calls a function of the operating system on a location.
func atPath[T any](location string, call func(path string) (T, error)) (result T, err error) {
	path, err := system.path(location)
	if err != nil {
		return result, err
	}
	return call(path)
}

type localReader struct {
	*os.File
	size int64
}

func (r localReader) Size() int64 { return r.size }

func entryOf(info fs.FileInfo) Entry {
	entry := Entry{Name: info.Name(), Kind: Link, Modified: info.ModTime()}
	switch {
	case info.IsDir():
		entry.Kind = Directory
	case info.Mode().IsRegular():
		entry.Kind, entry.Size = File, info.Size()
	}
	return entry
}

// missingIfUnderFile reports a path that runs through a plain file as missing.
func missingIfUnderFile(err error, location string) error {
	if errors.Is(err, syscall.ENOTDIR) {
		return pathError("open", location, fs.ErrNotExist)
	}
	return err
}

func pathError(operation, location string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: operation, Path: location, Err: err}
}

// closeReadOnly drops the error, since closing cannot lose what was only read.
func closeReadOnly(handle *os.File) { _ = handle.Close() }
