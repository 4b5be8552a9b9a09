package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// commit applies a change to the target and passes on its notices. If the
// commit surely did not happen, it discards the change's new files.
func (s *Session) commit(ctx context.Context, target plan.Target, change table.Change) (table.Receipt, error) {
	panic("unfinished")
}

// codec returns the codec of a table's new data files.
func (s *Session) codec(snapshot *table.Snapshot) string { panic("unfinished") }
