package planner

import (
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

var (
	stringType     = table.Of(table.String)
	longType       = table.Of(table.Long)
	timestampType  = table.Of(table.Timestamp)
	stringListType = table.ArrayOf(stringType)
	stringMapType  = table.MapOf(stringType, stringType)
)

func report(title string, columns table.Schema, rows [][]table.Value) *plan.Report {
	return &plan.Report{Title: title, Rows: table.RowsOf(columns, rows...)}
}

func stringColumns(names ...string) table.Schema {
	columns := make(table.Schema, len(names))
	for i, name := range names {
		columns[i] = table.Column(name, stringType)
	}
	return columns
}

func stringRow(cells ...string) []table.Value { return table.StringsValue(cells).Items() }
