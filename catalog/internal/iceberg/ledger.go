package iceberg

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) Ledger(ctx context.Context, snapshot *table.Snapshot) (*table.Ledger, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) BeginDeletion(ctx context.Context, base *table.Snapshot, run table.Deletion) (map[string]bool, []fault.Notice, error) {
	return nil, nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) EndDeletion(ctx context.Context, base *table.Snapshot, run table.Deletion, outcome table.DeletionOutcome) (table.Receipt, error) {
	return table.Receipt{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) OpenDeletions(ctx context.Context, since *table.Snapshot) ([]table.OpenDeletion, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (s *source) Retention() (table.Retention, error) {
	return table.Retention{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
