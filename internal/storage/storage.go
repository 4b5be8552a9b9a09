// Package storage is the only way to a table's bytes.
//
// A location is an absolute, slash-separated, undecoded name such as
// /data/orders/part-0.parquet or s3://bucket/orders, with no trailing slash. On
// Windows it starts with its drive, as in /C:/data/orders.
// Every error names its location.
// A missing file matches fs.ErrNotExist and a taken name fs.ErrExist.
package storage

import (
	"context"
	"errors"
	"io"
	"time"
)

// ErrUnsettled matches the failure of a write that the store may still carry out.
var ErrUnsettled = errors.New("the store did not answer")

// Store reads and writes files. It is safe for concurrent use.
type Store interface {
	// Stat describes one file or directory, following symbolic links.
	Stat(ctx context.Context, location string) (Entry, error)
	// List returns a directory's entries in order of name, without following
	// symbolic links.
	List(ctx context.Context, directory string) ([]Entry, error)
	// Skim is List, but may leave out the Size and Modified of the files whose
	// names known accepts. On a disk those cost far more than the names.
	Skim(ctx context.Context, directory string, known func(name string) bool) ([]Entry, error)
	// ListFrom is List without the names that sort before first. With none left,
	// it need not tell whether the directory exists.
	ListFrom(ctx context.Context, directory, first string) ([]Entry, error)
	// Canonical returns the one spelling of a location that others may alias,
	// as symbolic links do. The location need not exist.
	Canonical(ctx context.Context, location string) (string, error)
	// ReadAll returns a whole file.
	ReadAll(ctx context.Context, location string) ([]byte, error)
	// Open returns a file for ranged reads.
	Open(ctx context.Context, location string) (Reader, error)
	// Create starts a file under a name that nobody else will choose, making
	// directories as needed.
	Create(ctx context.Context, location string) (Writer, error)
	// PutIfAbsent writes a whole file atomically and durably, or fails with
	// fs.ErrExist. After any other error the file may or may not exist, and
	// after ErrUnsettled it may yet appear.
	PutIfAbsent(ctx context.Context, location string, data []byte) error
	// Put writes or replaces a whole file atomically.
	Put(ctx context.Context, location string, data []byte) error
	// PutStream is Put, or without replace PutIfAbsent, for a file of any size.
	// If write fails, so does PutStream, and the location stays as it was.
	PutStream(ctx context.Context, location string, replace bool, write func(io.Writer) error) error
	// Delete removes one file or symbolic link, never a directory.
	Delete(ctx context.Context, location string) error
	// DeleteAll removes files, in as few requests as it can, and returns the
	// outcome for each. An object store may report success for a missing file.
	DeleteAll(ctx context.Context, locations []string) []error
	// DeleteDirectory removes a directory if it is empty, or fails with fs.ErrExist.
	DeleteDirectory(ctx context.Context, directory string) error
}

// EntryKind tells files from what merely sits among them.
type EntryKind uint8

// The kinds of entry.
const (
	File EntryKind = iota
	Directory
	// Link is a symbolic link, or anything else that is not a plain file.
	Link
)

// Entry describes a file or directory.
type Entry struct {
	// Name is the last element of the location.
	Name     string
	Kind     EntryKind
	Size     int64
	Modified time.Time
}

// Reader is an open file. ReadAt may be called concurrently.
type Reader interface {
	io.ReaderAt
	io.Closer
	Size() int64
}

// Writer is a file being written. Exactly one of Close and Abort takes effect,
// so Abort may be deferred.
type Writer interface {
	io.Writer
	// Close makes the file durable. If it fails, the file is discarded.
	Close() error
	// Abort discards the file.
	Abort()
}
