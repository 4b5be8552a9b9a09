package deletes

import (
	"context"
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/fault"
)

// ByPosition lists those of Entries that are no equality deletes.
func (a *Applying) ByPosition() []iceberg.ManifestEntry {
	if a == nil {
		return nil
	}
	return slices.Concat(a.own, a.shared)
}

// MarkedBy returns the positions of the file that some of ByPosition name.
func (a *Applying) MarkedBy(ctx context.Context, entries []iceberg.ManifestEntry) (*roaring64.Bitmap, error) {
	marked, err := a.positionsIn(ctx, entries)
	return marked, a.unreadable(err)
}

func (a *Applying) positionsIn(ctx context.Context, entries []iceberg.ManifestEntry) (*roaring64.Bitmap, error) {
	marked := roaring64.New()
	for _, entry := range entries {
		positions, err := a.index.positionsOf(ctx, entry.DataFile(), a.path)
		if err != nil {
			return nil, err
		}
		if positions != nil {
			marked.Or(positions)
		}
	}
	return marked, nil
}

// unreadable gives a failure a class of its own, so that the data file is not taken for damaged.
func (a *Applying) unreadable(cause error) error {
	if cause == nil || errors.Is(cause, context.Canceled) {
		return cause
	}
	return fault.New("ICEBERG_DELETES_UNREADABLE", "cannot tell which rows of %s are deleted", a.file.Location).WithCause(cause).
		WithNext("restore the file from a backup, or roll the table back to a snapshot that does not need it")
}
