package expr

import (
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// ParseLiteral returns the constant that a literal spells, in Spark's type for it.
func ParseLiteral(env Env, l *ast.Literal) (Expr, error) {
	switch l.Kind {
	case ast.NullLiteral:
		return Literal(table.Null, voidType), nil
	case ast.BooleanLiteral:
		return Literal(table.BoolValue(strings.EqualFold(l.Text, "true")), booleanType), nil
	case ast.NumberLiteral:
		number, err := parseNumber(strings.ToUpper(l.Text))
		return number, fault.Locate(err, l.Pos)
	case ast.StringLiteral:
		return Literal(table.StringValue(l.Text), stringType), nil
	case ast.BinaryLiteral:
		return Literal(table.StringValue(l.Text), binaryType), nil
	}
	to := map[ast.LiteralKind]table.Type{
		ast.DateLiteral: dateType, ast.TimestampLiteral: timestampType, ast.TimestampNTZLiteral: ntzType,
	}[l.Kind]
	parsed, err := Cast(env, l.Pos, Literal(table.StringValue(l.Text), stringType), to)
	if err != nil || !isLiteral(parsed) {
		return nil, fault.New("INVALID_TYPED_LITERAL", "%s is not a valid %s", ast.QuoteString(l.Text), to).At(l.Pos).
			WithNext("write it like '2026-01-31' or '2026-01-31 23:59:59'")
	}
	return parsed, nil
}

var numberSuffixes = map[string]table.Kind{
	"Y": table.Byte, "S": table.Short, "L": table.Long, "F": table.Float, "D": table.Double, "BD": table.Decimal,
}

func parseNumber(text string) (Expr, error) {
	digits := strings.TrimRight(text, "YSLFDB")
	kind, suffixed := numberSuffixes[text[len(digits):]]
	whole, wholeErr := strconv.ParseInt(digits, 10, 64)
	switch {
	case suffixed:
	case wholeErr == nil && whole == int64(int32(whole)):
		kind = table.Integer
	case wholeErr == nil:
		kind = table.Long
	case strings.Contains(digits, "E"):
		kind = table.Double
	default:
		kind = table.Decimal
	}
	switch {
	case kind == table.Decimal:
		return parseDecimalLiteral(digits)
	case kind.Floating():
		if f, err := strconv.ParseFloat(digits, floatBits(kind)); err == nil {
			return Literal(table.FloatValue(f), table.Of(kind)), nil
		}
	default:
		if least, greatest := intRange(kind); wholeErr == nil && whole >= least && whole <= greatest {
			return Literal(table.IntValue(whole), table.Of(kind)), nil
		}
	}
	return nil, fault.New("INVALID_NUMERIC_LITERAL_RANGE", "%s does not fit %s", digits, kind)
}

func parseDecimalLiteral(text string) (Expr, error) {
	n, ok := parseNumeral(text)
	if !ok {
		return nil, fault.New("INVALID_NUMERIC_LITERAL_RANGE", "%s is not a valid decimal", text)
	}
	scale := max(n.scale, 0)
	precision := max(n.precision()+scale-n.scale, scale)
	if precision > table.MaxPrecision {
		return nil, fault.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "%s has more than %d digits", text, table.MaxPrecision).
			WithNext("write it as a double, with the suffix D")
	}
	t := table.DecimalOf(precision, scale)
	unscaled, err := fitBig(n.digits, n.scale, t)
	return Literal(table.DecimalValue(unscaled), t), err
}
