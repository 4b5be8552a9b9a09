package planner

import (
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/functions"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func showFunctions(statement *ast.ShowFunctions) plan.Plan {
	wanted := matching(functions.Names(), statement.Pattern)
	var rows [][]table.Value
	for _, f := range functions.All() {
		if slices.Contains(wanted, f.Name) {
			rows = append(rows, stringRow(f.Name, f.Kind, f.Signature, f.Description))
		}
	}
	shown := report("List functions", stringColumns("function", "kind", "signature", "description"), rows)
	shown.Rows.Fit = table.Fit{Wrap: []string{"signature", "description"}, Spare: []string{"kind"}}
	return shown
}
