package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// JoinKind says which rows a Join gives.
type JoinKind string

// The kinds of join. The first four give pairs, and the rest each left row at most once.
const (
	InnerJoin JoinKind = "Inner"
	LeftJoin  JoinKind = "Left outer"
	RightJoin JoinKind = "Right outer"
	FullJoin  JoinKind = "Full outer"
	SemiJoin  JoinKind = "Semi"   // the left rows that have a partner
	AntiJoin  JoinKind = "Anti"   // the left rows that have none
	MarkJoin  JoinKind = "Mark"   // each left row, and whether it has a partner
	OnlyJoin  JoinKind = "Scalar" // each left row and any partner; a second one is an error
	FirstJoin JoinKind = "First"  // each left row and any first partner
)

// Join pairs the rows of two inputs. It holds one in memory and streams the other.
type Join struct {
	Kind        JoinKind
	Left, Right Operator
	// Partners agree in all Keys and meet On, which is over Pair.
	Keys []JoinKey
	On   Condition
	// In holds further keys of a MarkJoin, with the logic of IN: a row without a
	// partner is marked NULL if a NULL among them hides whether it has one.
	// Undecided, over Pair, is then true unless they surely differ; nil means true.
	In        []JoinKey
	Undecided expr.Expr
	// HoldLeft is never set for a MarkJoin, OnlyJoin or FirstJoin.
	HoldLeft bool
	Position fault.Position
}

// JoinKey is a value of each side, of one type. NULL equals NULL only if NullSafe.
type JoinKey struct {
	Left, Right expr.Expr
	NullSafe    bool
}

// Pair returns the left columns and then the right ones.
func (j *Join) Pair() table.Schema {
	pair := slices.Concat(j.Left.Schema(), j.Right.Schema())
	for i := range pair {
		pair[i].Nullable = true
	}
	return pair
}

// Schema implements Operator.
func (j *Join) Schema() table.Schema {
	switch j.Kind {
	case SemiJoin, AntiJoin:
		return j.Left.Schema()
	case MarkJoin:
		return append(slices.Clip(j.Left.Schema()), table.Column("found", table.Of(table.Boolean)))
	default:
		return j.Pair()
	}
}

// Inputs implements Operator.
func (j *Join) Inputs() []Operator { return []Operator{j.Left, j.Right} }

func (j *Join) describe() Step {
	step, side, method := Step{Title: string(j.Kind) + " join"}, "second", "hashed by its keys"
	if j.On.Text != "" {
		step.Title += " on " + j.On.Text
	}
	if j.HoldLeft {
		side = "first"
	}
	if len(j.Keys)+len(j.In) == 0 {
		method = "and tries every pair"
	}
	step.Details = []string{"holds the " + side + " input, " + method}
	return step
}

// Union gives the rows of each part in turn. The parts' types are those of Columns.
type Union struct {
	Parts   []Operator
	Columns table.Schema
}

// Schema implements Operator.
func (u *Union) Schema() table.Schema { return u.Columns }

// Inputs implements Operator.
func (u *Union) Inputs() []Operator { return u.Parts }

func (*Union) describe() Step { return Step{Title: "Union all"} }

// Intersect lets each right row claim one equal left row. It gives the claimed
// rows or, if Except is set, the others.
type Intersect struct {
	Left, Right Operator
	Except      bool
}

// Schema implements Operator.
func (i *Intersect) Schema() table.Schema { return i.Left.Schema() }

// Inputs implements Operator.
func (i *Intersect) Inputs() []Operator { return []Operator{i.Left, i.Right} }

func (i *Intersect) describe() Step {
	if i.Except {
		return Step{Title: "Except all"}
	}
	return Step{Title: "Intersect all"}
}
