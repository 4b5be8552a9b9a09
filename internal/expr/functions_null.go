package expr

import (
	"math"

	"github.com/lakesql/lakesql/internal/table"
)

func nullFunctions() []definition {
	return []definition{
		{"nvl2(value, then, else)", "Returns then unless the value is NULL, and otherwise else.", func(s site, args []Expr) (Expr, error) {
			present, err := negated(buildIsNull)(s, args[:1])
			if err != nil {
				return nil, err
			}
			return buildCase(s, []Expr{present, args[1], args[2]})
		}},
		{"nanvl(number, fallback)", "Returns fallback if the number is NaN.", buildNaNFallback},
		{"nullifzero(number)", "Returns NULL for zero.", withDefault(2, intLiteral(0), once(buildNullIf))},
		{"zeroifnull(number)", "Returns zero for NULL.", withDefault(2, intLiteral(0), buildCoalesce)},
		{"equal_null(a, b)", "Compares as <=> does.", renamed("<=>", buildComparison)},
		{"try_add(a, b)", "Adds, and gives NULL on overflow.", renamed("+", buildTryArithmetic)},
		{"try_subtract(a, b)", "Subtracts, and gives NULL on overflow.", renamed("-", buildTryArithmetic)},
		{"try_multiply(a, b)", "Multiplies, and gives NULL on overflow.", renamed("*", buildTryArithmetic)},
		{"try_divide(dividend, divisor)", "Divides, and gives NULL for a zero divisor or on overflow.", renamed("/", buildTryArithmetic)},
		{"try_mod(dividend, divisor)", "Returns the remainder, or NULL for a zero divisor.", renamed("%", buildTryArithmetic)},
	}
}

func castFunctions() []definition {
	var casts []definition
	for name, to := range map[string]table.Type{
		"string": stringType, "binary": binaryType, "boolean": booleanType, "tinyint": table.Of(table.Byte), "smallint": table.Of(table.Short),
		"int": intType, "bigint": longType, "float": table.Of(table.Float), "double": doubleType, "decimal": table.DecimalOf(10, 0),
		"date": dateType, "timestamp": timestampType,
	} {
		casts = append(casts, definition{name + "(value)", "Casts the value to " + to.String() + ".", func(s site, args []Expr) (Expr, error) {
			return Cast(s.Env, s.pos, args[0], to)
		}})
	}
	return casts
}

// trying turns the errors of a function's outermost call into NULL.
func trying(build builder) builder {
	return func(s site, args []Expr) (Expr, error) {
		built, err := build(s, args)
		c, ok := built.(*call)
		if err != nil || !ok {
			return built, err
		}
		lenient := *c
		lenient.try, lenient.monotone = true, nil
		return fold(&lenient), nil
	}
}

// buildTryArithmetic forgives the operation and its implicit casts, but not the operands.
func buildTryArithmetic(s site, args []Expr) (Expr, error) {
	operator := s.name
	return once(func(s site, operands []Expr) (Expr, error) {
		built, err := buildArithmetic(s.named(operator), operands)
		return forgiving(built), err
	})(s.named("try "+operator), args)
}

// forgiving turns an error at any depth into NULL.
func forgiving(e Expr) Expr {
	c, ok := e.(*call)
	if !ok {
		return e
	}
	lenient := *c
	lenient.try, lenient.monotone, lenient.args = true, nil, make([]Expr, len(c.args))
	for i, arg := range c.args {
		lenient.args[i] = forgiving(arg)
	}
	return fold(&lenient)
}

func buildNaNFallback(s site, args []Expr) (Expr, error) {
	result := doubleType
	if kindOf(args[0]) == table.Float && (kindOf(args[1]) == table.Float || kindOf(args[1]) == table.Void) {
		result = args[0].Type()
	}
	args, err := s.expect(args, result)
	if err != nil {
		return nil, err
	}
	return fold(&call{name: s.name, pos: s.pos, result: result, args: args, lazy: evalNaNFallback}), nil
}

func evalNaNFallback(c *call, in input) (vector, error) {
	number, err := c.args[0].eval(in)
	if err != nil {
		return vector{}, err
	}
	cells, nan := readFloats(number.array), newMask(in.rows)
	for row := range in.active.and(number.valid(in.rows)).rows() {
		nan.put(row, math.IsNaN(cells[row&number.spread()]))
	}
	fallback, err := c.args[1].eval(in.only(nan))
	if err != nil {
		return vector{}, err
	}
	return merge(c.result, []part{{number, in.active.without(nan)}, {fallback, nan}}, in.rows)
}
