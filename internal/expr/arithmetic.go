package expr

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func errOverflow(kind table.Kind) error {
	class := "ARITHMETIC_OVERFLOW"
	switch {
	case kind == table.Byte || kind == table.Short:
		class = "BINARY_ARITHMETIC_OVERFLOW"
	case isInterval(kind):
		class = "INTERVAL_ARITHMETIC_OVERFLOW"
	}
	overflow := fault.New(class, "the result does not fit %s", kind)
	if kind.Integral() {
		return overflow.WithNext("cast an operand to a wider type, such as bigint or decimal(38,0)")
	}
	return overflow
}

func errZeroDivisor(op string) error {
	class := "DIVIDE_BY_ZERO"
	if op == "%" || op == "pmod" {
		class = "REMAINDER_BY_ZERO"
	}
	return fault.New(class, "division by zero").WithNext("divide by nullif(divisor, 0) to get NULL instead")
}

func buildArithmetic(s site, args []Expr) (Expr, error) {
	left, right := kindOf(args[0]), kindOf(args[1])
	if isDatetime(left) || isDatetime(right) || isInterval(left) || isInterval(right) {
		return s.timeArithmetic(args[0], args[1])
	}
	common, ok := CommonType(args[0].Type(), args[1].Type())
	switch {
	case !ok:
		return nil, s.mismatch("BINARY_OP_DIFF_TYPES", "two numbers", args...)
	case common.Kind == table.Decimal:
		return s.decimalArithmetic(args, common)
	case s.name == "div" && (common.Kind.Integral() || common.Kind == table.Void):
		common = longType
	case common.Kind == table.Void || s.name == "/" && common.Kind.Numeric():
		if left == table.String || right == table.String {
			// Beside an integer, a string must spell an integer.
			var err error
			if args, err = s.castAll(common, args...); err != nil {
				return nil, err
			}
		}
		common = doubleType
	case !common.Kind.Numeric() || s.name == "div":
		return nil, s.mismatch("BINARY_OP_WRONG_TYPE", "two numbers, which for DIV must be exact", args...)
	}
	if common.Kind.Floating() {
		return typed(common, binary(floats, floats, floats, floatOperation(s.name)), common)(s, args)
	}
	return typed(common, binary(ints, ints, ints, intOperation(s.name, common.Kind)), common)(s, args)
}

func (s site) decimalArithmetic(args []Expr, common table.Type) (Expr, error) {
	types := make([]table.Type, len(args))
	for i, arg := range args {
		if types[i] = common; kindOf(arg) != table.Void {
			types[i] = besideDecimal(arg)
		}
	}
	result, k := decimalOperation(s.name, types[0], types[1])
	return typed(result, k, types...)(s, args)
}

func intOperation(op string, kind table.Kind) func(a, b int64) (int64, error) {
	least, greatest := intRange(kind)
	checked := func(result int64, exact bool) (int64, error) {
		if !exact || result < least || result > greatest {
			return 0, errOverflow(kind)
		}
		return result, nil
	}
	switch op {
	case "+":
		return func(a, b int64) (int64, error) { return checked(a+b, (a+b > a) == (b > 0)) }
	case "-":
		return func(a, b int64) (int64, error) { return checked(a-b, (a-b < a) == (b > 0)) }
	case "*":
		return func(a, b int64) (int64, error) { return checked(multiplyExact(a, b)) }
	}
	return func(a, b int64) (int64, error) {
		switch {
		case b == 0:
			return 0, errZeroDivisor(op)
		case op == "div":
			return checked(a/b, a != math.MinInt64 || b != -1)
		case op == "pmod" && a%b < 0:
			return (a%b + b) % b, nil
		default:
			return a % b, nil
		}
	}
}

func multiplyExact(a, b int64) (product int64, exact bool) {
	if a == int64(int32(a)) && b == int64(int32(b)) || b == 0 {
		return a * b, true
	}
	return a * b, a*b/b == a && (a != math.MinInt64 || b != -1)
}

// floatOperation also serves FLOAT: a double's result rounds to the same float.
func floatOperation(op string) func(a, b float64) (float64, error) {
	switch op {
	case "+":
		return func(a, b float64) (float64, error) { return a + b, nil }
	case "-":
		return func(a, b float64) (float64, error) { return a - b, nil }
	case "*":
		return func(a, b float64) (float64, error) { return a * b, nil }
	}
	return func(a, b float64) (float64, error) {
		switch {
		case b == 0:
			return 0, errZeroDivisor(op)
		case op == "/":
			return a / b, nil
		case op == "pmod" && math.Mod(a, b) < 0:
			return math.Mod(math.Mod(a, b)+b, b), nil
		default:
			return math.Mod(a, b), nil
		}
	}
}

// buildSign serves unary minus and plus, and abs.
func buildSign(s site, args []Expr) (Expr, error) {
	arg, abs := args[0], s.name == "abs"
	if !isInterval(kindOf(arg)) {
		var err error
		if arg, err = s.numeric(arg); err != nil {
			return nil, err
		}
	}
	switch t := arg.Type(); {
	case s.name == "+":
		return arg, nil
	case t.Kind.Floating() && abs:
		return s.apply(t, unary(floats, floats, total(math.Abs)), arg)
	case t.Kind.Floating():
		return s.apply(t, unary(floats, floats, total(func(f float64) float64 { return -f })), arg)
	case t.Kind == table.Decimal && abs:
		return s.apply(t, unary(decimals, decimals, total(decimal128.Num.Abs)), arg)
	case t.Kind == table.Decimal:
		return s.apply(t, unary(decimals, decimals, total(decimal128.Num.Negate)), arg)
	default:
		least, _ := intRange(t.Kind)
		return s.apply(t, unary(ints, ints, func(n int64) (int64, error) {
			switch {
			case n == least:
				return 0, fault.New("ARITHMETIC_OVERFLOW", "the opposite of %d does not fit %s", n, t).WithNext("cast it to a wider type")
			case abs && n > 0:
				return n, nil
			default:
				return -n, nil
			}
		}), arg)
	}
}

func bitwise(op func(a, b int64) int64) builder {
	return func(s site, args []Expr) (Expr, error) {
		unified, common, err := s.unify("BINARY_OP_DIFF_TYPES", args...)
		if err != nil {
			return nil, err
		}
		if common.Kind == table.Void {
			common = intType
		}
		if !common.Kind.Integral() {
			return nil, s.mismatch("BINARY_OP_WRONG_TYPE", "integers", args...)
		}
		return typed(common, binary(ints, ints, ints, func(a, b int64) (int64, error) { return op(a, b), nil }), common)(s, unified)
	}
}

func buildBitNot(s site, args []Expr) (Expr, error) {
	t := args[0].Type()
	if t.Kind == table.Void {
		t = intType
	}
	if !t.Kind.Integral() {
		return nil, s.unexpected("an integer", args...)
	}
	return typed(t, unary(ints, ints, total(func(n int64) int64 { return ^n })), t)(s, args)
}
