package rewrite

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// A row group of either size reads as fast as a rewritten one, so it is copied.
	minCopiedRows  = 100_000
	minCopiedBytes = 8 << 20
)

// span is some row groups of an input file.
type span struct {
	file *table.File
	// groups is nil for a whole file.
	groups []int
	// rows counts live rows, and size stored bytes.
	rows, size int64
	// copyable says that the row groups are worth copying into a file of this layout.
	copyable bool
	layout   *datafile.Layout
}

// survey cuts the group into spans, and takes the layout that lets the most be
// copied. Small files, which can be very many, are not opened for it.
func (r *groupRewrite) survey(ctx context.Context, mayCopy bool) error {
	files := r.group.Files
	spans := make([][]span, len(files))
	err := parallel.For(ctx, r.fetchers(r.workers(), datafile.SmallRemoteFile), len(files), func(ctx context.Context, i int) (err error) {
		file := files[i]
		if file.LiveRows() > 0 && file.Rows < r.largeRows && file.Size < minCopiedBytes && !r.keepsRowGroups() {
			spans[i] = []span{{file: file, rows: file.LiveRows(), size: file.Size}}
			return nil
		}
		spans[i], err = r.surveyFile(ctx, file, mayCopy)
		return err
	})
	if err != nil {
		return err
	}
	r.spans = slices.Concat(spans...)
	copyableBytes := map[string]int64{}
	for _, part := range r.spans {
		r.rows += part.rows
		if part.copyable {
			if copyableBytes[part.layout.Key()] += part.size; copyableBytes[part.layout.Key()] > copyableBytes[r.layout.Key()] {
				r.layout = part.layout
			}
		}
	}
	for i, part := range r.spans {
		r.spans[i].copyable = part.copyable && part.layout.Key() == r.layout.Key()
	}
	return nil
}

// keepsRowGroups reports whether the input is clustered already, so that merging
// its row groups would widen their bounds.
func (r *groupRewrite) keepsRowGroups() bool {
	return !r.group.Cluster && r.group.Ordering.Clustered()
}

// surveyFile returns a span for each row group that has live rows.
func (r *groupRewrite) surveyFile(ctx context.Context, file *table.File, mayCopy bool) ([]span, error) {
	source, err := datafile.OpenTableFile(ctx, r.Store, r.Snapshot, file)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	layout, usable := source.Layout()
	var spans []span
	var liveRows int64
	for index, group := range source.RowGroups() {
		large := group.Rows >= r.largeRows || group.Size >= minCopiedBytes
		part := span{file: file, groups: []int{index}, rows: group.Rows - group.DeletedRows, size: group.Size}
		// Files end between row groups, so one that is larger than a file must be cut.
		if mayCopy && usable && large && group.Size <= r.TargetSize && source.CanCopy(index, layout) {
			part.copyable, part.layout = true, layout
		}
		if liveRows += part.rows; part.rows > 0 {
			spans = append(spans, part)
		}
	}
	if file.LiveRows() != table.Unknown && liveRows != file.LiveRows() {
		return nil, file.Miscounted("live", liveRows, file.LiveRows())
	}
	return spans, nil
}

// joinNeighbours merges consecutive spans of one file, so that it is opened once.
func joinNeighbours(spans []span) []span {
	var joined []span
	for _, part := range spans {
		if len(joined) == 0 || joined[len(joined)-1].file != part.file {
			part.groups = slices.Clone(part.groups)
			joined = append(joined, part)
			continue
		}
		last := &joined[len(joined)-1]
		last.groups, last.rows, last.size = append(last.groups, part.groups...), last.rows+part.rows, last.size+part.size
	}
	return joined
}

// divide cuts spans into up to count consecutive runs of about equal cost.
func divide(spans []span, count int, cost func(span) float64) [][]span {
	var total, passed float64
	for _, part := range spans {
		total += cost(part)
	}
	runs := make([][]span, count)
	for _, part := range spans {
		index := min(count-1, int((passed+cost(part)/2)/total*float64(count)))
		runs[index] = append(runs[index], part)
		passed += cost(part)
	}
	return slices.DeleteFunc(runs, func(run []span) bool { return run == nil })
}

func rowsOf(part span) float64 { return float64(part.rows) }

// read streams the live rows of spans, and fails if one has too many or too few.
func (r *groupRewrite) read(ctx context.Context, spans []span, columns table.Schema) table.Batches {
	selection := datafile.Selection{Columns: columns}
	spans = joinNeighbours(spans)
	files := make([]*table.File, len(spans))
	for i, part := range spans {
		files[i] = part.file
	}
	return batch.Stream(func(emit batch.Emit) error {
		unread := spans
		for source, err := range datafile.OpenEach(ctx, r.Store, r.Snapshot, files, r.fetchMemory/int64(r.workers())) {
			if err == nil {
				err = unread[0].read(ctx, source, selection, emit)
			}
			if err != nil {
				return err
			}
			unread = unread[1:]
		}
		return nil
	})
}

func (part span) read(ctx context.Context, source *datafile.TableFile, selection datafile.Selection, emit batch.Emit) error {
	batches := batch.Chain(part.groups, func(group int) table.Batches { return source.ReadRowGroup(ctx, group, selection) })
	if part.groups == nil {
		batches = source.Read(ctx, selection)
	}
	var count int64
	err := batch.Each(batches, func(rows arrow.RecordBatch) error {
		count += rows.NumRows()
		return emit(rows)
	})
	if err == nil && count != part.rows {
		return part.file.Miscounted("live", count, part.rows)
	}
	return err
}

// readCounted is read, of every column, as one of the passes that progress counts.
func (r *groupRewrite) readCounted(ctx context.Context, spans []span) table.Batches {
	return batch.Transform(r.read(ctx, spans, r.columns), func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
		r.advance(rows.NumRows())
		return rows, nil
	})
}
