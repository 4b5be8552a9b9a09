package keeper

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	iceio "github.com/apache/iceberg-go/io"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// Location turns a path in a table's metadata into a location. Such paths look
// like URLs, but nothing in them is escaped.
func Location(uri string) (string, error) {
	local, isURL := strings.CutPrefix(uri, "file:")
	if rest, ok := strings.CutPrefix(local, "//localhost/"); isURL && ok {
		local = "/" + rest
	}
	switch hasHost := strings.HasPrefix(local, "//") && !strings.HasPrefix(local, "///"); {
	case strings.HasPrefix(local, "/") && (!isURL || !hasHost):
		return path.Clean(local), nil
	case !isURL && strings.Contains(uri, "://"):
		return storage.Resolve(uri)
	}
	return "", fault.New("ICEBERG_INVALID_PATH", "the table's metadata names %q, which is not a full path on this machine", uri).
		WithNext("such a table reads only where it was written; there, Spark's rewrite_table_path gives it full paths")
}

// URI spells a location for a table's metadata, with the scheme and host of the
// first of the table's own addresses that is in the same bucket, or on local disk.
// Other engines compare such addresses as text.
func URI(location string, own ...string) string {
	if !strings.HasPrefix(location, "/") {
		return storage.Respell(location, own...)
	}
	for _, address := range own {
		if scheme, rest, _ := strings.Cut(address, "/"); (scheme == "" || scheme == "file:") && rest != "" && rest[0] != '/' {
			return scheme + location
		}
	}
	return "file://" + location
}

// IO lets iceberg-go read and write metadata through a store. It deletes nothing.
func IO(ctx context.Context, store storage.Store) iceio.WriteFileIO { return &files{ctx, store} }

type files struct {
	ctx   context.Context
	store storage.Store
}

func filesOf(store storage.Store) icetable.FSysF {
	return func(ctx context.Context) (iceio.IO, error) { return IO(ctx, store), nil }
}

type storeKey struct{}

// withStore carries a store to iceberg-go's catalogs, which take their IO from a global registry.
func withStore(ctx context.Context, store storage.Store) context.Context {
	registerSchemes()
	return context.WithValue(ctx, storeKey{}, store)
}

// registerSchemes waits until such a catalog is used, since the registry belongs
// to the whole program, which may have its own use for iceberg-go.
var registerSchemes = sync.OnceFunc(func() {
	for _, scheme := range []string{"", "file", "s3", "s3a", "s3n", "gs", "abfs", "abfss", "wasb", "wasbs"} {
		iceio.Unregister(scheme)
		iceio.Register(scheme, func(ctx context.Context, _ *url.URL, _ map[string]string) (iceio.IO, error) {
			if store, ok := ctx.Value(storeKey{}).(storage.Store); ok {
				return IO(ctx, store), nil
			}
			if scheme == "" || scheme == "file" { // the program's own use of iceberg-go
				return iceio.LocalFS{}, nil
			}
			return nil, iceio.ErrIOSchemeNotFound
		})
	}
})

func (f *files) ReadFile(name string) ([]byte, error) {
	location, err := Location(name)
	if err != nil {
		return nil, err
	}
	return f.store.ReadAll(f.ctx, location)
}

// Open reads the whole file, since manifests are small and are read to their end.
func (f *files) Open(name string) (iceio.File, error) {
	data, err := f.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return &fetchedFile{Reader: bytes.NewReader(data), name: path.Base(name)}, nil
}

func (f *files) Create(name string) (iceio.FileWriter, error) {
	return &pendingFile{files: f, name: name}, nil
}

func (f *files) WriteFile(name string, data []byte) error {
	location, err := Location(name)
	if err != nil {
		return err
	}
	file, err := f.store.Create(f.ctx, location)
	if err != nil {
		return err
	}
	defer file.Abort()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Close()
}

func (*files) Remove(name string) error {
	return &fs.PathError{Op: "remove", Path: name, Err: errors.ErrUnsupported}
}

type fetchedFile struct {
	*bytes.Reader
	name string
}

func (f *fetchedFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *fetchedFile) Name() string               { return f.name }
func (*fetchedFile) Close() error                 { return nil }
func (*fetchedFile) Mode() fs.FileMode            { return 0o444 }
func (*fetchedFile) ModTime() time.Time           { return time.Time{} }
func (*fetchedFile) IsDir() bool                  { return false }
func (*fetchedFile) Sys() any                     { return nil }

// pendingFile is written when it is closed.
type pendingFile struct {
	bytes.Buffer
	files *files
	name  string
}

func (p *pendingFile) Close() error {
	files := p.files
	if p.files = nil; files == nil {
		return nil
	}
	return files.WriteFile(p.name, p.Bytes())
}
