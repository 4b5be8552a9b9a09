package planner

import (
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) set(statement *ast.Set) (plan.Plan, error) {
	if statement.Value != nil {
		return &plan.Set{Key: statement.Key, Value: *statement.Value}, nil
	}
	columns, keys := stringColumns("key", "value"), p.settings.Changed()
	switch {
	case statement.All:
		columns, keys = stringColumns("key", "value", "meaning"), settings.Keys()
	case statement.Key != "":
		keys = []string{statement.Key}
	}
	rows := make([][]table.Value, len(keys))
	for i, key := range keys {
		definition, value, err := p.settings.Lookup(key)
		if err != nil {
			return nil, err
		}
		rows[i] = stringRow(definition.Key, value, definition.Doc)[:len(columns)]
	}
	shown := report("Show settings", columns, rows)
	shown.Rows.Fit = table.Fit{Wrap: columns.Names()}
	return shown, nil
}
