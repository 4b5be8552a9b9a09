package expr

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// ParseInterval returns the constant that an INTERVAL literal spells.
func ParseInterval(l *ast.Interval) (Expr, error) {
	text := strings.ToLower(trimSpace(l.Text))
	if l.From == "" {
		parsed, err := parseIntervalTerms(text)
		return parsed, fault.Locate(err, l.Pos)
	}
	from, _, okFrom := intervalUnit(l.From)
	to, _, okTo := intervalUnit(cmp.Or(l.To, l.From))
	if !okFrom || !okTo || from.Kind != to.Kind || from.Precision > to.Precision {
		return nil, fault.New("INVALID_INTERVAL_FORMAT", "an interval cannot run from %s to %s", l.From, l.To).At(l.Pos)
	}
	from.Scale = to.Scale
	amount, err := parseIntervalFields(text, from)
	if err != nil {
		return nil, fault.Locate(err, l.Pos)
	}
	return Literal(table.IntValue(amount), from), nil
}

func errInterval(text string) *fault.Error {
	return fault.New("INVALID_INTERVAL_FORMAT", "%s is not a valid interval", ast.QuoteString(text)).
		WithNext("write it like INTERVAL 1 DAY 2 HOURS or INTERVAL '1 02:30' DAY TO MINUTE")
}

// intervalUnit returns the type and size of one of a unit.
func intervalUnit(name string) (table.Type, int64, bool) {
	seconds := table.Type{Kind: table.DayTimeInterval, Precision: 3}
	switch name {
	case "week":
		return daysType, 7 * table.MicrosPerDay, true
	case "millisecond":
		return seconds, 1000, true
	case "microsecond":
		return seconds, 1, true
	}
	for _, t := range []table.Type{monthsType, microsType} {
		fields := t.IntervalFields()
		if at := slices.IndexFunc(fields, func(f table.IntervalField) bool { return f.Name == name }); at >= 0 {
			return table.Type{Kind: t.Kind, Precision: int32(at), Scale: int32(len(fields) - 1 - at)}, fields[at].Size, true
		}
	}
	return voidType, 0, false
}

// parseIntervalTerms reads text like "1 day -2.5 seconds".
func parseIntervalTerms(text string) (Expr, error) {
	words := strings.Fields(strings.NewReplacer("- ", "-", "+ ", "+").Replace(strings.TrimPrefix(text, "interval ")))
	if len(words) == 0 || len(words)%2 != 0 {
		return nil, errInterval(text)
	}
	result, sum := voidType, new(big.Int)
	for term := range slices.Chunk(words, 2) {
		unit, size, okUnit := intervalUnit(strings.TrimSuffix(term[1], "s"))
		n, ok := parseNumeral(term[0])
		if !ok || !okUnit || strings.Contains(term[0], "e") || n.scale > 0 && size != microsPerSecond {
			return nil, errInterval(text)
		}
		if result, ok = wider(result, unit); !ok {
			return nil, errInterval(text).WithNext("years and months do not mix with smaller units: add two intervals in turn")
		}
		sum.Add(sum, n.digits.Quo(n.digits.Mul(n.digits, big.NewInt(size)), bigPower(n.scale)))
	}
	amount, err := fitInterval(sum, result.Kind)
	return Literal(table.IntValue(amount), result), err
}

// parseIntervalFields reads text like "1 02:30" as the fields of a type.
func parseIntervalFields(text string, t table.Type) (int64, error) {
	s := scanner{rest: text}
	sign, sum, fields := s.sign(), new(big.Int), t.IntervalFields()
	for i, field := range fields {
		if i > 0 && !s.take(field.Separator()) {
			s.failed = true
		}
		n := s.number(1, longDigits)
		s.failed = s.failed || i > 0 && n >= fields[i-1].Size/field.Size
		sum.Add(sum, new(big.Int).Mul(big.NewInt(n), big.NewInt(field.Size)))
		if field.Name == "second" && s.take(".") {
			sum.Add(sum, big.NewInt(s.fraction()))
		}
	}
	if s.failed || s.rest != "" {
		return 0, errInterval(text)
	}
	return fitInterval(sum.Mul(sum, big.NewInt(sign)), t.Kind)
}

func fitInterval(amount *big.Int, kind table.Kind) (int64, error) {
	if least, greatest := intRange(kind); !amount.IsInt64() || amount.Int64() < least || amount.Int64() > greatest {
		return 0, errOverflow(kind)
	}
	return amount.Int64(), nil
}

// lastUnit returns the size of an interval type's smallest unit.
func lastUnit(t table.Type) int64 {
	fields := t.IntervalFields()
	return fields[len(fields)-1].Size
}
