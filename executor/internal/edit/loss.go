package edit

import (
	"context"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// loss is the rows that one file loses.
type loss struct {
	file *table.File
	// gone has the positions of deleted and updated rows, or is nil if all are deleted.
	gone *roaring64.Bitmap
	// updated is the part of gone that new rows replace.
	updated roaring64.Bitmap
	// spared has the rows whose edit is to stay as they are.
	spared roaring64.Bitmap

	// stored counts the file's rows, and before those that were deleted already. dead
	// has the positions of all that will be deleted, now or before. measure sets them.
	stored, before int64
	dead           *roaring64.Bitmap
}

// lose notes the rows at some addresses, and counts those that were not noted before.
func (e *editor) lose(rows arrow.RecordBatch, kind plan.EditKind) (count int64, err error) {
	files, positions := rows.Column(plan.AddressFile), rows.Column(plan.AddressPosition)
	if files.NullN()+positions.NullN() > 0 {
		return 0, fault.New("INTERNAL_ERROR", "a row that is not in the table was to be changed").WithNext("report this as a bug in lakesql")
	}
	numbers := batch.Values[int64](files)
	var current *loss
	for row, signed := range batch.Values[int64](positions) {
		if row == 0 || numbers[row] != numbers[row-1] {
			current = e.lossOf(numbers[row])
		}
		switch position := uint64(signed); {
		case current.claim(position, kind):
			count++
		case !e.plan.RepeatsDeletes || kind != plan.DeleteRow || current.spared.Contains(position) || current.updated.Contains(position):
			return 0, fault.New("DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE", "several source rows would change the same row of %s", e.plan.Target.Name).
				WithNext("keep one source row for each key, for example with row_number()")
		}
	}
	return count, nil
}

// claim notes an edit of a row, and reports whether it is the first.
func (l *loss) claim(position uint64, kind plan.EditKind) bool {
	if kind == plan.KeepRow {
		return !l.gone.Contains(position) && l.spared.CheckedAdd(position)
	}
	first := !l.spared.Contains(position) && l.gone.CheckedAdd(position)
	if first && kind == plan.UpdateRow {
		l.updated.Add(position)
	}
	return first
}

func (e *editor) lossOf(number int64) *loss {
	if e.losses[number] == nil {
		e.losses[number] = &loss{file: e.snapshot.Files[number], gone: roaring64.New()}
	}
	return e.losses[number]
}

// measureLosses returns the loss of every file that has one, measured.
func (e *editor) measureLosses(ctx context.Context) ([]*loss, error) {
	var losses []*loss
	for _, file := range e.plan.Dropped {
		losses = append(losses, &loss{file: file})
	}
	for _, number := range slices.Sorted(maps.Keys(e.losses)) {
		if l := e.losses[number]; !l.gone.IsEmpty() {
			losses = append(losses, l)
		}
	}
	if len(losses) == 0 {
		return losses, nil
	}
	return losses, parallel.For(ctx, storage.Fetchers(losses[0].file.Location, e.Writing.Threads), len(losses), func(ctx context.Context, i int) error { return e.measure(ctx, losses[i]) })
}

// measure goes by the file's footer where rows may stay: too low a count in the
// log would have them removed with the rest.
func (e *editor) measure(ctx context.Context, l *loss) (err error) {
	if l.before, err = l.file.CountDeleted(ctx); err != nil {
		return err
	}
	if l.stored = l.file.Rows; l.gone == nil && l.stored != table.Unknown {
		return nil
	}
	reader, err := datafile.Open(ctx, e.Writing.Store, l.file.Location, l.file.Size)
	if err != nil {
		return err
	}
	l.stored = reader.Rows()
	reader.Close()
	if err := l.file.CheckStored(l.stored); err != nil {
		return err
	}
	if l.dead = l.gone; l.gone == nil {
		return nil
	}
	before, err := l.file.Source.Deleted(ctx)
	if before != nil {
		l.dead = roaring64.Or(before, l.gone)
	}
	return err
}

func (l *loss) lostRows() int64 {
	if l.gone == nil {
		return l.stored - l.before
	}
	return int64(l.gone.GetCardinality())
}

func (l *loss) keptRows() int64 { return l.stored - l.before - l.lostRows() }

// settle decides and counts what becomes of each file. It returns the change
// without its new files, and the groups that must be rewritten for it.
func (e *editor) settle(losses []*loss) (change table.Change, groups []plan.RewriteGroup) {
	for _, l := range losses {
		updated, hadVector := int64(l.updated.GetCardinality()), min(1, l.before)
		e.Updated, e.Deleted = e.Updated+updated, e.Deleted+l.lostRows()-updated
		e.VectorsRemoved += hadVector
		switch {
		case l.keptRows() == 0:
			e.EmptiedFiles++
			change.Removed = append(change.Removed, l.file)
		// Marks are valid only beside a recorded count of rows.
		case e.snapshot.Layout.Marks(e.plan.Statement) && l.file.Rows != table.Unknown:
			e.MarkedFiles, e.VectorsAdded, e.VectorsUpdated = e.MarkedFiles+1, e.VectorsAdded+1, e.VectorsUpdated+hadVector
			change.Thinned = append(change.Thinned, table.Thinned{File: l.file, Deleted: l.dead})
		default:
			e.RewrittenFiles, e.Copied = e.RewrittenFiles+1, e.Copied+l.keptRows()
			change.Removed = append(change.Removed, l.file)
			// Each file is a group of its own, since what is left of it is still in its order.
			groups = append(groups, plan.RewriteGroup{Partition: l.file.Partition, Files: []*table.File{l.survivors()}, Ordering: l.file.Ordering})
		}
	}
	return change, groups
}

// survivors returns the file as it would be with the lost rows marked as deleted.
func (l *loss) survivors() *table.File {
	file := *l.file
	file.DeletesUncounted = false
	file.Rows, file.DeletedRows, file.Source = l.stored, int64(l.dead.GetCardinality()), thinnedSource{l.file.Source, l.dead}
	return &file
}

type thinnedSource struct {
	table.FileSource
	dead *roaring64.Bitmap
}

func (s thinnedSource) Deleted(context.Context) (*roaring64.Bitmap, error) { return s.dead, nil }
