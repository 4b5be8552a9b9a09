package damage

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// unreadableClass is that of a data file that fails for no reason of type or feature.
const unreadableClass = "FAILED_READ_FILE.NO_HINT"

// verify decodes every live row of a file, and returns what is wrong with it, or "".
func (e Examiner) verify(ctx context.Context, file *table.File) (string, error) {
	store, snapshot := &watchedStore{Store: e.Store}, e.Target.Snapshot
	var rows int64
	for batch, err := range datafile.Scan(ctx, store, snapshot, file, datafile.Selection{Columns: snapshot.Schema}) {
		if err == nil {
			rows += batch.NumRows()
			continue
		}
		class := fault.ClassOf(err)
		badVector := strings.HasPrefix(class, "DELTA_DELETION_VECTOR_") && class != "DELTA_DELETION_VECTOR_MISSING"
		if ctx.Err() != nil || store.failed.Load() || errors.Is(err, errors.ErrUnsupported) || class != unreadableClass && !badVector {
			return "", inDoubt(file.Location, err)
		}
		explained := fault.From(err)
		if explained.Cause == nil {
			return explained.Message, nil
		}
		return explained.Message + ": " + explained.Cause.Error(), nil
	}
	if logged := file.LiveRows(); logged != table.Unknown && logged != rows {
		e.Notify(fault.Warningf("%s has %d live rows, but the log counts %d; it reads, so it stays in the table", file.Location, rows, logged))
	}
	return "", nil
}

// watchedStore tells a failure to fetch bytes from a failure to understand them.
type watchedStore struct {
	storage.Store
	failed atomic.Bool
}

func (s *watchedStore) Open(ctx context.Context, location string) (storage.Reader, error) {
	reader, err := s.Store.Open(ctx, location)
	if err != nil {
		s.failed.Store(true)
		return nil, err
	}
	return watchedReader{Reader: reader, store: s}, nil
}

type watchedReader struct {
	storage.Reader
	store *watchedStore
}

func (r watchedReader) ReadAt(into []byte, offset int64) (int, error) {
	count, err := r.Reader.ReadAt(into, offset)
	// Damaged offsets may point outside the file, which is no fault of storage.
	outside := offset < 0 || errors.Is(err, io.EOF) && offset+int64(count) >= r.Size()
	if err != nil && !outside {
		r.store.failed.Store(true)
	}
	return count, err
}
