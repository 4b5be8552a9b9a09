package iceberg

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) PreviewRestore(base, past *table.Snapshot) (table.Restoration, error) {
	return table.Restoration{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) Restore(ctx context.Context, base, past *table.Snapshot, operation table.Operation, guard table.Guard) (table.Receipt, error) {
	return table.Receipt{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) Forget(ctx context.Context, base *table.Snapshot, files []*table.File, operation table.Operation, guard table.Guard) (table.Receipt, error) {
	return table.Receipt{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
