package delta

import (
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
)

// Mark implements table.SnapshotSource. A mark is a txn action, which every
// engine carries into its checkpoints.
func (s *state) Mark(name string) (int64, bool) {
	transaction, ok := s.logged.Transactions[name]
	return transaction.Version, ok
}

func (s *state) markActions(marks map[string]int64) []action.Transaction {
	var actions []action.Transaction
	for _, name := range slices.Sorted(maps.Keys(marks)) {
		actions = append(actions, action.Transaction{AppID: name, Version: marks[name], LastUpdated: new(s.table.now().UnixMilli())})
	}
	return actions
}
