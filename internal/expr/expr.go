// Package expr holds typed expressions with Spark's ANSI semantics. It
// evaluates them on Arrow batches and tests them against file statistics.
//
// Constructors check types, insert Spark's implicit casts and fold constants.
// An expression never changes and may be shared between goroutines. A row
// raises no error in a branch that it does not reach.
package expr

import (
	"math"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Env is what an expression knows of its statement.
type Env struct {
	// Zone is the session's time zone; nil means UTC.
	Zone *time.Location
	// Now is when the statement began.
	Now time.Time
}

// Expr is a typed expression over the columns of a batch.
type Expr interface {
	Type() table.Type
	eval(in input) (vector, error)
}

type column struct {
	index      int
	columnType table.Type
}

type literal struct {
	value     table.Value
	valueType table.Type
	vector    vector
	// folded marks a computed constant. Beside a decimal, only a written integer
	// counts as having just its own digits.
	folded bool
}

// call is every expression that has arguments. Its name, detail, result and
// arguments determine its values.
type call struct {
	name   string
	detail string
	result table.Type
	args   []Expr
	pos    fault.Position
	// kernel computes from evaluated arguments. A call that decides which rows
	// reach each argument has lazy instead.
	kernel kernel
	lazy   func(c *call, in input) (vector, error)
	// try turns a row's error into NULL.
	try bool
	// volatile marks a call that gives each row a fresh value.
	volatile bool
	// field is the position of the struct field that the call reads.
	field int
	// monotone, if set, applies a call that keeps order to a bound of its argument.
	monotone func(table.Value) (table.Value, error)
}

func (c *column) Type() table.Type  { return c.columnType }
func (l *literal) Type() table.Type { return l.valueType }
func (c *call) Type() table.Type    { return c.result }

// Column returns the column at that index of a batch.
func Column(index int, columnType table.Type) Expr { return &column{index, columnType} }

// Literal returns a constant.
func Literal(value table.Value, valueType table.Type) Expr {
	return &literal{value: value, valueType: valueType, vector: constant(valueType, value)}
}

// AsColumn returns the index of the column that e is, if it is one.
func AsColumn(e Expr) (int, bool) {
	if c, ok := e.(*column); ok {
		return c.index, true
	}
	return 0, false
}

// AsLiteral returns the value of e, if it is a constant.
func AsLiteral(e Expr) (table.Value, bool) {
	if l, ok := e.(*literal); ok {
		return l.value, true
	}
	return table.Null, false
}

// Equal reports whether two expressions have the same structure.
func Equal(a, b Expr) bool {
	if a == b {
		return true
	}
	if !a.Type().Equal(b.Type()) {
		return false
	}
	switch a := a.(type) {
	case *column:
		b, ok := b.(*column)
		return ok && a.index == b.index
	case *literal:
		b, ok := b.(*literal)
		return ok && identical(a.value, b.value)
	case *call:
		b, ok := b.(*call)
		return ok && a.name == b.name && a.detail == b.detail && a.field == b.field && a.try == b.try &&
			(!a.volatile || a.pos == b.pos) && slices.EqualFunc(a.args, b.args, Equal)
	}
	return false
}

// identical is equality that tells -0 from 0.
func identical(a, b table.Value) bool {
	return a.Equal(b) && math.Float64bits(a.Float()) == math.Float64bits(b.Float()) &&
		slices.EqualFunc(a.Items(), b.Items(), identical)
}

// Columns returns the indices of the columns that the expressions read, in
// order and once each. A nil expression reads none.
func Columns(exprs ...Expr) []int {
	var indices []int
	for _, e := range exprs {
		switch e := e.(type) {
		case *column:
			indices = append(indices, e.index)
		case *call:
			indices = append(indices, Columns(e.args...)...)
		}
	}
	slices.Sort(indices)
	return slices.Compact(indices)
}

// Remap returns e with each column's index replaced.
func Remap(e Expr, newIndex func(old int) int) Expr {
	switch e := e.(type) {
	case *column:
		return Column(newIndex(e.index), e.columnType)
	case *call:
		copied := *e
		copied.args = make([]Expr, len(e.args))
		for i, arg := range e.args {
			copied.args[i] = Remap(arg, newIndex)
		}
		return &copied
	default:
		return e
	}
}

// Deterministic reports whether e gives the same value whenever its columns do.
func Deterministic(e Expr) bool {
	c, ok := e.(*call)
	return !ok || !c.volatile && all(c.args, Deterministic)
}

// Conjuncts splits a predicate at its outermost ANDs. Nil has none.
func Conjuncts(predicate Expr) []Expr {
	if predicate == nil {
		return nil
	}
	if c, ok := predicate.(*call); ok && c.name == "and" {
		return append(Conjuncts(c.args[0]), Conjuncts(c.args[1])...)
	}
	return []Expr{predicate}
}

// And joins predicates. Of none it returns nil.
func And(predicates ...Expr) Expr {
	if len(predicates) == 0 {
		return nil
	}
	joined := predicates[0]
	for _, next := range predicates[1:] {
		joined = fold(&call{name: "and", result: booleanType, args: []Expr{joined, next}, lazy: connective(false)})
	}
	return joined
}

// fold replaces a call on constants by its value. One that fails is kept, as
// it may lie in a branch that no row reaches.
func fold(c *call) Expr {
	if c.volatile || !all(c.args, isLiteral) {
		return c
	}
	value, err := EvalRow(c, nil)
	if err != nil {
		return c
	}
	return computed(value, c.result)
}

func computed(value table.Value, valueType table.Type) Expr {
	return &literal{value: value, valueType: valueType, vector: constant(valueType, value), folded: true}
}

// isConstant reports whether e has the same outcome for every row.
func isConstant(e Expr) bool {
	if c, ok := e.(*call); ok {
		return !c.volatile && all(c.args, isConstant)
	}
	return isLiteral(e)
}

// CheckConstants returns the error of a constant part of e that fails and that
// every row would reach, so that it is reported even if no row is read.
func CheckConstants(e Expr) error {
	c, ok := e.(*call)
	if !ok {
		return nil
	}
	if isConstant(c) {
		_, err := EvalRow(c, nil)
		return err
	}
	reached := c.args
	if c.lazy != nil && c.name != "and" && c.name != "or" {
		reached = c.args[:1]
	}
	for _, arg := range reached {
		if err := CheckConstants(arg); err != nil {
			return err
		}
	}
	return nil
}

func isLiteral(e Expr) bool {
	_, ok := e.(*literal)
	return ok
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
