package iceberg

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) PlanUpkeep(ctx context.Context, base *table.Snapshot) (table.Upkeep, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) LackingStats(base *table.Snapshot) ([]*table.File, table.Schema, error) {
	return nil, nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) CommitStats(ctx context.Context, base *table.Snapshot, measured []table.Measurement, userMetadata string) (table.Receipt, error) {
	return table.Receipt{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
