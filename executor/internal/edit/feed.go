package edit

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/rewrite"
	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// feed records changed rows for the table's change feed. It holds the new rows
// until it is known whether change files are needed, and reads old ones again.
type feed struct {
	rewrite.Config
	file *spill.File
	// added has a bucket for each plan.EditKind.
	added *spill.Buckets
	// schema is the table's columns, then the kind of change.
	schema *arrow.Schema
	emit   batch.Emit
}

func newFeed(config rewrite.Config) *feed {
	columns := config.Snapshot.Schema
	file := spill.NewFile(config.SpillDirectory, columns.Arrow())
	return &feed{
		Config: config, file: file, added: spill.NewBuckets(file, config.Memory),
		schema: append(slices.Clip(columns), table.ChangeKindColumn).Arrow(),
	}
}

func (f *feed) keep(ctx context.Context, kind plan.EditKind, rows arrow.RecordBatch) error {
	return f.added.Add(ctx, rows, slices.Repeat([]int32{int32(kind)}, int(rows.NumRows())))
}

// write stores every change of the commit.
func (f *feed) write(ctx context.Context, losses []*loss) ([]table.NewFile, error) {
	if err := f.added.Seal(ctx); err != nil {
		return nil, err
	}
	return rewrite.WriteChanges(ctx, f.Config, batch.Stream(func(emit batch.Emit) error {
		f.emit = emit
		return f.emitAll(ctx, losses)
	}))
}

func (f *feed) emitAll(ctx context.Context, losses []*loss) error {
	for _, l := range losses {
		if err := f.emitLoss(ctx, l); err != nil {
			return err
		}
	}
	if err := f.emitEach(f.added.Read(ctx, int(plan.UpdateRow)), table.RowAfterUpdate); err != nil {
		return err
	}
	return f.emitEach(f.added.Read(ctx, int(plan.InsertRow)), table.RowInserted)
}

func (f *feed) emitLoss(ctx context.Context, l *loss) error {
	source, err := datafile.OpenTableFile(ctx, f.Store, f.Snapshot, l.file)
	if err != nil {
		return err
	}
	defer source.Close()
	if l.gone == nil {
		return f.emitEach(source.Read(ctx, datafile.Selection{Columns: f.Snapshot.Schema}), table.RowDeleted)
	}
	gone := l.gone.Iterator()
	for index, group := range source.RowGroups() {
		if gone.AdvanceIfNeeded(uint64(group.FirstRow)); !gone.HasNext() || gone.PeekNext() >= uint64(group.FirstRow+group.Rows) {
			continue
		}
		stored := source.ReadRowGroup(ctx, index, datafile.Selection{Columns: f.Snapshot.Schema, Positions: true})
		if err := batch.Each(stored, func(rows arrow.RecordBatch) error { return f.emitLost(l, rows) }); err != nil {
			return err
		}
	}
	return nil
}

// emitLost picks the lost rows out of a batch whose last column is their positions.
func (f *feed) emitLost(l *loss, rows arrow.RecordBatch) error {
	var deleted, updated []int32
	for row, position := range batch.Values[int64](rows.Column(len(f.Snapshot.Schema))) {
		if l.updated.Contains(uint64(position)) {
			updated = append(updated, int32(row))
		} else if l.gone.Contains(uint64(position)) {
			deleted = append(deleted, int32(row))
		}
	}
	if err := f.emitPicked(rows, deleted, table.RowDeleted); err != nil {
		return err
	}
	return f.emitPicked(rows, updated, table.RowBeforeUpdate)
}

func (f *feed) emitPicked(rows arrow.RecordBatch, picked []int32, kind string) error {
	if len(picked) == 0 {
		return nil
	}
	rows, err := batch.Take(rows, picked)
	if err != nil {
		return err
	}
	return f.emitAs(rows, kind)
}

func (f *feed) emitEach(batches table.Batches, kind string) error {
	return batch.Each(batches, func(rows arrow.RecordBatch) error { return f.emitAs(rows, kind) })
}

func (f *feed) emitAs(rows arrow.RecordBatch, kind string) error {
	kinds := table.Repeat(table.ChangeKindColumn.Type, table.StringValue(kind), int(rows.NumRows()))
	columns := append(slices.Clip(rows.Columns()[:len(f.Snapshot.Schema)]), kinds)
	return f.emit(array.NewRecordBatch(f.schema, columns, rows.NumRows()))
}
