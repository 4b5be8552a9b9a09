package iceberg

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/metrics"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// overdueManifests is how many fewer manifests make a merge worth a commit of its own.
const overdueManifests = 20

// manifestMerge is a table's upkeep. Its metadata holds the whole state already,
// so what shortens a read is to merge the small manifests.
type manifestMerge struct {
	table  *icebergTable
	loaded *icetable.Table
	report table.UpkeepReport
}

func (t *icebergTable) PlanUpkeep(_ context.Context, base *table.Snapshot) (table.Upkeep, error) {
	s := sourceOf(base)
	merge := &manifestMerge{table: t, loaded: s.loaded, report: table.UpkeepReport{Oldest: base.Version}}
	if snapshots := s.loaded.Metadata().Snapshots(); len(snapshots) > 0 {
		merge.report.Oldest = slices.MinFunc(snapshots, func(a, b icetable.Snapshot) int { return cmp.Compare(a.TimestampMs, b.TimestampMs) }).SnapshotID
	}
	small, merged := producer.Mergeable(s.loaded.Metadata(), s.manifests)
	if merge.report.Writes = small > merged; merge.report.Writes {
		merge.report.Notices = []fault.Notice{fault.Noticef("Iceberg needs no checkpoint; in its place, %d small manifests become about %d", small, merged)}
	}
	if small-merged >= overdueManifests {
		merge.report.Overdue = fmt.Sprintf("%d small manifests could be %d", small, merged)
	}
	return merge, nil
}

func (m *manifestMerge) Report() table.UpkeepReport { return m.report }

func (m *manifestMerge) Apply(ctx context.Context) error { return m.Write(ctx) }

func (m *manifestMerge) Write(ctx context.Context) error {
	if !m.report.Writes {
		return nil
	}
	_, err := m.table.relist(ctx, m.loaded, table.Operation{Name: "REWRITE MANIFESTS"}, producer.Change{Merges: true})
	return err
}

// relist commits a snapshot that has the same files as whichever is current, so no commit conflicts with it.
func (t *icebergTable) relist(ctx context.Context, base *icetable.Table, operation table.Operation, change producer.Change) (_ table.Receipt, err error) {
	attempts := t.newAttempts(ctx)
	defer attempts.end(&err)
	committed, err := t.transact(ctx, base, func(current *icetable.Table) ([]icetable.Update, error) {
		if err := checkSameShape(base.Metadata(), current.Metadata()); err != nil {
			return nil, err
		}
		next := attempts.begin(current.Metadata())
		manifests, err := next.Apply(ctx, change)
		if err != nil {
			return nil, err
		}
		return next.Finish(manifests, icetable.OpReplace, summaryNotes(operation), producer.NextTime(current.Metadata(), t.now()))
	})
	if err != nil {
		return table.Receipt{}, err
	}
	return receiptOf(committed), nil
}

func (t *icebergTable) LackingStats(base *table.Snapshot) ([]*table.File, table.Schema, error) {
	s := sourceOf(base)
	columns := metrics.Of(s.schema, s.properties).Recorded(base.Schema)
	return slices.DeleteFunc(slices.Clone(base.Files), func(file *table.File) bool {
		return len(columns) == 0 || len(file.Source.(*fileSource).entry.DataFile().ValueCounts()) > 0
	}), columns, nil
}

func (t *icebergTable) CommitStats(ctx context.Context, base *table.Snapshot, measured []table.Measurement, userMetadata string) (table.Receipt, error) {
	s := sourceOf(base)
	modes, byPath := metrics.Of(s.schema, s.properties), make(map[string]table.Measurement, len(measured))
	for _, measurement := range measured {
		if err := measurement.File.CheckStored(measurement.Rows); err != nil {
			return table.Receipt{}, fault.From(err).WithState("the table is unchanged")
		}
		byPath[measurement.File.Source.(*fileSource).entry.DataFile().FilePath()] = measurement
	}
	revise := func(old iceberg.DataFile) (iceberg.DataFile, error) {
		measurement, found := byPath[old.FilePath()]
		if !found {
			return old, nil
		}
		entry, err := iceberg.NewDataFileBuilder(*s.loaded.Metadata().PartitionSpecByID(int(old.SpecID())), old.ContentType(), old.FilePath(), old.FileFormat(),
			old.Partition(), nil, nil, old.Count(), old.FileSizeBytes())
		if err != nil {
			return nil, err
		}
		modes.Record(entry.ColumnSizes(old.ColumnSizes()).SplitOffsets(old.SplitOffsets()), base.Schema, measurement.Columns)
		if id := old.SortOrderID(); id != nil {
			entry.SortOrderID(*id)
		}
		if id := old.FirstRowID(); id != nil {
			entry.FirstRowID(*id)
		}
		return entry.Build(), nil
	}
	return t.relist(ctx, s.loaded, table.Operation{Name: "COMPUTE STATS", UserMetadata: userMetadata}, producer.Change{Revises: revise})
}
