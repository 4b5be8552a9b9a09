package iceberg

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/fault"
)

const (
	maxAttempts = 200
	// Each lost race lengthens the longest pause before the next attempt by this much.
	pauseStep = time.Millisecond
)

// transact commits the updates that build makes of a table. Whenever another
// writer comes first, it loads the table and calls build again, which must then
// check what has changed. With no updates it commits nothing.
func (t *icebergTable) transact(ctx context.Context, base *icetable.Table, build func(current *icetable.Table) ([]icetable.Update, error)) (*icetable.Table, error) {
	if err := t.checkWritable(ctx); err != nil {
		return nil, err
	}
	current := base
	for attempt := range maxAttempts {
		updates, failure := build(current)
		switch {
		case failure == nil && len(updates) == 0:
			return current, nil
		case failure == nil:
			committed, err := t.keeper.Commit(ctx, current, updates)
			if !errors.Is(err, keeper.ErrStale) {
				return committed, err
			}
		// Manifests go missing when their snapshot has been superseded and has expired.
		case !errors.Is(failure, fs.ErrNotExist):
			return nil, failure
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(rand.N(1 + time.Duration(attempt)*pauseStep)):
		}
		latest, err := t.keeper.Load(ctx)
		switch {
		case err != nil:
			return nil, err
		case failure != nil && latest.MetadataLocation() == current.MetadataLocation():
			return nil, failure
		case latest.Metadata().TableUUID() != base.Metadata().TableUUID():
			return nil, conflict(metadataChanged, "another table has taken the place of the one at %s", t.root)
		}
		current = latest
	}
	return nil, conflict("DELTA_MAX_COMMIT_RETRIES_EXCEEDED", "other writers came first %d times in a row", maxAttempts)
}

// The classes of conflicts are the same for every format, so that one script handles both.
const (
	metadataChanged        = "DELTA_METADATA_CHANGED"
	concurrentAppend       = "DELTA_CONCURRENT_APPEND"
	concurrentDeleteRead   = "DELTA_CONCURRENT_DELETE_READ"
	concurrentDeleteDelete = "DELTA_CONCURRENT_DELETE_DELETE"
	concurrentTransaction  = "DELTA_CONCURRENT_TRANSACTION"
	protocolChanged        = "DELTA_PROTOCOL_CHANGED"
	concurrentVacuum       = "DELTA_CONCURRENT_VACUUM"
	concurrentWrite        = "DELTA_CONCURRENT_WRITE"
)

func conflict(class, format string, args ...any) *fault.Error {
	return fault.New(class, format, args...).WithKind(fault.Conflict).WithState("nothing was committed").WithNext("run the statement again")
}
