package bind

import (
	"slices"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

var comparisons = []ast.Operator{
	ast.Equal, ast.NullSafeEqual, ast.NotEqual, ast.Less, ast.LessOrEqual, ast.Greater, ast.GreaterOrEqual,
}

// Read returns the value of a column. A CHAR is padded, since Spark may store it short.
func (s Scope) Read(env Env, pos fault.Position, index int) (expr.Expr, error) {
	stored := expr.Column(index, s[index].Type)
	if !s[index].Padded {
		return stored, nil
	}
	return pad(env, pos, stored, int(s[index].MaxLength))
}

// pad appends spaces up to the width. Unlike a plain rpad, it never cuts.
func pad(env Env, pos fault.Position, text expr.Expr, width int) (expr.Expr, error) {
	length, err := expr.Call(env, pos, "length", text)
	if err != nil {
		return nil, err
	}
	length, err = expr.Call(env, pos, "greatest", length, expr.Literal(table.IntValue(int64(width)), length.Type()))
	if err != nil {
		return nil, err
	}
	return expr.Call(env, pos, "rpad", text, length)
}

// padChars brings the operands of a comparison to one length, as Spark does
// where a CHAR column meets only constant strings and other CHAR columns.
func (b Binder) padChars(sources []ast.Expr, operands []expr.Expr) ([]expr.Expr, error) {
	width, hasChar := 0, false
	for i, operand := range operands {
		if operand.Type().Kind != table.String {
			return operands, nil
		}
		if length := b.charLength(sources[i]); length > 0 {
			width, hasChar = max(width, length), true
		} else if value, constant := expr.AsLiteral(operand); constant {
			width = max(width, utf8.RuneCountInString(value.Str()))
		} else {
			return operands, nil
		}
	}
	if !hasChar {
		return operands, nil
	}
	padded := make([]expr.Expr, len(operands))
	for i, operand := range operands {
		var err error
		if b.charLength(sources[i]) == width {
			padded[i] = operand
		} else if padded[i], err = pad(b.Env, sources[i].Position(), operand, width); err != nil {
			return nil, err
		}
	}
	return padded, nil
}

// charLength returns n if e names a whole column of type CHAR(n), and otherwise 0.
func (b Binder) charLength(e ast.Expr) int {
	ref, ok := e.(*ast.ColumnRef)
	if !ok {
		return 0
	}
	index, fields, err := b.Scope.Resolve(ref.Name)
	if err != nil || len(fields) > 0 || !b.Scope[index].Padded {
		return 0
	}
	return int(b.Scope[index].MaxLength)
}

func (b Binder) binary(e *ast.Binary, operands []expr.Expr) (_ expr.Expr, err error) {
	if slices.Contains(comparisons, e.Op) {
		if operands, err = b.padChars(Children(e), operands); err != nil {
			return nil, err
		}
	}
	return expr.Binary(b.Env, e.Pos, e.Op, operands[0], operands[1])
}

func (b Binder) in(e *ast.In, operands []expr.Expr) (_ expr.Expr, err error) {
	varies := func(item expr.Expr) bool {
		_, constant := expr.AsLiteral(item)
		return !constant
	}
	if !slices.ContainsFunc(operands[1:], varies) {
		if operands, err = b.padChars(Children(e), operands); err != nil {
			return nil, err
		}
	}
	return expr.In(b.Env, e.Pos, operands[0], operands[1:]...)
}
