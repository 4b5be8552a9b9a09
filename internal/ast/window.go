package ast

// Over is a call with OVER. Its position is the call's.
type Over struct {
	Node
	Call   *Call
	Window Window
}

// Window is what follows OVER: the Name of a window, or else its definition.
type Window struct {
	Node
	Name        string
	PartitionBy []Expr
	OrderBy     []SortItem
	Frame       *Frame
}

// NamedWindow is one definition of a WINDOW clause.
type NamedWindow struct {
	Node
	Name   string
	Window Window
}

// Frame is ROWS or RANGE. Without BETWEEN it ends at the current row.
type Frame struct {
	Node
	Range      bool
	Start, End Bound
}

// Bound is one end of a Frame. Offset is set for Preceding and Following.
type Bound struct {
	Kind   BoundKind
	Offset Expr
}

// BoundKind says where a Bound lies.
type BoundKind uint8

// The kinds of bound, in order.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// NullTreatment is a call's IGNORE NULLS or RESPECT NULLS, or "" for neither.
type NullTreatment string

// The treatments of NULL.
const (
	IgnoreNulls  NullTreatment = "IGNORE NULLS"
	RespectNulls NullTreatment = "RESPECT NULLS"
)

func (*Over) expr() {}
