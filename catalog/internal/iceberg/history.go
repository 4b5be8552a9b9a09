package iceberg

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) History(ctx context.Context, limit int) ([]table.Commit, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) Changes(ctx context.Context, from, through table.AsOf) (*table.Snapshot, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) ChangedSince(ctx context.Context, base *table.Snapshot) (map[string]bool, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) DeletesLocation(file *table.File) (string, error) {
	return "", fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
