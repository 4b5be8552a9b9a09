package expr

import (
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func mathFunctions() []definition   { return nil }
func stringFunctions() []definition { return nil }
func timeFunctions() []definition   { return nil }
func nestedFunctions() []definition { return nil }

func pending() (Expr, error) {
	return nil, fault.New("UNSUPPORTED_FEATURE", "this expression is not supported")
}

func buildComparison(site, []Expr) (Expr, error) { return pending() }
func (s site) orderable(subclass string, args ...Expr) ([]Expr, table.Type, error) {
	return s.unify(subclass, args...)
}

// Cast converts e as CAST does.
func Cast(env Env, pos fault.Position, e Expr, to table.Type) (Expr, error) {
	if e.Type().Equal(to) {
		return e, nil
	}
	return pending()
}

// Assign converts e to be stored in the field, as INSERT does. It checks CHAR and VARCHAR lengths, but not NOT NULL.
func Assign(env Env, pos fault.Position, e Expr, field table.Field) (Expr, error) {
	return Cast(env, pos, e, field.Type)
}

// Pruner tests a predicate against the statistics of many files.
type Pruner struct{}

// NewPruner compiles a predicate over the schema's columns. Nil matches every row.
func NewPruner(predicate Expr, schema table.Schema) *Pruner { return &Pruner{} }

// MayMatch is false only if the predicate is true of no row.
func (p *Pruner) MayMatch(stats table.Stats) bool { return true }

// MayMatch is NewPruner and Pruner.MayMatch for a single use.
func MayMatch(predicate Expr, schema table.Schema, stats table.Stats) bool { return true }

// OverPartition restates a predicate over a file's partition values, given the
// index in the schema of each partition column. EvalRow(result, file.Partition)
// is then its exact value. It is false if the predicate needs anything else.
func OverPartition(predicate Expr, partitionColumns []int) (Expr, bool) { return nil, false }
