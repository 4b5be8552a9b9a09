package expr

import (
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Unary applies an operator to one operand.
func Unary(env Env, pos fault.Position, op ast.Operator, operand Expr) (Expr, error) {
	s, args := siteOf(env, pos, strings.ToLower(string(op))), []Expr{operand}
	switch op {
	case ast.Not:
		return buildNot(s, args)
	case ast.Plus, ast.Minus:
		return buildSign(s, args)
	case ast.BitNot:
		return buildBitNot(s, args)
	case ast.IsNull:
		return buildIsNull(s, args)
	case ast.IsTrue, ast.IsFalse:
		return Binary(env, pos, ast.NullSafeEqual, operand, Literal(table.BoolValue(op == ast.IsTrue), booleanType))
	default:
		return nil, errOperator(op, pos)
	}
}

// Binary applies an operator to two operands.
func Binary(env Env, pos fault.Position, op ast.Operator, left, right Expr) (Expr, error) {
	s, args := siteOf(env, pos, strings.ToLower(string(op))), []Expr{left, right}
	switch op {
	case ast.And, ast.Or:
		return buildConnective(s, args)
	case ast.Equal, ast.NotEqual, ast.NullSafeEqual, ast.Less, ast.LessOrEqual, ast.Greater, ast.GreaterOrEqual:
		return buildComparison(s, args)
	case ast.Plus, ast.Minus, ast.Times, ast.Divide, ast.Remainder, ast.IntegerDivide:
		return buildArithmetic(s, args)
	case ast.Concat:
		return buildConcat(s.named("concat"), args)
	case ast.BitAnd:
		return bitwise(func(a, b int64) int64 { return a & b })(s, args)
	case ast.BitOr:
		return bitwise(func(a, b int64) int64 { return a | b })(s, args)
	case ast.BitXor:
		return bitwise(func(a, b int64) int64 { return a ^ b })(s, args)
	case ast.Like, ast.ILike, ast.RLike:
		return Match(env, pos, op, left, right, "")
	default:
		return nil, errOperator(op, pos)
	}
}

func errOperator(op ast.Operator, pos fault.Position) error {
	return fault.New("UNSUPPORTED_FEATURE", "the operator %s cannot be used here", op).At(pos)
}
