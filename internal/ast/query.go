package ast

import "github.com/lakesql/lakesql/internal/fault"

// Query is a body with its ordering and limit. It is also a statement.
type Query struct {
	Inspection
	Body    QueryBody
	OrderBy []SortItem
	Limit   Expr
	Offset  Expr
}

// QueryBody is a *Select or *Values.
type QueryBody interface {
	Position() fault.Position
	queryBody()
}

// Select is SELECT … [FROM …] [WHERE …] [GROUP BY …] [HAVING …].
type Select struct {
	Node
	Distinct   bool
	Items      []SelectItem
	From       Relation
	Where      Expr
	GroupBy    []Expr
	GroupByAll bool
	Having     Expr
}

// SelectItem is an expression or a *Star, and its alias if it has one.
type SelectItem struct {
	Expr  Expr
	Alias string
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

// Relation is what FROM reads: a *TableRef, *TableFunction or *Subquery.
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
	Alias Alias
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

func (*Select) queryBody()       {}
func (*Values) queryBody()       {}
func (*TableRef) relation()      {}
func (*TableFunction) relation() {}
func (*Subquery) relation()      {}
