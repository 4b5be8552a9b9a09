package spark

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/spark/internal/connect"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Rows runs a query as its result is read, and gives that the planned columns.
func (j *Job) Rows(ctx context.Context, cluster Cluster, columns table.Schema) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		session, err := j.open(ctx, cluster)
		if err != nil {
			return err
		}
		defer session.Close()
		return asRead(ctx, batch.Each(session.Query(ctx, j.SQL, cluster.Progress), func(rows arrow.RecordBatch) error {
			rows, err := conform(rows, columns)
			if err != nil {
				return err
			}
			return emit(rows)
		}))
	})
}

// asRead restates the error of a statement that writes nothing, and so has no outcome to doubt.
func asRead(ctx context.Context, err error) error {
	if fault.ClassOf(err) != table.OutcomeUnknown {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	lost := fault.From(err)
	lost.Class = connect.Unreachable
	return lost.WithNext("check the server, and run the statement again")
}

// conform gives a batch the Arrow types of the columns, without copying it.
func conform(rows arrow.RecordBatch, columns table.Schema) (arrow.RecordBatch, error) {
	if int(rows.NumCols()) != len(columns) {
		return nil, fault.New("REMOTE_BAD_RESULT", "Spark returned %d columns, not %d", rows.NumCols(), len(columns)).
			WithNext("if a table changed meanwhile, run it again; otherwise %s", runHere)
	}
	schema, arrays := columns.Arrow(), make([]arrow.Array, len(columns))
	for i, column := range rows.Columns() {
		data, ok := retyped(column.Data(), schema.Field(i).Type)
		if !ok {
			return nil, fault.New("REMOTE_BAD_RESULT", "Spark returned the column %s as %s, not as %s", table.QuoteName(columns[i].Name), column.DataType(), columns[i].Type).
				WithNext("CAST it to the type that you want, or %s", runHere)
		}
		arrays[i] = array.MakeFromData(data)
	}
	return array.NewRecordBatch(schema, arrays, rows.NumRows()), nil
}

// retyped changes what does not show in the values: names, nullability and time zones.
func retyped(data arrow.ArrayData, want arrow.DataType) (arrow.ArrayData, bool) {
	var fields []arrow.Field
	if nested, ok := want.(arrow.NestedType); ok {
		fields = nested.Fields()
	}
	if !storedAlike(data.DataType(), want) || len(data.Children()) != len(fields) {
		return nil, false
	}
	children := make([]arrow.ArrayData, len(fields))
	for i, child := range data.Children() {
		var ok bool
		if children[i], ok = retyped(child, fields[i].Type); !ok {
			return nil, false
		}
	}
	return array.NewData(want, data.Len(), data.Buffers(), children, data.NullN(), data.Offset()), true
}

func storedAlike(got, want arrow.DataType) bool {
	switch got := got.(type) {
	case *arrow.TimestampType:
		wanted, ok := want.(*arrow.TimestampType)
		return ok && got.Unit == wanted.Unit && (got.TimeZone == "") == (wanted.TimeZone == "")
	case *arrow.DurationType:
		return got.Unit == arrow.Microsecond && want.ID() == arrow.INT64
	case *arrow.MonthIntervalType:
		return want.ID() == arrow.INT32
	case arrow.NestedType:
		return got.ID() == want.ID()
	default:
		return arrow.TypeEqual(got, want)
	}
}
