package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/table"
)

// Query computes rows. It is a tree of operators.
type Query struct {
	Root Operator
	// Scans are the tables that the result depends on, including any for which
	// metadata gave the answer and which are therefore not in the tree.
	Scans []*Scan
}

// Operator is one node of a query. Its expressions are over its input's columns.
type Operator interface {
	Schema() table.Schema
	Inputs() []Operator
	// describe returns the operator's step without its inputs.
	describe() Step
}

// Schema returns the result's columns. They allow NULL and keep nothing of how
// a table stored them, so they can be the columns of a new table.
func (q *Query) Schema() table.Schema { return Unstored(q.Root.Schema()) }

// Unstored is what Schema makes of columns.
func Unstored(fields table.Schema) table.Schema {
	plain := slices.Clone(fields)
	for i, field := range fields {
		columnType := field.Type
		if columnType.Kind != table.Variant {
			columnType.Fields = Unstored(columnType.Fields)
		}
		if columnType.Kind == table.Map {
			columnType.Fields[0].Nullable = false
		}
		plain[i] = table.Column(field.Name, columnType)
	}
	return plain
}

// Operators lists the tree's operators, each before its inputs.
func (q *Query) Operators() []Operator {
	operators := []Operator{q.Root}
	for i := 0; i < len(operators); i++ {
		operators = append(operators, operators[i].Inputs()...)
	}
	return operators
}

// Explain implements Plan.
func (q *Query) Explain() Step { return q.ExplainWith(nil) }

// ExplainWith is Explain with further details for some operators.
func (q *Query) ExplainWith(details map[Operator][]string) Step { return explain(q.Root, details) }

func explain(operator Operator, details map[Operator][]string) Step {
	step := operator.describe()
	step.Details = append(step.Details, details[operator]...)
	for _, input := range operator.Inputs() {
		step.Inputs = append(step.Inputs, explain(input, details))
	}
	return step
}
