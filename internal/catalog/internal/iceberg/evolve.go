package iceberg

import (
	"context"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) PreviewColumns(base *table.Snapshot, change table.ColumnChange) (table.ColumnPreview, error) {
	edited, err := editColumns(base, change)
	if err != nil {
		return table.ColumnPreview{}, err
	}
	return table.ColumnPreview{Steps: edited.steps, Protocol: base.Protocol, Notices: edited.notices}, nil
}

func (t *icebergTable) AlterColumns(ctx context.Context, base *table.Snapshot, change table.ColumnChange, userMetadata string) (table.Receipt, error) {
	loaded := sourceOf(base).loaded
	committed, err := t.transact(ctx, loaded, func(current *icetable.Table) (_ []icetable.Update, err error) {
		latest := base
		if current != loaded {
			if err := checkSameShape(loaded.Metadata(), current.Metadata()); err != nil {
				return nil, err
			}
			if latest, err = t.snapshotOf(ctx, current, table.Latest); err != nil {
				return nil, err
			}
		}
		edited, err := editColumns(latest, change)
		if err != nil {
			return nil, err
		}
		return edited.updates()
	})
	if err != nil {
		return table.Receipt{}, err
	}
	return receiptOf(committed, unrecordedNote(userMetadata)...), nil
}

// pendingColumns are updates that the next commit of rows makes first.
type pendingColumns struct {
	stored  *icetable.Table
	updates []icetable.Update
}

func (t *icebergTable) Evolve(ctx context.Context, base *table.Snapshot, change table.ColumnChange) (*table.Snapshot, error) {
	edited, err := editColumns(base, change)
	if err != nil {
		return nil, err
	}
	pending := &pendingColumns{stored: sourceOf(base).loaded}
	if pending.updates, err = edited.updates(); err != nil {
		return nil, err
	}
	staged, _, err := pending.stage(pending.stored.Metadata())
	if err != nil {
		return nil, err
	}
	evolved, err := t.snapshotOf(ctx, icetable.New(nil, staged, pending.stored.MetadataLocation(), pending.stored.FS, nil), table.Latest)
	if err == nil {
		sourceOf(evolved).pending = pending
	}
	return evolved, err
}

// stage returns metadata after the pending updates, if there are any, and those.
func (p *pendingColumns) stage(current icetable.Metadata) (icetable.Metadata, []icetable.Update, error) {
	if p == nil {
		return current, nil, nil
	}
	// The new ids, and any name mapping, follow from the metadata that the updates were made of.
	stored := p.stored.Metadata()
	if current.LastColumnID() != stored.LastColumnID() || current.Properties()[icetable.DefaultNameMappingKey] != stored.Properties()[icetable.DefaultNameMappingKey] {
		return nil, nil, conflict(metadataChanged, "another writer has changed the table's columns")
	}
	if err := checkSameShape(stored, current); err != nil {
		return nil, nil, err
	}
	staged, err := withoutLogs(current, time.UnixMilli(current.LastUpdatedMillis()))
	if err == nil {
		staged, err = icetable.UpdateTableMetadata(staged, p.updates, "")
	}
	return staged, p.updates, err
}

// stored returns the table as it was loaded, without pending columns.
func (s *source) stored() *icetable.Table {
	if s.pending != nil {
		return s.pending.stored
	}
	return s.loaded
}

func errNoConstraints() error {
	return lacking("CHECK constraints").WithNext("look for the rows that would break it with SELECT, or keep the data in a table USING delta")
}

func errNoClustering() error {
	return lacking("CLUSTER BY").WithNext("cluster the files with OPTIMIZE … ZORDER BY (…)")
}

func (*icebergTable) PreviewConstraint(*table.Snapshot, table.ConstraintChange) (table.ColumnPreview, error) {
	return table.ColumnPreview{}, errNoConstraints()
}

func (*icebergTable) AlterConstraint(context.Context, *table.Snapshot, table.ConstraintChange, string) (table.Receipt, error) {
	return table.Receipt{}, errNoConstraints()
}

func (*icebergTable) PreviewClustering(*table.Snapshot, []table.Path) (table.ClusteringPreview, error) {
	return table.ClusteringPreview{}, errNoClustering()
}

func (*icebergTable) SetClustering(context.Context, *table.Snapshot, []table.Path, table.Operation) (table.Receipt, error) {
	return table.Receipt{}, errNoClustering()
}

func (*icebergTable) Adopt(context.Context, *table.Snapshot, table.Adoption) (table.Receipt, error) {
	return table.Receipt{}, fault.New(unsupportedFeature, "CONVERT makes only Delta tables").
		WithNext("copy the rows with CREATE TABLE … USING iceberg AS SELECT * FROM parquet.`path`")
}
