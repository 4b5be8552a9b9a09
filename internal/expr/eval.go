package expr

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// input is the rows that an expression is evaluated on.
type input struct {
	// The columns are a batch's, or else those of a single row.
	columns []vector
	row     []table.Value
	rows    int
	// active marks the rows whose results are wanted. The others raise no
	// error, and their results mean nothing.
	active mask
}

// only narrows the active rows.
func (in input) only(rows mask) input {
	in.active = in.active.and(rows)
	return in
}

func inputOf(batch arrow.RecordBatch) input {
	rows, columns := int(batch.NumRows()), make([]vector, batch.NumCols())
	for i, column := range batch.Columns() {
		columns[i].array = column
	}
	return input{columns: columns, rows: rows, active: fullMask(rows)}
}

// Eval returns the value of e for each row of the batch.
func Eval(e Expr, batch arrow.RecordBatch) (arrow.Array, error) {
	in := inputOf(batch)
	result, err := e.eval(in)
	if err != nil {
		return nil, err
	}
	return result.expand(e.Type(), in.rows), nil
}

// EvalAll is Eval for each of the expressions.
func EvalAll(exprs []Expr, batch arrow.RecordBatch) (_ []arrow.Array, err error) {
	columns := make([]arrow.Array, len(exprs))
	for i, e := range exprs {
		if columns[i], err = Eval(e, batch); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// Project evaluates one expression for each column of the schema.
func Project(exprs []Expr, schema table.Schema, batch arrow.RecordBatch) (arrow.RecordBatch, error) {
	columns, err := EvalAll(exprs, batch)
	if err != nil {
		return nil, err
	}
	return array.NewRecordBatch(schema.Arrow(), columns, batch.NumRows()), nil
}

// Matches marks the rows for which the predicate is true. It holds no NULL.
func Matches(predicate Expr, batch arrow.RecordBatch) (*array.Boolean, error) {
	in := inputOf(batch)
	result, err := predicate.eval(in)
	if err != nil {
		return nil, err
	}
	return booleanArray(result.where(true, in.rows), in.active, in.rows), nil
}

// EvalRow returns the value of e for one row, which is nil if e reads no column.
func EvalRow(e Expr, row []table.Value) (table.Value, error) {
	result, err := e.eval(input{row: row, rows: 1, active: fullMask(1)})
	if err != nil {
		return table.Null, err
	}
	return table.ValueAt(result.array, 0), nil
}

func (c *column) eval(in input) (vector, error) {
	if in.columns == nil {
		return constant(c.columnType, in.row[c.index]), nil
	}
	return in.columns[c.index], nil
}

func (l *literal) eval(input) (vector, error) { return l.vector, nil }

func (c *call) eval(in input) (vector, error) {
	if in.active.empty() {
		return constant(c.result, table.Null), nil
	}
	if c.lazy != nil {
		return c.lazy(c, in)
	}
	f := frame{call: c, rows: in.rows, active: in.active, args: make([]vector, len(c.args))}
	uniform := !c.volatile
	for i, arg := range c.args {
		var err error
		if f.args[i], err = arg.eval(in); err != nil {
			return vector{}, err
		}
		uniform = uniform && f.args[i].constant
	}
	if uniform {
		f.rows, f.active = 1, fullMask(1)
	}
	result, err := c.kernel(f)
	return vector{array: result, constant: uniform}, fault.Locate(err, c.pos)
}
