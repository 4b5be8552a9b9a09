package parquet

import "github.com/parquet-go/parquet-go/encoding/thrift"

// Meaning is what an annotation says that a field holds.
type Meaning uint8

// The meanings. Other is any that no table type has, such as an interval.
const (
	Unannotated Meaning = iota
	Other
	Null
	String
	Integer
	Decimal
	Date
	Timestamp
	List
	Map
	Variant
	Time
	UUID
)

// Annotation is a field's logical type, whichever way the file spells it.
type Annotation struct {
	Meaning Meaning
	// Bits and Unsigned describe an Integer.
	Bits     int8
	Unsigned bool
	// Precision and Scale describe a Decimal.
	Precision, Scale int32
	// Unit and Local describe a Timestamp or a Time.
	Unit  Unit
	Local bool
}

// Unit is what a timestamp counts.
type Unit uint8

// The units.
const (
	Micros Unit = iota
	Millis
	Nanos
)

type logicalType struct {
	String    *Mark          `thrift:"1,optional"`
	Map       *Mark          `thrift:"2,optional"`
	List      *Mark          `thrift:"3,optional"`
	Enum      *Mark          `thrift:"4,optional"`
	Decimal   *decimalType   `thrift:"5,optional"`
	Date      *Mark          `thrift:"6,optional"`
	Time      *timestampType `thrift:"7,optional"`
	Timestamp *timestampType `thrift:"8,optional"`
	Integer   *integerType   `thrift:"10,optional"`
	Null      *Mark          `thrift:"11,optional"`
	JSON      *Mark          `thrift:"12,optional"`
	BSON      *Mark          `thrift:"13,optional"`
	UUID      *Mark          `thrift:"14,optional"`
	Variant   *variantType   `thrift:"16,optional"`
}

type variantType struct {
	Version int8 `thrift:"1,optional"`
}

type decimalType struct {
	Scale     int32 `thrift:"1,required"`
	Precision int32 `thrift:"2,required"`
}

type timestampType struct {
	UTC  bool     `thrift:"1,required"`
	Unit timeUnit `thrift:"2,required"`
}

type timeUnit struct {
	Millis *Mark `thrift:"1,optional"`
	Micros *Mark `thrift:"2,optional"`
	Nanos  *Mark `thrift:"3,optional"`
}

type integerType struct {
	Bits   int8 `thrift:"1,required"`
	Signed bool `thrift:"2,required"`
}

// convertedTypes is the older spelling of annotations, by its numbers.
var convertedTypes = [...]Annotation{
	{Meaning: String}, {Meaning: Map}, {Meaning: Map}, {Meaning: List}, {Meaning: String}, {Meaning: Decimal}, {Meaning: Date},
	{Meaning: Time, Unit: Millis}, {Meaning: Time}, {Meaning: Timestamp, Unit: Millis}, {Meaning: Timestamp},
	{Meaning: Integer, Bits: 8, Unsigned: true}, {Meaning: Integer, Bits: 16, Unsigned: true},
	{Meaning: Integer, Bits: 32, Unsigned: true}, {Meaning: Integer, Bits: 64, Unsigned: true},
	{Meaning: Integer, Bits: 8}, {Meaning: Integer, Bits: 16}, {Meaning: Integer, Bits: 32}, {Meaning: Integer, Bits: 64},
	{Meaning: String}, {Meaning: Unannotated},
}

func (e *Element) annotation() Annotation {
	switch code := int(e.Converted.V); {
	case e.Logical != nil:
		return e.Logical.annotation()
	case !e.Converted.Valid:
		return Annotation{}
	case code < 0 || code >= len(convertedTypes):
		return Annotation{Meaning: Other}
	case convertedTypes[code].Meaning == Decimal:
		return Annotation{Meaning: Decimal, Precision: e.Precision, Scale: e.Scale.V}
	default:
		return convertedTypes[code]
	}
}

func (l *logicalType) annotation() Annotation {
	switch {
	case l.String != nil, l.Enum != nil, l.JSON != nil:
		return Annotation{Meaning: String}
	case l.BSON != nil:
		return Annotation{}
	case l.UUID != nil:
		return Annotation{Meaning: UUID}
	case l.Time != nil:
		return l.Time.annotation(Time)
	case l.Map != nil:
		return Annotation{Meaning: Map}
	case l.List != nil:
		return Annotation{Meaning: List}
	case l.Variant != nil:
		return Annotation{Meaning: Variant}
	case l.Null != nil:
		return Annotation{Meaning: Null}
	case l.Date != nil:
		return Annotation{Meaning: Date}
	case l.Decimal != nil:
		return Annotation{Meaning: Decimal, Precision: l.Decimal.Precision, Scale: l.Decimal.Scale}
	case l.Integer != nil:
		return Annotation{Meaning: Integer, Bits: l.Integer.Bits, Unsigned: !l.Integer.Signed}
	case l.Timestamp != nil:
		return l.Timestamp.annotation(Timestamp)
	default:
		return Annotation{Meaning: Other}
	}
}

func (t *timestampType) annotation(meaning Meaning) Annotation {
	annotation := Annotation{Meaning: meaning, Local: !t.UTC}
	switch {
	case t.Unit.Millis != nil:
		annotation.Unit = Millis
	case t.Unit.Nanos != nil:
		annotation.Unit = Nanos
	case t.Unit.Micros == nil:
		return Annotation{Meaning: Other}
	}
	return annotation
}

// Annotate gives the element an annotation in both spellings, if it has two.
// Times are in microseconds, and so are timestamps unless they are in nanoseconds.
func (e *Element) Annotate(annotation Annotation) {
	switch annotation.Meaning {
	case String:
		e.Logical = &logicalType{String: &Mark{}}
	case Map:
		e.Logical = &logicalType{Map: &Mark{}}
	case List:
		e.Logical = &logicalType{List: &Mark{}}
	case Date:
		e.Logical = &logicalType{Date: &Mark{}}
	case Integer:
		e.Logical = &logicalType{Integer: &integerType{Bits: annotation.Bits, Signed: !annotation.Unsigned}}
	case Timestamp:
		unit := timeUnit{Micros: &Mark{}}
		if annotation.Unit == Nanos {
			unit = timeUnit{Nanos: &Mark{}}
		}
		e.Logical = &logicalType{Timestamp: &timestampType{UTC: !annotation.Local, Unit: unit}}
	case Time:
		e.Logical = &logicalType{Time: &timestampType{UTC: !annotation.Local, Unit: timeUnit{Micros: &Mark{}}}}
	case UUID:
		e.Logical = &logicalType{UUID: &Mark{}}
	case Variant:
		e.Logical = &logicalType{Variant: &variantType{Version: 1}}
	case Decimal:
		e.Logical = &logicalType{Decimal: &decimalType{Scale: annotation.Scale, Precision: annotation.Precision}}
		e.Scale, e.Precision = thrift.New(annotation.Scale), annotation.Precision
	default:
		return
	}
	older := Annotation{Meaning: annotation.Meaning, Bits: annotation.Bits, Unsigned: annotation.Unsigned}
	if annotation.Unit == Nanos {
		return
	}
	for code, candidate := range convertedTypes {
		if candidate == older {
			e.Converted = thrift.New(int32(code))
			return
		}
	}
}
