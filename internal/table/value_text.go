package table

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// MicrosPerDay is the length of a day in timestamps and intervals.
const MicrosPerDay = 86_400_000_000

// Text spells a value as Spark's CAST to STRING does, with timestamps in zone.
// NULL is "null", as it is inside nested values.
func (v Value) Text(valueType Type, zone *time.Location) string {
	if v.IsNull() {
		return "null"
	}
	switch valueType.Kind {
	case Boolean:
		return strconv.FormatBool(v.Bool())
	case Float:
		return floatText(v.Float(), 32)
	case Double:
		return floatText(v.Float(), 64)
	case Decimal:
		return decimalText(v.Decimal().BigInt(), int(valueType.Scale))
	case String, Binary:
		return v.Str()
	case Date:
		return dateText(time.Unix(v.Int()*86_400, 0).UTC())
	case Timestamp:
		return timestampText(time.UnixMicro(v.Int()).In(zone))
	case TimestampNTZ:
		return timestampText(time.UnixMicro(v.Int()).UTC())
	case YearMonthInterval, DayTimeInterval:
		return v.IntervalText(valueType)
	case Struct, Array, Map, Variant:
		return v.nestedText(valueType, zone)
	default:
		return strconv.FormatInt(v.Int(), 10)
	}
}

func (v Value) nestedText(valueType Type, zone *time.Location) string {
	fields, parts := valueType.Fields, make([]string, len(v.items))
	for i, item := range v.items {
		switch valueType.Kind {
		case Array:
			parts[i] = item.Text(fields[0].Type, zone)
		case Map:
			parts[i] = item.items[0].Text(fields[0].Type, zone) + " -> " + item.items[1].Text(fields[1].Type, zone)
		default:
			parts[i] = item.Text(fields[i].Type, zone)
		}
	}
	if valueType.Kind == Array {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func signAndSize(n int64) (string, uint64) {
	if n < 0 {
		return "-", -uint64(n)
	}
	return "", uint64(n)
}

// floatText follows Java: plain from 0.001 up to 10 million, else 1.0E7.
func floatText(f float64, bits int) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size == 0 || (size >= 1e-3 && size < 1e7):
		return withFraction(strconv.FormatFloat(f, 'f', -1, bits))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, bits), "e")
	if !strings.Contains(digits, ".") {
		// Java prints at least two digits, and picks the closest two.
		digits, exponent, _ = strings.Cut(strconv.FormatFloat(f, 'e', 1, bits), "e")
	}
	return digits + "E" + strings.TrimPrefix(exponent[:1], "+") + strings.TrimLeft(exponent[1:], "0")
}

func withFraction(digits string) string {
	if strings.Contains(digits, ".") {
		return digits
	}
	return digits + ".0"
}

func decimalText(unscaled *big.Int, scale int) string {
	digits, negative := strings.CutPrefix(unscaled.String(), "-")
	if scale > 0 {
		digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
		digits = digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}

func dateText(day time.Time) string {
	if day.Year() > 9999 {
		return "+" + day.Format(time.DateOnly)
	}
	return day.Format(time.DateOnly)
}

func timestampText(instant time.Time) string {
	return dateText(instant) + instant.Format(" 15:04:05.999999")
}
