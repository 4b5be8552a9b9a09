// Package spill sorts and regroups more rows than fit in memory.
package spill

import (
	"context"

	"github.com/lakesql/lakesql/internal/table"
)

// Budget is what one sort may use.
type Budget struct {
	// Memory bounds, in bytes, the rows and keys that are held at once.
	Memory int64
	// Directory takes the temporary files. Empty means the system's.
	Directory string
}

// Key is one column to sort by.
type Key struct {
	Column     int
	Descending bool
	// NullsLast puts NULL after every value, whatever the direction.
	NullsLast bool
}

// Sort returns the rows in Spark's order of the keys. Equal rows keep their order.
func Sort(ctx context.Context, rows table.Rows, keys []Key, budget Budget) table.Batches {
	panic("unfinished")
}
