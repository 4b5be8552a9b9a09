package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
)

// spellOver writes a window out in full, as Spark does.
func (s Scope) spellOver(e *ast.Over) string {
	call, window := s.spell(e.Call), e.Window
	if window.Name != "" {
		return call + " OVER " + window.Name
	}
	var clauses, partition, order []string
	for _, key := range window.PartitionBy {
		partition = append(partition, s.spell(key))
	}
	for _, key := range window.OrderBy {
		direction, nulls := " ASC", " NULLS LAST"
		if key.Descending {
			direction = " DESC"
		}
		if key.NullsFirst {
			nulls = " NULLS FIRST"
		}
		order = append(order, s.spell(key.Expr)+direction+nulls)
	}
	if len(partition) > 0 {
		clauses = append(clauses, "PARTITION BY "+strings.Join(partition, ", "))
	}
	if len(order) > 0 {
		clauses = append(clauses, "ORDER BY "+strings.Join(order, ", "))
	}
	if slices.Contains([]string{"rank", "dense_rank", "percent_rank"}, e.Call.Name) {
		call = strings.ToUpper(call)
	}
	if e.Call.Name != "lag" && e.Call.Name != "lead" {
		clauses = append(clauses, s.spellFrame(e))
	}
	return call + " OVER (" + strings.Join(clauses, " ") + ")"
}

func (s Scope) spellFrame(e *ast.Over) string {
	frame := e.Window.Frame
	switch {
	case frame != nil:
	case len(e.Window.OrderBy) == 0:
		frame = &ast.Frame{End: ast.Bound{Kind: ast.UnboundedFollowing}}
	default:
		byRows := slices.Contains([]string{"row_number", "rank", "dense_rank", "percent_rank", "ntile"}, e.Call.Name)
		frame = &ast.Frame{Range: !byRows, End: ast.Bound{Kind: ast.CurrentRow}}
	}
	unit := "ROWS"
	if frame.Range {
		unit = "RANGE"
	}
	return unit + " BETWEEN " + s.spellBound(frame.Start) + " AND " + s.spellBound(frame.End)
}

func (s Scope) spellBound(bound ast.Bound) string {
	words := [...]string{"UNBOUNDED PRECEDING", " PRECEDING", "CURRENT ROW", " FOLLOWING", "UNBOUNDED FOLLOWING"}[bound.Kind]
	if bound.Offset == nil {
		return words
	}
	return s.spell(bound.Offset) + words
}
