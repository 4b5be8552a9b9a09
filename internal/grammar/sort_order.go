package grammar

import (
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// ParseSortOrder parses the order of rows that a string holds, as a procedure takes it.
func ParseSortOrder(text string) (order ast.SortOrder, err error) {
	tokens, err := newSource(text, "").tokenize(piece{text: text})
	if err != nil {
		return order, err
	}
	items, err := wholeSortItems(tokens)
	if err != nil {
		return order, diagnose(err, tokens, queryLacks, func(probe []token) error {
			_, err := wholeSortItems(probe)
			return err
		})
	}
	for _, item := range items {
		if call, ok := item.Expr.(*ast.Call); ok && strings.EqualFold(call.Name, "zorder") {
			if len(items) > 1 || item.Descending || !item.NullsFirst {
				return order, syntaxError(call.Pos, "zorder takes no direction, and no other key beside it").WithNext("write either 'zorder(a, b)' or 'a, b DESC'")
			}
			order.ZOrderBy, err = zOrderArguments(call)
			return order, err
		}
		term, err := sortTerm(item.Expr)
		if err != nil {
			return order, err
		}
		order.Keys = append(order.Keys, ast.SortTerm{PartitionTerm: term, Descending: item.Descending, NullsFirst: item.NullsFirst})
	}
	return order, nil
}

func wholeSortItems(tokens []token) ([]ast.SortItem, error) {
	c := read(tokens)
	items, err := commaList(c, newExpressionParser(c).sortItem)
	if err != nil {
		return nil, err
	}
	return items, c.expectEnd()
}

func isPlainCall(call *ast.Call) bool {
	return !call.Distinct && call.Filter == nil && call.Nulls == ""
}

func zOrderArguments(call *ast.Call) (names []ast.Name, err error) {
	for _, argument := range call.Args {
		if column, ok := argument.(*ast.ColumnRef); ok {
			names = append(names, column.Name)
		}
	}
	if names == nil || len(names) < len(call.Args) || !isPlainCall(call) {
		return nil, syntaxError(call.Pos, "zorder takes the names of columns").WithNext("write it as in 'zorder(a, b)'")
	}
	return names, nil
}

func sortTerm(key ast.Expr) (table.PartitionTerm, error) {
	switch key := key.(type) {
	case *ast.ColumnRef:
		return table.PartitionTerm{Column: key.Parts}, nil
	case *ast.Call:
		if _, known := transformNames[strings.ToLower(key.Name)]; known && isPlainCall(key) {
			transform := partitionColumn{Transform: convert(key.Args, func(tree ast.Expr) expression { return expression{tree: tree} })}
			transform.Name.name.Parts = []string{key.Name}
			return transform.transformed()
		}
	}
	return table.PartitionTerm{}, syntaxError(key.Position(), "a key must be a column, or its years, months, days, hours, bucket or truncate").
		WithNext("write it as in 'days(ts), id DESC NULLS LAST'")
}
