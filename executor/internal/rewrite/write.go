// Package rewrite turns rows, or a table's own files, into new data files.
package rewrite

import (
	"context"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Config says where and how new files are written.
type Config struct {
	Store    storage.Store
	Snapshot *table.Snapshot
	Codec    string
	// TargetSize is the size, in bytes, that files aim at.
	TargetSize int64
	// Memory bounds, in bytes, the rows that are held at once.
	Memory         int64
	Threads        int
	SpillDirectory string
}

// Write stores batches in the snapshot's schema as new files. If it fails, it
// leaves none behind.
func Write(ctx context.Context, config Config, rows table.Batches) ([]table.NewFile, error) {
	panic("unfinished")
}
