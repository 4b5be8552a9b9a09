package executor

import (
	"context"
	"encoding/json"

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

// jsonList spells a list as an operation's parameter.
func jsonList(items []string) string {
	text, _ := json.Marshal(append([]string{}, items...)) // strings always encode
	return string(text)
}

// jsonMap spells a map as an operation's parameter.
func jsonMap(entries map[string]string) string {
	if len(entries) == 0 {
		return "{}"
	}
	text, _ := json.Marshal(entries) // strings always encode
	return string(text)
}
