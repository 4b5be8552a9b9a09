package table

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a type without its parameters.
type Kind uint8

// The kinds of type, with what a Value or an Arrow array of each holds.
const (
	Void Kind = iota // only NULL
	Boolean
	Byte
	Short
	Integer
	Long
	Float
	Double
	Decimal // the unscaled number
	String
	Binary
	Date              // days since 1970-01-01, proleptic Gregorian
	Timestamp         // microseconds since the epoch
	TimestampNTZ      // microseconds since the epoch, of a wall clock read as UTC
	YearMonthInterval // months
	DayTimeInterval   // microseconds
	Struct
	Array
	Map
	Variant // a struct of two binaries, value and metadata
)

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

var kindNames = [...]string{
	Void: "void", Boolean: "boolean", Byte: "tinyint", Short: "smallint", Integer: "int", Long: "bigint",
	Float: "float", Double: "double", Decimal: "decimal", String: "string", Binary: "binary", Date: "date",
	Timestamp: "timestamp", TimestampNTZ: "timestamp_ntz", YearMonthInterval: "interval year to month",
	DayTimeInterval: "interval day to second", Struct: "struct", Array: "array", Map: "map", Variant: "variant",
}

func (k Kind) String() string { return kindNames[k] }

// Integral reports whether k is one of the four integer kinds.
func (k Kind) Integral() bool { return k >= Byte && k <= Long }

// Floating reports whether k is Float or Double.
func (k Kind) Floating() bool { return k == Float || k == Double }

// Numeric reports whether k is an integer, floating-point or decimal kind.
func (k Kind) Numeric() bool { return k >= Byte && k <= Decimal }

// Nested reports whether values of k hold other values.
func (k Kind) Nested() bool { return k >= Struct }

// Type is a column's type. Types are values and are never changed in place.
type Type struct {
	Kind Kind
	// Precision and Scale are a decimal's digits, or an interval's units: see IntervalFields.
	Precision, Scale int32
	// Fields are a struct's fields, an array's element, a map's key and value,
	// or a variant's two binaries.
	Fields Schema
}

// Of returns the type of a kind that has no parameters.
func Of(kind Kind) Type {
	if kind == Variant {
		binary := Type{Kind: Binary}
		return Type{Kind: Variant, Fields: Schema{{Name: "value", Type: binary}, {Name: "metadata", Type: binary}}}
	}
	return Type{Kind: kind}
}

// DecimalOf returns a decimal type.
func DecimalOf(precision, scale int32) Type {
	return Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// StructOf returns a struct type.
func StructOf(fields ...Field) Type { return Type{Kind: Struct, Fields: fields} }

// ArrayOf returns an array type whose elements may be NULL.
func ArrayOf(element Type) Type {
	return Type{Kind: Array, Fields: Schema{Column("element", element)}}
}

// MapOf returns a map type whose values may be NULL.
func MapOf(key, value Type) Type {
	return Type{Kind: Map, Fields: Schema{{Name: "key", Type: key}, Column("value", value)}}
}

// Equal compares types and nested field names, but not nullability or how
// fields are stored. Equal types have the same Arrow type.
func (t Type) Equal(other Type) bool {
	return t.Kind == other.Kind && t.Precision == other.Precision && t.Scale == other.Scale &&
		slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// Contains reports whether t, or any type nested in it, is of the kind.
func (t Type) Contains(kind Kind) bool {
	return t.Kind == kind || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Contains(kind) })
}

// String spells the type as Spark's DESCRIBE does.
func (t Type) String() string {
	switch t.Kind {
	case Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case YearMonthInterval, DayTimeInterval:
		return t.IntervalName()
	case Struct, Array, Map:
		parts := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			parts[i] = field.Type.String()
			if t.Kind == Struct {
				parts[i] = field.Name + ":" + parts[i]
			}
		}
		return t.Kind.String() + "<" + strings.Join(parts, ",") + ">"
	default:
		return t.Kind.String()
	}
}
