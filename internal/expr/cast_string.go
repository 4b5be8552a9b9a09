package expr

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (c caster) fromString(to table.Type) *conversion {
	switch kind := to.Kind; {
	case kind == table.Binary:
		return convert(texts, texts, total(same[string]))
	case kind == table.Boolean:
		return parsing(c, to, bools, parseBoolean)
	case kind.Integral():
		return parsing(c, to, ints, func(text string) (int64, bool) {
			n, err := strconv.ParseInt(text, 10, bitWidth(kind))
			return n, err == nil
		})
	case kind.Floating():
		return parsing(c, to, floats, func(text string) (float64, bool) { return parseFloat(text, floatBits(kind)) })
	case kind == table.Decimal:
		return convert(texts, decimals, func(text string) (decimal128.Num, error) {
			n, ok := parseNumeral(trimSpace(text))
			if !ok {
				return decimal128.Num{}, c.errInvalid(text, to)
			}
			if whole := n.precision() - n.scale; whole > table.MaxPrecision {
				return decimal128.Num{}, fault.New("NUMERIC_OUT_OF_SUPPORTED_RANGE", "a number with %d digits fits no decimal", whole).
					WithNext("cast it to double")
			}
			return fitBig(n.digits, n.scale, to)
		})
	case kind == table.Date:
		return parsing(c, to, ints, parseDate)
	case isDatetime(kind):
		return parsing(c, to, ints, func(text string) (int64, bool) { return ParseTimestamp(c.Env, text, kind) })
	case isInterval(kind):
		return convert(texts, ints, func(text string) (int64, error) {
			text = strings.ToLower(trimSpace(text))
			if quoted, ok := strings.CutPrefix(text, "interval '"); ok {
				text = strings.TrimSuffix(quoted, "'"+strings.TrimPrefix(to.IntervalName(), "interval"))
			}
			return parseIntervalFields(text, to)
		})
	default:
		return nil
	}
}

func parsing[R any](c caster, to table.Type, out codec[R], parse func(string) (R, bool)) *conversion {
	return convert(texts, out, func(text string) (R, error) {
		parsed, ok := parse(trimSpace(text))
		if !ok {
			return parsed, c.errInvalid(text, to)
		}
		return parsed, nil
	})
}

func parseBoolean(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "t", "true", "y", "yes", "1":
		return true, true
	case "f", "false", "n", "no", "0":
		return false, true
	default:
		return false, false
	}
}

// parseFloat follows Java, which allows a type suffix and overflows to infinity.
func parseFloat(text string, bits int) (float64, bool) {
	if text == "+NaN" || text == "-NaN" {
		return math.NaN(), true
	}
	if last := len(text) - 1; last > 0 && strings.ContainsRune("dDfF", rune(text[last])) && text[last-1] <= '9' {
		text = text[:last]
	}
	f, err := strconv.ParseFloat(text, bits)
	return f, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(text, "_")
}
