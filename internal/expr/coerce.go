package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

var (
	voidType      = table.Of(table.Void)
	booleanType   = table.Of(table.Boolean)
	intType       = table.Of(table.Integer)
	longType      = table.Of(table.Long)
	doubleType    = table.Of(table.Double)
	stringType    = table.Of(table.String)
	binaryType    = table.Of(table.Binary)
	dateType      = table.Of(table.Date)
	timestampType = table.Of(table.Timestamp)
	ntzType       = table.Of(table.TimestampNTZ)
	monthsType    = table.Of(table.YearMonthInterval)
	microsType    = table.Of(table.DayTimeInterval)
	// daysType is Spark's INTERVAL DAY, which added to a date gives a date.
	daysType = table.Type{Kind: table.DayTimeInterval, Scale: 3}
)

func kindOf(e Expr) table.Kind { return e.Type().Kind }

func isDatetime(kind table.Kind) bool { return kind >= table.Date && kind <= table.TimestampNTZ }

func isInterval(kind table.Kind) bool {
	return kind == table.YearMonthInterval || kind == table.DayTimeInterval
}

// CommonType returns the type to which Spark widens values of these types when
// they meet, as in a CASE or a column of VALUES.
func CommonType(types ...table.Type) (table.Type, bool) {
	common := voidType
	for _, next := range types {
		var ok bool
		if common, ok = wider(common, next); !ok {
			return voidType, false
		}
	}
	return common, true
}

func wider(a, b table.Type) (table.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == table.Void || a.Equal(b):
		return b, true
	case a.Kind.Numeric() && b.Kind.Numeric():
		return widerNumber(a, b), true
	case b.Kind == table.String && a.Kind.Integral():
		return longType, true
	case b.Kind == table.String && a.Kind.Numeric():
		return doubleType, true
	case b.Kind == table.String:
		return a, true
	case a.Kind == table.String:
		return b, b.Kind == table.Binary || isDatetime(b.Kind)
	case a.Kind == table.Date:
		return b, isDatetime(b.Kind)
	case a.Kind == table.Timestamp:
		return a, b.Kind == table.TimestampNTZ
	case a.Kind != b.Kind:
		return voidType, false
	case isInterval(a.Kind):
		return table.Type{Kind: a.Kind, Precision: min(a.Precision, b.Precision), Scale: min(a.Scale, b.Scale)}, true
	default:
		return widerFields(a, b)
	}
}

// widerNumber takes two different types in order of kind.
func widerNumber(a, b table.Type) table.Type {
	switch {
	case b.Kind.Integral():
		return b
	case a.Kind.Floating() || b.Kind.Floating():
		return doubleType
	}
	a = asDecimal(a)
	scale, whole := max(a.Scale, b.Scale), max(a.Precision-a.Scale, b.Precision-b.Scale)
	// Past the most digits, the fraction gives way to the whole part.
	scale = min(scale, table.MaxPrecision-whole)
	return table.DecimalOf(whole+scale, scale)
}

func widerFields(a, b table.Type) (table.Type, bool) {
	if len(a.Fields) != len(b.Fields) {
		return voidType, false
	}
	fields := make(table.Schema, len(a.Fields))
	for i, field := range a.Fields {
		common, ok := wider(field.Type, b.Fields[i].Type)
		if !ok || !strings.EqualFold(field.Name, b.Fields[i].Name) {
			return voidType, false
		}
		fields[i] = table.Field{Name: field.Name, Type: common, Nullable: field.Nullable || b.Fields[i].Nullable}
	}
	return table.Type{Kind: a.Kind, Fields: fields}, true
}

// asDecimal returns the decimal type that holds any value of an exact type.
func asDecimal(t table.Type) table.Type {
	if t.Kind == table.Decimal {
		return t
	}
	return table.DecimalOf([...]int32{3, 5, 10, 20}[t.Kind-table.Byte], 0)
}

// besideDecimal returns the decimal type that an exact number has when an operator
// pairs it with a decimal. A written integer then has just its own digits.
func besideDecimal(number Expr) table.Type {
	if written, ok := number.(*literal); ok && !written.folded && kindOf(number).Integral() && kindOf(number) != table.Byte {
		digits := strings.TrimPrefix(strconv.FormatInt(written.value.Int(), 10), "-")
		return table.DecimalOf(int32(len(digits)), 0)
	}
	return asDecimal(number.Type())
}

// unify casts the arguments to their common type, or names the mismatch.
func (s site) unify(subclass string, args ...Expr) ([]Expr, table.Type, error) {
	types := make([]table.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	common, ok := CommonType(types...)
	if !ok {
		return nil, common, s.mismatch(subclass, "values of one type", args...)
	}
	unified, err := s.castAll(common, args...)
	return unified, common, err
}

func (s site) castAll(to table.Type, args ...Expr) ([]Expr, error) {
	converted := make([]Expr, len(args))
	for i, arg := range args {
		var err error
		if converted[i], err = Cast(s.Env, s.pos, arg, to); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// expect casts each argument to its parameter's type, where Spark does so
// unasked. The last parameter serves any further arguments.
func (s site) expect(args []Expr, parameters ...table.Type) ([]Expr, error) {
	args = slices.Clone(args)
	for i, arg := range args {
		to := parameters[min(i, len(parameters)-1)]
		if from := arg.Type(); !storable(from, to) && (from.Kind != table.String || to.Kind.Nested()) {
			return nil, s.unexpected(to.String(), arg)
		}
		var err error
		if args[i], err = Cast(s.Env, s.pos, arg, to); err != nil {
			return nil, err
		}
	}
	return args, nil
}

// numeric returns a number as it is, and a string or NULL as a double.
func (s site) numeric(arg Expr) (Expr, error) {
	switch kind := kindOf(arg); {
	case kind.Numeric():
		return arg, nil
	case kind == table.String || kind == table.Void:
		return Cast(s.Env, s.pos, arg, doubleType)
	default:
		return nil, s.unexpected("a number", arg)
	}
}

// storable reports whether Spark's ANSI policy lets one type be stored as another.
func storable(from, to table.Type) bool {
	switch {
	case from.Kind == table.Void:
		return true
	case from.Kind == to.Kind:
		return slices.EqualFunc(from.Fields, to.Fields, func(a, b table.Field) bool { return storable(a.Type, b.Type) })
	case to.Kind == table.String:
		return !from.Kind.Nested()
	default:
		return from.Kind.Numeric() && to.Kind.Numeric() || isDatetime(from.Kind) && isDatetime(to.Kind)
	}
}
