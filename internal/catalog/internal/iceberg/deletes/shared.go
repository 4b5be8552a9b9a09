package deletes

import (
	"context"

	"github.com/apache/iceberg-go"
)

// Shared lists those of Entries that may name any file of the partition, and so perhaps not this one.
func (a *Applying) Shared() []iceberg.ManifestEntry {
	if a == nil {
		return nil
	}
	return a.shared
}

// MayBeNamedIn is false only if one of Shared has been read, and has no row of this file.
func (a *Applying) MayBeNamedIn(ctx context.Context, shared iceberg.ManifestEntry) bool {
	positions, err := a.index.positionsOf(ctx, shared.DataFile(), a.path)
	return err != nil || positions != nil
}
