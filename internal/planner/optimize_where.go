package planner

import (
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// filesToOptimize returns the files that may hold a matching row. Conditions on
// partition columns alone are exact.
func filesToOptimize(snapshot *table.Snapshot, where ast.Expr, env bind.Env) ([]*table.File, error) {
	predicate, err := bind.Predicate(env, where, snapshot.Schema)
	if err != nil {
		return nil, err
	}
	if !expr.Deterministic(predicate) {
		return nil, fault.New("DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED", "the WHERE of OPTIMIZE or REORG must choose the same files each time").
			WithNext("leave random functions out of it")
	}
	if err := expr.CheckConstants(predicate); err != nil {
		return nil, err
	}
	filters := map[*table.PartitionSpec]fileFilter{}
	var files []*table.File
	for _, partition := range byPartition(snapshot.Files) {
		spec := partition[0].Spec
		filter, known := filters[spec]
		if !known {
			filter = newFileFilter(snapshot, spec, predicate)
			filters[spec] = filter
		}
		chosen, err := filter.choose(partition)
		if err != nil {
			return nil, err
		}
		files = append(files, chosen...)
	}
	return files, nil
}

// fileFilter is a predicate as it bears on the files of one spec. Either part may be nil.
type fileFilter struct {
	onPartition expr.Expr
	mayMatch    func(table.Stats) bool
}

func newFileFilter(snapshot *table.Snapshot, spec *table.PartitionSpec, predicate expr.Expr) fileFilter {
	var exact, inexact []expr.Expr
	for _, condition := range expr.Conjuncts(predicate) {
		if restated, ok := expr.OverPartition(condition, snapshot.IdentityColumns(spec)); ok {
			exact = append(exact, restated)
		} else {
			inexact = append(inexact, condition)
		}
	}
	filter := fileFilter{onPartition: expr.And(exact...)}
	if inexact != nil {
		filter.mayMatch = expr.NewPruner(expr.And(inexact...), snapshot.Schema).MayMatch
	}
	return filter
}

// choose takes the files of one partition.
func (f fileFilter) choose(partition []*table.File) ([]*table.File, error) {
	if f.onPartition != nil {
		if matches, err := expr.EvalRow(f.onPartition, partition[0].Partition); err != nil || matches.IsNull() || !matches.Bool() {
			return nil, err
		}
	}
	return filesWhere(partition, func(file *table.File) bool { return f.mayMatch == nil || f.mayMatch(file.Source.Stats()) }), nil
}
