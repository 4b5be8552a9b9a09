package ast

import "github.com/lakesql/lakesql/internal/fault"

// Query is a body with its ordering and limit. It is also a statement.
type Query struct {
	Inspection
	With    []CTE
	Body    QueryBody
	OrderBy []SortItem
	Limit   Expr
	Offset  Expr
}

// CTE is one named query of a WITH clause.
type CTE struct {
	Node
	Alias Alias
	Query *Query
}

// SetOperator is the keyword of a SetOperation.
type SetOperator string

// The set operators. MINUS arrives as Except.
const (
	Union     SetOperator = "UNION"
	Intersect SetOperator = "INTERSECT"
	Except    SetOperator = "EXCEPT"
)

// SetOperation combines the rows of two queries. Its position is the operator's.
type SetOperation struct {
	Node
	Op          SetOperator
	All         bool
	Left, Right *Query
}

// QueryBody is a *Select, *Values or *SetOperation.
type QueryBody interface {
	Position() fault.Position
	queryBody()
}

// Select is SELECT … [FROM …] [WHERE …] [GROUP BY …] [HAVING …] [WINDOW …] [QUALIFY …].
type Select struct {
	Node
	Distinct     bool
	Items        []SelectItem
	From         Relation
	LateralViews []LateralView
	Where        Expr
	GroupBy      []Expr
	// GroupingSets hold indices of GroupBy. ROLLUP and CUBE arrive as these.
	GroupingSets [][]int
	GroupByAll   bool
	Having       Expr
	Windows      []NamedWindow
	Qualify      Expr
}

// SelectItem is an expression or a *Star, and its alias if it has one.
type SelectItem struct {
	Expr  Expr
	Alias string
	// Aliases are those of AS (name, …), for the columns of a generator.
	Aliases []string
}

// LateralView is LATERAL VIEW [OUTER] generator(…) [name] [AS column, …].
type LateralView struct {
	Node
	Outer     bool
	Generator Expr
	Alias     Alias
}

// Values is VALUES (…), (…).
type Values struct {
	Node
	Rows [][]Expr
}

// SortItem is one key of ORDER BY, with the default place of NULLs filled in.
type SortItem struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Relation is what FROM reads: a *TableRef, *TableFunction, *Subquery or *Join.
type Relation interface {
	Position() fault.Position
	relation()
}

// Alias renames a relation and, optionally, its columns.
type Alias struct {
	Name    string
	Columns []string
}

// TableRef is a table, at the latest version unless AsOf is set.
type TableRef struct {
	Node
	Table TableName
	AsOf  *AsOf
	// Options are those of WITH (…), which only files take.
	Options []Property
	Alias   Alias
}

// AsOf is a time travel clause or an @ suffix. One of the two fields is set.
type AsOf struct {
	Node
	Version   Expr
	Timestamp Expr
}

// TableFunction is a call in FROM, such as range(10).
type TableFunction struct {
	Node
	Name  string
	Args  []Expr
	Alias Alias
}

// Subquery is a parenthesised query, or VALUES, in FROM.
type Subquery struct {
	Node
	Query *Query
	Alias Alias
}

// JoinKind says which rows a Join gives.
type JoinKind string

// The kinds of join. CROSS JOIN and a comma arrive as InnerJoin.
const (
	InnerJoin JoinKind = "INNER"
	LeftJoin  JoinKind = "LEFT"
	RightJoin JoinKind = "RIGHT"
	FullJoin  JoinKind = "FULL"
	SemiJoin  JoinKind = "SEMI"
	AntiJoin  JoinKind = "ANTI"
)

// Join pairs two relations, by at most one of Natural, On and Using.
type Join struct {
	Node
	Kind        JoinKind
	Left, Right Relation
	Natural     bool
	On          Expr
	Using       []Name
}

func (*Join) relation()          {}
func (*SetOperation) queryBody() {}
func (*Select) queryBody()       {}
func (*Values) queryBody()       {}
func (*TableRef) relation()      {}
func (*TableFunction) relation() {}
func (*Subquery) relation()      {}
