package iceberg

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) PreviewColumns(base *table.Snapshot, change table.ColumnChange) (table.ColumnPreview, error) {
	return table.ColumnPreview{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) AlterColumns(ctx context.Context, base *table.Snapshot, change table.ColumnChange, userMetadata string) (table.Receipt, error) {
	return table.Receipt{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) PreviewConstraint(base *table.Snapshot, change table.ConstraintChange) (table.ColumnPreview, error) {
	return table.ColumnPreview{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) AlterConstraint(ctx context.Context, base *table.Snapshot, change table.ConstraintChange, userMetadata string) (table.Receipt, error) {
	return table.Receipt{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) Redefine(base *table.Snapshot, definition table.Definition) (table.Table, *table.Snapshot, error) {
	return nil, nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) Adopt(ctx context.Context, base *table.Snapshot, adoption table.Adoption) (table.Receipt, error) {
	return table.Receipt{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) PreviewClustering(base *table.Snapshot, columns []table.Path) (table.ClusteringPreview, error) {
	return table.ClusteringPreview{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *icebergTable) SetClustering(ctx context.Context, base *table.Snapshot, columns []table.Path, operation table.Operation) (table.Receipt, error) {
	return table.Receipt{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
