package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
)

// shape is the representation that a Value uses.
type shape uint8

const (
	nullShape shape = iota
	intShape
	floatShape
	decimalShape
	bytesShape
	nestedShape
)

// Value is one cell: a literal, a partition value or a bound. It is read
// together with a Type kept elsewhere. The zero Value is NULL.
type Value struct {
	shape shape
	low   uint64
	high  int64
	bytes string
	items []Value
}

// Null is the NULL of every type.
var Null Value

// BoolValue returns a Boolean.
func BoolValue(b bool) Value {
	if b {
		return IntValue(1)
	}
	return IntValue(0)
}

// IntValue returns an integer, date, timestamp or interval.
func IntValue(n int64) Value { return Value{shape: intShape, high: n} }

// FloatValue returns a Float or Double.
func FloatValue(f float64) Value { return Value{shape: floatShape, low: math.Float64bits(f)} }

// DecimalValue returns a Decimal, unscaled at its type's scale.
func DecimalValue(n decimal128.Num) Value {
	return Value{shape: decimalShape, low: n.LowBits(), high: n.HighBits()}
}

// StringValue returns a String or Binary.
func StringValue(s string) Value { return Value{shape: bytesShape, bytes: s} }

// NestedValue returns a struct or variant of these fields, an array of these
// elements, or a map of these entries, each itself a nested key and value.
func NestedValue(items ...Value) Value { return Value{shape: nestedShape, items: items} }

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.shape == nullShape }

// Bool reads what BoolValue stored.
func (v Value) Bool() bool { return v.high != 0 }

// Int reads what IntValue stored.
func (v Value) Int() int64 { return v.high }

// Float reads what FloatValue stored.
func (v Value) Float() float64 { return math.Float64frombits(v.low) }

// Decimal reads what DecimalValue stored.
func (v Value) Decimal() decimal128.Num { return decimal128.New(v.high, v.low) }

// Str reads what StringValue stored.
func (v Value) Str() string { return v.bytes }

// Items reads what NestedValue stored.
func (v Value) Items() []Value { return v.items }

// Equal reports whether two values of one type compare equal; NULL equals NULL.
func (v Value) Equal(other Value) bool { return Compare(v, other) == 0 }

// Compare orders two values of one type as Spark does: NULL first, strings by
// their bytes, NaN above every number, and -0 equal to 0.
func Compare(a, b Value) int {
	if a.shape != b.shape {
		return cmp.Compare(a.shape, b.shape)
	}
	switch a.shape {
	case floatShape:
		return CompareFloats(a.Float(), b.Float())
	case bytesShape:
		return cmp.Compare(a.bytes, b.bytes)
	case nestedShape:
		return slices.CompareFunc(a.items, b.items, Compare)
	default:
		return cmp.Or(cmp.Compare(a.high, b.high), cmp.Compare(a.low, b.low))
	}
}

// CompareFloats orders floats with NaN highest and equal to itself.
func CompareFloats(a, b float64) int {
	// cmp.Compare puts NaN lowest, so compare the negations the other way round.
	return cmp.Compare(-b, -a)
}
