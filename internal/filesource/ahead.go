package filesource

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// Readers is how many of the files are worth reading at once. Small ones in an object store mostly wait.
func Readers(files []File) int {
	if len(files) == 0 || slices.ContainsFunc(files, func(f File) bool { return f.Size > datafile.SmallRemoteFile }) {
		return runtime.GOMAXPROCS(0)
	}
	return storage.Fetchers(files[0].Location, runtime.GOMAXPROCS(0))
}

// filesAhead are held in memory while an earlier one is read.
const filesAhead = 32

// Fetched yields each file for one Read. The small ones in an object store are fetched ahead.
func Fetched(ctx context.Context, files []*Surveyed) iter.Seq2[*Surveyed, error] {
	return func(yield func(*Surveyed, error) bool) {
		for file, err := range parallel.Ahead(ctx, filesAhead, files, fetch) {
			if err != nil {
				yield(nil, err)
				return
			}
			more := yield(file, nil)
			if file.fetched = nil; !more {
				return
			}
		}
	}
}

func fetch(ctx context.Context, s *Surveyed) (*Surveyed, error) {
	if s.fetched = nil; !storage.IsRemote(s.Location) || s.Size > datafile.SmallRemoteFile {
		return s, nil
	}
	data, err := s.store.ReadAll(ctx, s.Location)
	if err == nil {
		err = s.checkUnchanged(ctx)
	}
	s.fetched = &storage.Holding{Store: s.store, Files: map[string][]byte{s.Location: data}}
	return s, s.explain(err)
}

// source is the store from which the file's bytes are read.
func (s *Surveyed) source() storage.Store { return cmp.Or(s.fetched, s.store) }
