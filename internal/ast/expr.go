package ast

import (
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Expr is an untyped expression. Parentheses leave no node, and NOT IN, NOT
// LIKE, IS NOT NULL and the like are a *Unary Not around the plain form.
type Expr interface {
	Position() fault.Position
	expr()
}

// LiteralKind says how a Literal's Text is to be read.
type LiteralKind uint8

// The kinds of literal.
const (
	NullLiteral         LiteralKind = iota
	BooleanLiteral                  // true or false
	NumberLiteral                   // as typed, with any leading minus, exponent and suffix (Y S L F D BD)
	StringLiteral                   // decoded
	BinaryLiteral                   // the bytes of X'…'
	DateLiteral                     // the text of DATE '…'
	TimestampLiteral                // the text of TIMESTAMP '…' or TIMESTAMP_LTZ '…'
	TimestampNTZLiteral             // the text of TIMESTAMP_NTZ '…'
)

// Literal is a constant.
type Literal struct {
	Node
	Kind LiteralKind
	Text string
}

// Interval is an INTERVAL literal. Text holds either terms, as in "1 day 2
// hours", or with From and To (lower case, singular) the 'text' of
// INTERVAL 'text' FROM TO TO.
type Interval struct {
	Node
	Text     string
	From, To string
}

// ColumnRef is a dotted name: any qualifiers, a column, and any struct fields.
type ColumnRef struct{ Name }

// Star is * or qualifier.*, in a select list or count(*).
type Star struct {
	Node
	Qualifier []string
	// Except holds the columns or fields of EXCEPT (…).
	Except []Name
}

// Operator is a unary or binary operator in its canonical spelling.
type Operator string

// The operators. <> and == arrive as NotEqual and Equal, and IS NOT DISTINCT
// FROM as NullSafeEqual.
const (
	Or             Operator = "OR"
	And            Operator = "AND"
	Not            Operator = "NOT"
	Equal          Operator = "="
	NotEqual       Operator = "!="
	NullSafeEqual  Operator = "<=>"
	Less           Operator = "<"
	LessOrEqual    Operator = "<="
	Greater        Operator = ">"
	GreaterOrEqual Operator = ">="
	Plus           Operator = "+"
	Minus          Operator = "-"
	Times          Operator = "*"
	Divide         Operator = "/"
	Remainder      Operator = "%"
	IntegerDivide  Operator = "DIV"
	Concat         Operator = "||"
	BitAnd         Operator = "&"
	BitOr          Operator = "|"
	BitXor         Operator = "^"
	BitNot         Operator = "~"
	Like           Operator = "LIKE"
	ILike          Operator = "ILIKE"
	RLike          Operator = "RLIKE"
	IsNull         Operator = "IS NULL"
	IsTrue         Operator = "IS TRUE"
	IsFalse        Operator = "IS FALSE"
)

// Unary is Not, Plus, Minus, BitNot, IsNull, IsTrue or IsFalse on an operand.
type Unary struct {
	Node
	Op      Operator
	Operand Expr
}

// Binary is an operator between two operands. Its position is the operator's.
type Binary struct {
	Node
	Op          Operator
	Left, Right Expr
	// Escape is the ESCAPE character of Like and ILike, or "".
	Escape string
}

// Between is operand BETWEEN low AND high.
type Between struct {
	Node
	Operand, Low, High Expr
}

// In is operand IN (list).
type In struct {
	Node
	Operand Expr
	List    []Expr
}

// Case is CASE [operand] WHEN … THEN … [ELSE …] END.
type Case struct {
	Node
	Operand Expr
	Whens   []When
	Else    Expr
}

// When is one branch of a Case.
type When struct{ Condition, Result Expr }

// Cast is CAST, TRY_CAST or the :: operator.
type Cast struct {
	Node
	Operand Expr
	To      table.Type
	Try     bool
}

// Call is a function call, with its name in lower case. Special forms arrive as
// calls: EXTRACT(f FROM x) as extract('f', x), and (a, b) as struct(a, b).
type Call struct {
	Node
	Name     string
	Args     []Expr
	Distinct bool
	// Filter is an aggregate's FILTER (WHERE …).
	Filter Expr
	Nulls  NullTreatment
}

// Index is operand[index].
type Index struct {
	Node
	Operand, Index Expr
}

// FieldAccess is operand.field, where the operand is not a plain name.
type FieldAccess struct {
	Node
	Operand Expr
	Field   string
}

// SubqueryKind says what a SubqueryExpr asks of its query.
type SubqueryKind uint8

// The kinds of subquery in an expression.
const (
	ScalarSubquery SubqueryKind = iota // (query)
	ExistsSubquery                     // EXISTS (query)
	InSubquery                         // (operands) IN (query)
)

// SubqueryExpr is a query in an expression.
type SubqueryExpr struct {
	Node
	Kind     SubqueryKind
	Operands []Expr
	Query    *Query
}

func (*SubqueryExpr) expr() {}
func (*Literal) expr()      {}
func (*Interval) expr()     {}
func (*ColumnRef) expr()    {}
func (*Star) expr()         {}
func (*Unary) expr()        {}
func (*Binary) expr()       {}
func (*Between) expr()      {}
func (*In) expr()           {}
func (*Case) expr()         {}
func (*Cast) expr()         {}
func (*Call) expr()         {}
func (*Index) expr()        {}
func (*FieldAccess) expr()  {}
