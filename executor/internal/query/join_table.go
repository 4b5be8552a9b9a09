package query

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// noRow stands where the number of a row is lacking.
const noRow = -1

// joinTable chains the held rows of a join that have equal keys, in their order.
type joinTable struct {
	keys           []plan.JoinKey
	held, streamed []expr.Expr
	index          *keyIndex
	// first and last are by key, and next is by row.
	first, last, next []int32
}

func newJoinTable(keys []plan.JoinKey, holdLeft bool) *joinTable {
	if len(keys) == 0 {
		same := expr.Literal(table.BoolValue(true), table.Of(table.Boolean))
		keys = []plan.JoinKey{{Left: same, Right: same}}
	}
	t := &joinTable{keys: keys}
	t.streamed, t.held = sidesOf(keys)
	if holdLeft {
		t.held, t.streamed = t.streamed, t.held
	}
	t.index = newKeyIndex(typesOf(t.held))
	return t
}

func sidesOf(keys []plan.JoinKey) (left, right []expr.Expr) {
	for _, key := range keys {
		left, right = append(left, key.Left), append(right, key.Right)
	}
	return left, right
}

// add numbers the rows on from the last, and chains those that are wanted: all if that is nil.
func (t *joinTable) add(rows arrow.RecordBatch, wanted []bool) error {
	columns, err := expr.EvalAll(t.held, rows)
	if err != nil {
		return err
	}
	ids, firsts := t.index.assign(columns)
	unused := slices.Repeat([]int32{noRow}, len(firsts))
	t.first, t.last = append(t.first, unused...), append(t.last, unused...)
	for row, id := range ids {
		number := int32(len(t.next))
		t.next = append(t.next, noRow)
		switch {
		case wanted != nil && !wanted[row]:
		case t.first[id] == noRow:
			t.first[id], t.last[id] = number, number
		default:
			t.next[t.last[id]], t.last[id] = number, number
		}
	}
	return nil
}

// find returns the start of each streamed row's chain, or noRow.
func (t *joinTable) find(rows arrow.RecordBatch) ([]int32, error) {
	columns, err := expr.EvalAll(t.streamed, rows)
	if err != nil {
		return nil, err
	}
	starts := t.index.find(columns)
	for c, key := range t.keys {
		if !key.NullSafe {
			starts = withoutNulls(starts, columns[c])
		}
	}
	for row, id := range starts {
		if id != noRow {
			starts[row] = t.first[id]
		}
	}
	return starts, nil
}

func (t *joinTable) size() int64 {
	return t.index.size() + int64(arrow.Int32SizeBytes*(cap(t.first)+cap(t.last)+cap(t.next)))
}

// anyNull reports for each row whether one of the expressions is NULL.
func anyNull(exprs []expr.Expr, rows arrow.RecordBatch) ([]bool, error) {
	columns, err := expr.EvalAll(exprs, rows)
	nulls := make([]bool, rows.NumRows())
	for _, column := range columns {
		for row := range nulls {
			nulls[row] = nulls[row] || isNull(column, row)
		}
	}
	return nulls, err
}
