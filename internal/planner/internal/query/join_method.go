package query

import (
	"slices"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// narrowJoin narrows both sides, and then settles how they are joined.
func narrowJoin(join *plan.Join, needed []int) (plan.Operator, []int) {
	width := len(join.Left.Schema())
	keepsEachRow := join.Kind == plan.MarkJoin || join.Kind == plan.OnlyJoin || join.Kind == plan.FirstJoin
	if keepsEachRow && within(needed, 0, width) {
		return narrow(join.Left, needed)
	}
	if join.Kind == plan.MarkJoin {
		needed = needed[:len(needed)-1]
	}
	var left, right []int
	for _, column := range union(needed, expr.Columns(join.On.Expr, join.Undecided)) {
		if column < width {
			left = append(left, column)
		} else {
			right = append(right, column-width)
		}
	}
	for _, key := range join.In {
		left, right = union(left, expr.Columns(key.Left)), union(right, expr.Columns(key.Right))
	}
	join.Left, left = narrow(join.Left, left)
	join.Right, right = narrow(join.Right, right)
	for i := range join.In {
		restate(left, &join.In[i].Left)
		restate(right, &join.In[i].Right)
	}
	kept := slices.Clone(left)
	for _, column := range right {
		kept = append(kept, width+column)
	}
	restate(kept, &join.On.Expr, &join.Undecided)
	chooseKeys(join, len(left))
	join.HoldLeft = !keepsEachRow && weight(join.Left) < weight(join.Right)
	if join.Kind == plan.MarkJoin {
		kept = slices.Concat(left, []int{width})
	}
	return join, kept[:len(join.Schema())]
}

// chooseKeys moves each equality between the two sides from the condition to the keys.
func chooseKeys(join *plan.Join, width int) {
	var rest []expr.Expr
	for _, part := range expr.Conjuncts(join.On.Expr) {
		left, right, nullSafe, ok := expr.AsEquality(part)
		if ok && !within(expr.Columns(left), 0, width) {
			left, right = right, left
		}
		if ok && expr.Deterministic(part) && within(expr.Columns(left), 0, width) && within(expr.Columns(right), width, firstOuterColumn) {
			join.Keys = append(join.Keys, plan.JoinKey{Left: left, Right: shift(right, -width), NullSafe: nullSafe})
		} else {
			rest = append(rest, part)
		}
	}
	join.On.Expr = expr.And(rest...)
}

// weight guesses how much holding an operator's rows would take, in cells.
func weight(operator plan.Operator) float64 {
	const cellsOfIndex = 4
	return guessRows(operator) * float64(len(operator.Schema())+cellsOfIndex)
}

func guessRows(operator plan.Operator) float64 {
	const (
		bytesOfRow  = 32
		rowsOfGroup = 4
		// A source that does not say how large it is had better be streamed.
		rowsOfUnknown = 1e6
	)
	var most, total float64
	for _, input := range operator.Inputs() {
		rows := guessRows(input)
		most, total = max(most, rows), total+rows
	}
	switch operator := operator.(type) {
	case *plan.Scan:
		for _, file := range operator.Files {
			if rows := file.Rows - file.DeletedRows; file.Rows != table.Unknown {
				total += float64(rows)
			} else {
				total += float64(file.Size) / bytesOfRow
			}
		}
		return total
	case *plan.Values:
		return float64(len(operator.Rows))
	case *plan.ReadFiles:
		return float64(operator.Rows())
	case *plan.Range:
		return float64(operator.Len())
	case *plan.Limit:
		return min(total, float64(operator.Count))
	case *plan.Union:
		return total
	case *plan.Aggregate:
		if len(operator.Keys) == 0 {
			return 1
		}
		return total / rowsOfGroup
	}
	if len(operator.Inputs()) == 0 {
		return rowsOfUnknown
	}
	return most
}
