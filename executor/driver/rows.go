package driver

import (
	"cmp"
	"context"
	"database/sql/driver"
	"io"
	"reflect"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/table"
)

// rows hands out a result's batches row by row.
type rows struct {
	// conn is nil once it has been freed.
	conn    *conn
	schema  table.Schema
	columns []column
	feed    *feed
	batch   arrow.RecordBatch
	row     int
	// verdict is an error that follows the last row, until it has been returned.
	verdict error
}

var _ interface {
	driver.RowsColumnTypeDatabaseTypeName
	driver.RowsColumnTypeScanType
	driver.RowsColumnTypeNullable
	driver.RowsColumnTypePrecisionScale
} = (*rows)(nil)

func newRows(c *conn, result *executor.Result, verdict error, cancel context.CancelFunc) *rows {
	r := &rows{conn: c, schema: engine.Of(result), verdict: verdict}
	for _, field := range r.schema {
		r.columns = append(r.columns, columnOf(field.Type, c.session.TimeZone()))
	}
	r.feed = startFeed(result, cancel)
	return r
}

func (r *rows) Next(values []driver.Value) error {
	for r.batch == nil || r.row == int(r.batch.NumRows()) {
		batch, more := <-r.feed.batches
		if !more {
			return cmp.Or(r.feed.err, r.Close(), io.EOF)
		}
		r.batch, r.row = batch, 0
	}
	for i, column := range r.columns {
		values[i] = nil
		if value := table.ValueAt(r.batch.Column(i), r.row); !value.IsNull() {
			values[i] = column.convert(value)
		}
	}
	r.row++
	return nil
}

// Close stops the query and waits for its workers.
func (r *rows) Close() error {
	r.feed.stop()
	if r.conn != nil {
		r.conn.reading, r.conn = false, nil
	}
	verdict := r.verdict
	r.batch, r.verdict = nil, nil
	return verdict
}

func (r *rows) Columns() []string { return r.schema.Names() }

func (r *rows) ColumnTypeDatabaseTypeName(index int) string {
	return strings.ToUpper(r.schema[index].Type.Kind.String())
}

func (r *rows) ColumnTypeScanType(index int) reflect.Type { return r.columns[index].scanType }

func (r *rows) ColumnTypeNullable(index int) (nullable, ok bool) {
	return r.schema[index].Nullable, true
}

func (r *rows) ColumnTypePrecisionScale(index int) (precision, scale int64, ok bool) {
	if t := r.schema[index].Type; t.Kind == table.Decimal {
		return int64(t.Precision), int64(t.Scale), true
	}
	return 0, 0, false
}
