package query

import (
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// narrow reworks a tree, in place, to compute little more than the needed
// columns. Kept lists, by their old indices, the columns that are left; it
// includes the needed ones. Both are in order.
func narrow(operator plan.Operator, needed []int) (narrowed plan.Operator, kept []int) {
	switch operator := operator.(type) {
	case *plan.Scan:
		chooseFiles(operator)
		kept = union(needed, expr.Columns(operator.Where.Expr))
		operator.Columns = pick(operator.Columns, kept)
		restate(kept, &operator.Where.Expr)
	case *plan.ReadFiles:
		operator.Columns, kept = pick(operator.Columns, needed), needed
	case *plan.Filter:
		operator.Input, kept = narrow(operator.Input, union(needed, expr.Columns(operator.Where.Expr)))
		restate(kept, &operator.Where.Expr)
	case *plan.Limit:
		operator.Input, kept = narrow(operator.Input, needed)
	case *plan.Sort:
		for _, key := range operator.Keys {
			needed = union(needed, []int{key.Column})
		}
		operator.Input, kept = narrow(operator.Input, needed)
		for i, key := range operator.Keys {
			operator.Keys[i].Column = slices.Index(kept, key.Column)
		}
	case *plan.Project:
		return narrowProject(operator, needed), needed
	case *plan.Window:
		return narrowWindow(operator, needed)
	case *plan.Explode:
		return narrowExplode(operator, needed)
	case *plan.Join:
		return narrowJoin(operator, needed)
	case *plan.Union:
		return narrowUnion(operator, needed), needed
	case *plan.Intersect:
		kept = upTo(len(operator.Schema()))
		operator.Left, operator.Right = narrowExactly(operator.Left, kept), narrowExactly(operator.Right, kept)
	case *plan.Aggregate:
		return narrowAggregate(operator, needed)
	default:
		kept = upTo(len(operator.Schema()))
	}
	return operator, kept
}

func narrowProject(project *plan.Project, needed []int) plan.Operator {
	project.Exprs, project.Columns = pick(project.Exprs, needed), pick(project.Columns, needed)
	project.Input = narrowFor(project.Input, pointers(project.Exprs))
	input := project.Input.Schema()
	if slices.Equal(project.Columns.Names(), input.Names()) && slices.EqualFunc(project.Exprs, columnsOf(input), expr.Equal) {
		return project.Input
	}
	return project
}

func narrowAggregate(groups *plan.Aggregate, needed []int) (plan.Operator, []int) {
	kept := union(upTo(len(groups.Keys)), needed)
	var calls []plan.AggregateCall
	for _, column := range kept[len(groups.Keys):] {
		calls = append(calls, groups.Calls[column-len(groups.Keys)])
	}
	groups.Calls, groups.Columns = calls, pick(groups.Columns, kept)
	if len(kept) == 0 {
		// Nothing is left of the one group but that it is a row.
		return &plan.Values{Rows: [][]table.Value{nil}}, kept
	}
	exprs := pointers(groups.Keys)
	for i := range calls {
		exprs = append(append(exprs, pointers(calls[i].Args)...), &calls[i].Filter)
	}
	groups.Input = narrowFor(groups.Input, exprs)
	if counted, ok := countFromMetadata(groups); ok {
		return counted, kept
	}
	return groups, kept
}

// countFromMetadata answers a count of all the rows of whole files, if the
// table records how many each has.
func countFromMetadata(groups *plan.Aggregate) (*plan.Values, bool) {
	input := groups.Input
	for {
		project, ok := input.(*plan.Project)
		if !ok {
			break
		}
		input = project.Input
	}
	scan, ok := input.(*plan.Scan)
	if !ok || scan.Where.Expr != nil || len(groups.Keys) > 0 || len(groups.Calls) != 1 {
		return nil, false
	}
	call, rows := groups.Calls[0], plan.LiveRows(scan.Files)
	if call.Name != "count" || len(call.Args) > 0 || call.Filter != nil || rows == table.Unknown {
		return nil, false
	}
	snapshot := scan.Target.Snapshot
	return &plan.Values{
		Columns: groups.Columns, Rows: [][]table.Value{{table.IntValue(rows)}},
		Origin: fmt.Sprintf("counted from the metadata of %d of %d files of %s at version %d; none is read",
			len(scan.Files), len(snapshot.Files), scan.Target.Name, snapshot.Version),
	}, true
}

// narrowFor narrows an input to what the expressions read, and restates them over it.
func narrowFor(input plan.Operator, exprs []*expr.Expr) plan.Operator {
	var needed []int
	for _, e := range exprs {
		needed = append(needed, expr.Columns(*e)...)
	}
	input, kept := narrow(input, union(needed, nil))
	restate(kept, exprs...)
	return input
}

func restate(kept []int, exprs ...*expr.Expr) {
	for _, e := range exprs {
		*e = expr.Remap(*e, func(old int) int {
			index, _ := slices.BinarySearch(kept, old)
			return index
		})
	}
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func pick[Slice ~[]T, T any](items Slice, indices []int) Slice {
	picked := make(Slice, len(indices))
	for i, index := range indices {
		picked[i] = items[index]
	}
	return picked
}

func pointers(exprs []expr.Expr) []*expr.Expr {
	all := make([]*expr.Expr, len(exprs))
	for i := range exprs {
		all[i] = &exprs[i]
	}
	return all
}
