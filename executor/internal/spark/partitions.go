package spark

import (
	"maps"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/sqltext"
	"github.com/lakesql/lakesql/internal/table"
)

// Confine returns the condition, or nil, that keeps Spark as near to a plan's groups
// as a condition can. It fails if Spark would still take some of the files to be
// spared, or far more than the plan does.
func Confine(work *plan.Optimize, spared []*table.File) (ast.Expr, error) {
	snapshot, conditions := work.Snapshot, map[string]ast.Expr{}
	keys := map[*table.File]string{}
	for _, file := range snapshot.Files {
		if file.Spec != snapshot.Spec {
			return unconfined(work, spared)
		}
		for i, column := range snapshot.IdentityColumns(file.Spec) {
			if column >= 0 {
				keys[file] += ast.QuoteString(file.Partition[i].Text(snapshot.Schema[column].Type, time.UTC))
				if file.Partition[i].IsNull() {
					keys[file] += "!"
				}
			}
		}
	}
	for _, group := range work.Groups {
		conditions[keys[group.Files[0]]] = inPartition(snapshot, group.Files[0])
	}
	taken := func(file *table.File) bool { _, ok := conditions[keys[file]]; return ok }
	reached := slices.DeleteFunc(slices.Clone(snapshot.Files), func(file *table.File) bool { return !taken(file) })
	if len(reached) == len(snapshot.Files) {
		return unconfined(work, spared)
	}
	var terms []ast.Expr
	for _, key := range slices.Sorted(maps.Keys(conditions)) {
		terms = append(terms, conditions[key])
	}
	return joined(ast.Or, terms), checkReach(work, reached, slices.ContainsFunc(spared, taken))
}

func unconfined(work *plan.Optimize, spared []*table.File) (ast.Expr, error) {
	return nil, checkReach(work, work.Snapshot.Files, len(spared) > 0)
}

func checkReach(work *plan.Optimize, reached []*table.File, takesSpared bool) error {
	switch {
	case takesSpared:
		return fault.New(Unsupported, "Spark could not be kept from the partitions that are still being written")
	case slices.ContainsFunc(work.Groups, func(group plan.RewriteGroup) bool { return group.Ordering.VOrder }):
		return sqltext.Lacking(fault.Position{}, "VORDER")
	case work.ZOrderBy != nil && !work.Purge && table.TotalSize(reached) > 2*table.TotalSize(work.Inputs()):
		return fault.New(Unsupported, "Spark would Z-order whole partitions again, which is more than twice the bytes")
	default:
		return nil
	}
}

func inPartition(snapshot *table.Snapshot, file *table.File) ast.Expr {
	var terms []ast.Expr
	for i, index := range snapshot.IdentityColumns(file.Spec) {
		if index < 0 {
			continue
		}
		field, value := snapshot.Schema[index], file.Partition[i]
		column := &ast.ColumnRef{Name: ast.Name{Parts: []string{field.Name}}}
		if value.IsNull() {
			terms = append(terms, &ast.Unary{Op: ast.IsNull, Operand: column})
			continue
		}
		literal := &ast.Literal{Kind: ast.StringLiteral, Text: value.Text(field.Type, time.UTC)}
		switch field.Type.Kind {
		case table.Binary:
			literal.Kind = ast.BinaryLiteral
		case table.Timestamp:
			literal.Text += "Z"
		}
		terms = append(terms, &ast.Binary{Op: ast.Equal, Left: column, Right: &ast.Cast{Operand: literal, To: field.Type}})
	}
	return joined(ast.And, terms)
}

// joined builds a balanced tree, since Spark recurses through it.
func joined(operator ast.Operator, terms []ast.Expr) ast.Expr {
	switch half := len(terms) / 2; len(terms) {
	case 0:
		return nil
	case 1:
		return terms[0]
	default:
		return &ast.Binary{Op: operator, Left: joined(operator, terms[:half]), Right: joined(operator, terms[half:])}
	}
}
