package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/table"
)

// ShownSchema is Schema, with the meanings of the columns that come unchanged from a table's metadata.
func (q *Query) ShownSchema() table.Schema {
	schema := q.Schema()
	for c := range schema {
		if source, ok := origin(q.Root, c); ok {
			schema[c] = withMeanings(schema[c], source)
		}
	}
	return schema
}

// origin follows a column down to the rows in memory that it repeats, or sums, or picks from.
func origin(operator Operator, column int) (table.Field, bool) {
	through := func(input Operator, e expr.Expr) (table.Field, bool) {
		if column, ok := expr.AsColumn(e); ok {
			return origin(input, column)
		}
		return table.Field{}, false
	}
	switch operator := operator.(type) {
	case *Values:
		return operator.Columns[column], true
	case *Filter, *Sort, *Limit:
		return origin(operator.Inputs()[0], column)
	case *Project:
		return through(operator.Input, operator.Exprs[column])
	case *Aggregate:
		if column < len(operator.Keys) {
			return through(operator.Input, operator.Keys[column])
		}
		if call := operator.Calls[column-len(operator.Keys)]; slices.Contains([]string{"sum", "min", "max"}, call.Name) {
			return through(operator.Input, call.Args[0])
		}
	}
	return table.Field{}, false
}

// withMeanings changes field's nested fields in place.
func withMeanings(field, source table.Field) table.Field {
	if !field.Type.Equal(source.Type) {
		return field
	}
	for i, nested := range field.Type.Fields {
		if field.Type.Kind != table.Variant {
			field.Type.Fields[i] = withMeanings(nested, source.Type.Fields[i])
		}
	}
	return field.Holding(source.Meaning)
}
