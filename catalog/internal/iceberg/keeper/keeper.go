// Package keeper finds and replaces the current metadata of Iceberg tables,
// which a version hint or a catalog points to.
package keeper

import (
	"context"
	"errors"

	icetable "github.com/apache/iceberg-go/table"
)

// ErrStale matches a commit that surely did not happen because another came first.
var ErrStale = errors.New("the table has changed")

// Keeper holds the pointer to one table's current metadata.
type Keeper interface {
	// Load reads the current metadata afresh. The table reads and writes through
	// our store, and commits through Commit, with no retry.
	Load(ctx context.Context) (*icetable.Table, error)
	// Commit applies updates to base. It fails with ErrStale unless base is still
	// current. After an error of class table.OutcomeUnknown it may have happened.
	Commit(ctx context.Context, base *icetable.Table, updates []icetable.Update) (*icetable.Table, error)
	// Create stores a table's first metadata, or fails with ErrStale if it has some.
	Create(ctx context.Context, first icetable.Metadata) (*icetable.Table, error)
	// Writable says why commits and deletions are refused, if they are.
	Writable(ctx context.Context) error
}
