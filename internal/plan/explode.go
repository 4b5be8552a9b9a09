package plan

import (
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/table"
)

// Explode repeats each row for each entry of an array or map.
type Explode struct {
	Input      Operator
	Collection expr.Expr
	// Passed are the input's columns that are repeated.
	Passed []int
	// Added follow those: the entry's position from 0, then the element, or the key and the value.
	Added table.Schema
	// Outer keeps a row without entries, once, with NULLs.
	Outer bool
	// Text is how EXPLAIN names the entries.
	Text string
}

// Schema implements Operator.
func (e *Explode) Schema() table.Schema {
	input, columns := e.Input.Schema(), make(table.Schema, 0, len(e.Passed)+len(e.Added))
	for _, column := range e.Passed {
		columns = append(columns, input[column])
	}
	return append(columns, e.Added...)
}

// Inputs implements Operator.
func (e *Explode) Inputs() []Operator { return []Operator{e.Input} }

func (e *Explode) describe() Step { return Step{Title: "Repeat each row for " + e.Text} }
