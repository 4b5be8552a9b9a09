package spelling

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/table"
)

// numeral is a number without its separators.
type numeral struct {
	negative        bool
	whole, fraction string
	exponent        int
	scientific      bool
	// spaced says that plain spaces part its digits, as they do a telephone number's.
	spaced bool
}

func allDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return true
}

// readNumeral reads a number whose decimal separator is mark.
func readNumeral(text string, mark byte) (n numeral, ok bool) {
	if text, n.negative = strings.CutPrefix(text, "-"); !n.negative {
		if text, n.negative = strings.CutPrefix(text, "−"); !n.negative {
			text = strings.TrimPrefix(text, "+")
		}
	}
	if allDigits(text) {
		n.whole = text
		return n, text != ""
	}
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(text[at+1:], 10, 12)
		if err != nil {
			return n, false
		}
		text, n.exponent, n.scientific = text[:at], int(exponent), true
	}
	if n.whole = text; strings.IndexByte(text, mark) >= 0 {
		at := strings.IndexByte(text, mark)
		n.whole, n.fraction = text[:at], text[at+1:]
	}
	if !allDigits(n.whole) {
		n.spaced = strings.Contains(n.whole, " ")
		if n.whole, ok = ungroup(n.whole); !ok || n.scientific {
			return n, false
		}
	}
	return n, allDigits(n.fraction) && len(n.whole)+len(n.fraction) > 0
}

// ungroup takes the separators out of thousands, or out of Indian lakhs and crores.
func ungroup(whole string) (string, bool) {
	rest := strings.TrimLeft(whole, "0123456789")
	if lead := len(whole) - len(rest); lead < 1 || lead > 3 || whole[0] == '0' {
		return "", false
	}
	for _, separator := range []string{",", ".", " ", "\u00a0", "\u202f", "'", "’"} {
		if !strings.HasPrefix(rest, separator) {
			continue
		}
		groups := strings.Split(whole, separator)
		middle := 3
		if separator == "," && len(groups[0]) < 3 && len(groups[1]) == 2 {
			middle = 2
		}
		for _, group := range groups[1 : len(groups)-1] {
			if len(group) != middle {
				return "", false
			}
		}
		digits := strings.Join(groups, "")
		return digits, len(groups[len(groups)-1]) == 3 && allDigits(digits)
	}
	return "", false
}

func (n numeral) zeroPadded() bool { return len(n.whole) > 1 && n.whole[0] == '0' }

func (n numeral) signed(digits string) string {
	if n.negative {
		return "-" + digits
	}
	return digits
}

// unscaled returns the digits of the number times 10^scale, or false if that is not whole.
func (n numeral) unscaled(scale int) (string, bool) {
	digits := strings.TrimLeft(n.whole+n.fraction, "0")
	switch shift := scale + n.exponent - len(n.fraction); {
	case digits == "":
		return "0", true
	case shift >= 0:
		return digits + strings.Repeat("0", shift), true
	case len(digits)-len(strings.TrimRight(digits, "0")) < -shift:
		return "", false
	default:
		return digits[:len(digits)+shift], true
	}
}

func nonFinite(text string) (float64, bool) {
	if len(text) < len("inf") || len(text) > len("+infinity") || text[len(text)-1] <= '9' {
		return 0, false
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && (math.IsNaN(f) || math.IsInf(f, 0))
}

const settleMark = "give the option decimalSeparator = '.' or ','"

func (c Convention) numeral(text string) (numeral, error) {
	if c.markDispute != "" {
		return numeral{}, ambiguous(c.markDispute, "write the column's numbers in one way")
	}
	if c.Mark != 0 {
		if n, ok := readNumeral(text, c.Mark); ok {
			return n, nil
		}
		return numeral{}, malformed("is not a number with the decimal separator '"+string(c.Mark)+"'", nullAdvice)
	}
	point, isPoint := readNumeral(text, '.')
	comma, isComma := readNumeral(text, ',')
	switch {
	case isPoint && isComma && point != comma:
		return point, ambiguous("may have a decimal separator or a thousands separator, and nothing else in the file tells which", settleMark)
	case isPoint:
		return point, nil
	case isComma:
		return comma, nil
	default:
		return point, malformed("is not a number", nullAdvice)
	}
}

func (c Convention) number(text string, to table.Type) (table.Value, error) {
	if f, ok := nonFinite(text); ok && to.Kind.Floating() {
		return table.FloatValue(f), nil
	}
	n, err := c.numeral(text)
	switch {
	case err != nil:
		return table.Null, err
	case n.zeroPadded() && !c.DropZeros:
		return table.Null, ambiguous("has leading zeros, which a number would lose",
			"load it into a STRING column, or give the option dropLeadingZeros = true")
	case n.exponent > len(n.fraction) && !to.Kind.Floating():
		return table.Null, malformed("is rounded, as spreadsheets show long numbers", "save the file again with all of its digits")
	}
	return n.value(to)
}

// Number reads a number that is spelled as in JSON.
func Number(text string, to table.Type) (table.Value, error) {
	n, ok := readNumeral(text, '.')
	if !ok {
		return table.Null, outOfRange(to)
	}
	return n.value(to)
}

func outOfRange(to table.Type) error {
	return malformed("is out of the range of "+to.String(), "correct the value, or widen the column's type")
}

var bitWidths = [...]int{table.Byte: 8, table.Short: 16, table.Integer: 32, table.Long: 64, table.Float: 32, table.Double: 64}

func (n numeral) value(to table.Type) (table.Value, error) {
	if to.Kind.Floating() {
		f, err := strconv.ParseFloat(n.signed(n.whole+"."+n.fraction+"e"+strconv.Itoa(n.exponent)), bitWidths[to.Kind])
		if err != nil {
			return table.Null, outOfRange(to)
		}
		return table.FloatValue(f), nil
	}
	digits, exact := n.unscaled(int(to.Scale))
	if !exact {
		return table.Null, malformed("has more decimal places than "+to.String()+" keeps",
			"to round it, use INSERT … SELECT; if it has a thousands separator, "+settleMark)
	}
	if to.Kind.Integral() {
		whole, err := strconv.ParseInt(n.signed(digits), 10, bitWidths[to.Kind])
		if err != nil {
			return table.Null, outOfRange(to)
		}
		return table.IntValue(whole), nil
	}
	if len(digits) > int(to.Precision) {
		return table.Null, outOfRange(to)
	}
	if small, err := strconv.ParseInt(n.signed(digits), 10, 64); err == nil {
		return table.DecimalValue(decimal128.FromI64(small)), nil
	}
	large, _ := new(big.Int).SetString(n.signed(digits), 10)
	return table.DecimalValue(decimal128.FromBigInt(large)), nil
}
