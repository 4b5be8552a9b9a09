package executor

import (
	"cmp"
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// commit applies a change to the target and passes on its notices. If the
// commit surely did not happen, it discards the change's new files.
func (s *Session) commit(ctx context.Context, target plan.Target, change table.Change) (table.Receipt, error) {
	receipt, err := s.tryCommit(ctx, target, change)
	if err == nil || fault.ClassOf(err) == table.OutcomeUnknown {
		return receipt, err
	}
	state := change.Operation.Name + " was not committed, and " + target.Name + " is unchanged by it"
	if left := s.catalog.Discard(ctx, change.NewFiles()); left > 0 {
		state += "; a later VACUUM clears its " + units.Count(left, "unused new file")
	}
	return receipt, fault.From(err).WithState("%s", state)
}

// tryCommit is commit for a caller that deals with the new files of a failure itself.
func (s *Session) tryCommit(ctx context.Context, target plan.Target, change table.Change) (table.Receipt, error) {
	change.Operation.UserMetadata = settings.UserMetadata.Get(s.settings)
	receipt, err := target.Table.Commit(ctx, target.Snapshot, change)
	s.notify(receipt.Notices...)
	return receipt, err
}

// codec returns the codec of a table's new data files.
func (s *Session) codec(snapshot *table.Snapshot) string {
	return cmp.Or(settings.Codec.Get(s.settings), snapshot.Layout.Codec, "snappy")
}
