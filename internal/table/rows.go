package table

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/fault"
)

// Batches streams rows. It is ranged over once, and ends at its first error.
// Work starts with the range and is cleaned up when that ends.
type Batches = iter.Seq2[arrow.RecordBatch, error]

// Rows is a stream of batches and the schema that each has.
type Rows struct {
	Schema  Schema
	Batches Batches
	// Summary is to be told after the rows.
	Summary []fault.Notice
	// Bars names a numeric column that a terminal also draws as bars, or is "".
	Bars string
	// BarRows, if above 0, is how many leading rows get bars.
	BarRows int
	Fit     Fit
	// DeletedBytes is the size of the files deleted, or to be, where no column gives it.
	DeletedBytes int64
}

// Fit names the columns that may give way on a terminal that is too narrow.
type Fit struct {
	// Spare may be left out, the least wanted first.
	Spare []string
	// Wrap hold prose, which runs over several lines and is never cut.
	Wrap []string
	// Below may be printed under the table instead.
	Below string
	// Restated is said in words by another column, and so is left out without a mark.
	Restated string
	// Gists give, by column, what matters most in a value that would be cut, or "".
	Gists map[string]func(Value) string
}

// NewBatch builds a batch from rows of values.
func NewBatch(schema Schema, rows ...[]Value) arrow.RecordBatch {
	columns, cells := make([]arrow.Array, len(schema)), make([]Value, len(rows))
	for c, field := range schema {
		for r, row := range rows {
			cells[r] = row[c]
		}
		columns[c] = NewArray(field.Type, cells...)
	}
	return array.NewRecordBatch(schema.Arrow(), columns, int64(len(rows)))
}

// RowsOf returns rows that are already in memory.
func RowsOf(schema Schema, rows ...[]Value) Rows {
	return RowsFrom(schema, slices.Values(rows))
}

// RowsFrom returns rows that are made as they are read. It keeps no row, so one
// slice may serve for all.
func RowsFrom(schema Schema, rows iter.Seq[[]Value]) Rows {
	const batchRows = 8192
	return Rows{Schema: schema, Batches: func(yield func(arrow.RecordBatch, error) bool) {
		builder, count := array.NewRecordBuilder(Allocator, schema.Arrow()), 0
		flush := func() bool {
			columns := make([]arrow.Array, len(schema))
			for c := range columns {
				columns[c] = builder.Field(c).NewArray()
			}
			batch := array.NewRecordBatch(builder.Schema(), columns, int64(count))
			count = 0
			return yield(batch, nil)
		}
		for row := range rows {
			for c := range schema {
				AppendValue(builder.Field(c), row[c])
			}
			if count++; count == batchRows && !flush() {
				return
			}
		}
		if count > 0 {
			flush()
		}
	}}
}

// Collect reads a whole stream into rows of values.
func Collect(batches Batches) ([][]Value, error) {
	var rows [][]Value
	for batch, err := range batches {
		if err != nil {
			return nil, err
		}
		for r := range int(batch.NumRows()) {
			row := make([]Value, batch.NumCols())
			for c, column := range batch.Columns() {
				row[c] = ValueAt(column, r)
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// TimeValue returns an instant as a Timestamp; the zero time is NULL.
func TimeValue(instant time.Time) Value {
	if instant.IsZero() {
		return Null
	}
	return IntValue(instant.UnixMicro())
}

// OptionalString returns a String; the empty string is NULL.
func OptionalString(s string) Value {
	if s == "" {
		return Null
	}
	return StringValue(s)
}

// StringsValue returns an array<string>.
func StringsValue(items []string) Value {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = StringValue(item)
	}
	return NestedValue(values...)
}

// StringMapValue returns a map<string,string> in order of key.
func StringMapValue(entries map[string]string) Value {
	values := make([]Value, 0, len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		values = append(values, NestedValue(StringValue(key), StringValue(entries[key])))
	}
	return NestedValue(values...)
}
