package executor

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/rewrite"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

var (
	copyIntoResult = slices.Concat(insertResult, table.Schema{
		table.Column("num_loaded_files", table.Of(table.Long)),
		table.Column("num_skipped_files", table.Of(table.Long)),
	})
	fileResult = table.Schema{
		table.PathColumn("path"),
		table.Column("num_rows", table.Of(table.Long)),
		table.SizeColumn("size_bytes"),
	}
)

func (s *Session) copyInto(ctx context.Context, load *plan.CopyInto) (table.Rows, error) {
	if s.config.DryRun {
		return s.previewLoad(ctx, load)
	}
	var rows int64
	if len(load.Files) > 0 {
		change, err := s.writeLoaded(ctx, load)
		if err != nil {
			return table.Rows{}, fault.From(err).WithState("nothing was committed")
		}
		if _, err := s.commit(ctx, load.Target, change); err != nil {
			return table.Rows{}, err
		}
		rows = change.Operation.Metrics["numOutputRows"]
	}
	result := table.RowsOf(copyIntoResult, []table.Value{
		table.IntValue(rows), table.IntValue(rows), table.IntValue(int64(len(load.Files))), table.IntValue(int64(load.Skipped)),
	})
	if load.Skipped > 0 {
		result.Summary = []fault.Notice{fault.Noticef("skipped %s loaded before; DELETE and RESTORE do not undo that, but COPY_OPTIONS ('force' = 'true') loads files again",
			units.Count(load.Skipped, "file"))}
	}
	return result, nil
}

func (s *Session) writeLoaded(ctx context.Context, load *plan.CopyInto) (table.Change, error) {
	change, maker := table.Change{Started: s.config.Now(), Marks: load.Marks}, load.Recipe.Start()
	writing, err := s.writeConfig(load.Target.Snapshot)
	if err == nil {
		change.Added, err = rewrite.Write(ctx, writing, s.loadedRows(ctx, load, maker))
	}
	var rows, bytes int64
	for _, file := range change.Added {
		rows, bytes = rows+file.Rows, bytes+file.Size
	}
	change.IdentityMarks = maker.IdentityMarks()
	change.Operation = table.Operation{Name: "COPY INTO", Metrics: map[string]int64{
		"numFiles": int64(len(change.Added)), "numOutputRows": rows, "numOutputBytes": bytes, "numSourceFiles": int64(len(load.Files)),
	}}
	return change, err
}

// previewLoad checks every row as a real run would, and lists the files.
func (s *Session) previewLoad(ctx context.Context, load *plan.CopyInto) (table.Rows, error) {
	for _, err := range s.loadedRows(ctx, load, load.Recipe.Start()) {
		if err != nil {
			return table.Rows{}, err
		}
	}
	rows := make([][]table.Value, len(load.Files))
	for i, file := range load.Files {
		rows[i] = []table.Value{table.StringValue(file.Location), table.IntValue(file.Rows), table.IntValue(file.Size)}
	}
	result := table.RowsOf(fileResult, rows...)
	result.Summary = []fault.Notice{fault.Noticef("would load %s from %s into %s, and skip %s loaded before",
		units.Count(load.Rows(), "row"), units.Count(len(rows), "file"), load.Target.Name, units.Count(load.Skipped, "file"))}
	return result, nil
}

// loadedRows streams the rows of the files as the table's.
func (s *Session) loadedRows(ctx context.Context, load *plan.CopyInto, maker *newrows.Maker) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		advance, finish := s.startTask(Progress{Task: "Loading rows into " + load.Target.Name, Total: load.Rows()})
		defer finish()
		for file, err := range filesource.Fetched(ctx, load.Files) {
			if err != nil {
				yield(nil, err)
				return
			}
			for batch, err := range file.Read(ctx, load.Columns) {
				var rows arrow.RecordBatch
				if err == nil {
					rows, err = makeLoaded(load, maker, file, batch)
				}
				if !yield(rows, err) || err != nil {
					return
				}
				advance(rows.NumRows())
			}
		}
	}
}

func makeLoaded(load *plan.CopyInto, maker *newrows.Maker, file *filesource.Surveyed, batch filesource.Batch) (arrow.RecordBatch, error) {
	schema, columns, count := slices.Clone(load.Columns), slices.Clone(batch.Rows.Columns()), batch.Rows.NumRows()
	boolean := table.Of(table.Boolean)
	lacks := map[bool]arrow.Array{
		false: table.Repeat(boolean, table.BoolValue(false), int(count)), true: table.Repeat(boolean, table.BoolValue(true), int(count)),
	}
	for _, column := range load.Columns {
		schema, columns = append(schema, table.Column("lacks", boolean)), append(columns, lacks[file.Columns.Index(column.Name) < 0])
	}
	given := array.NewRecordBatch(schema.Arrow(), columns, count)
	rows, err := maker.Make(given)
	if err != nil {
		return nil, batch.Blame(err, func(count int64) error {
			_, err := load.Recipe.Start().Make(given.NewSlice(0, count))
			return err
		})
	}
	return rows, nil
}
