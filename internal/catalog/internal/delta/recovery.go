package delta

import (
	"context"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/vector"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *deltaTable) Forget(ctx context.Context, base *table.Snapshot, files []*table.File, operation table.Operation, guard table.Guard) (table.Receipt, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return table.Receipt{}, err
	}
	actions, err := s.actions(table.Change{Operation: operation, Removed: files})
	if err != nil {
		return table.Receipt{}, err
	}
	return s.commitGuarded(ctx, deltalog.Transaction{Actions: actions}, guard)
}

func (s *state) commitGuarded(ctx context.Context, transaction deltalog.Transaction, guard table.Guard) (table.Receipt, error) {
	transaction.Prepare = func(_ deltalog.Head, actions action.Set) (action.Set, error) { return actions, guard(ctx) }
	return presentReceipt(s.commit(ctx, transaction))
}

func (t *deltaTable) DeletesLocation(file *table.File) (string, error) {
	source, ok := file.Source.(*liveFile)
	if !ok {
		return "", inconsistent("%s is not a file of a Delta table", file.Location)
	}
	if source.add.DeletionVector == nil {
		return "", nil
	}
	return vector.Location(t.root, source.add.DeletionVector)
}

func (t *deltaTable) OpenDeletions(ctx context.Context, since *table.Snapshot) ([]table.OpenDeletion, error) {
	s, err := t.stateOf(since)
	if err != nil {
		return nil, err
	}
	return t.log.OpenVacuums(ctx, s.logged)
}
