package stats

import (
	"iter"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/delta/scalar"
	"github.com/lakesql/lakesql/internal/table"
)

// keyTree is the keys of some JSON objects, merged.
type keyTree map[string]keyTree

func (t keyTree) merge(object gjson.Result) {
	if !object.IsObject() {
		return
	}
	for key, value := range object.ForEach {
		if t[key.Str] == nil {
			t[key.Str] = keyTree{}
		}
		t[key.Str].merge(value)
	}
}

// StructType returns the type of a checkpoint's stats_parsed: it has those of a
// table's fields that any of the files' statistics mention, by physical name.
func StructType(columns table.Schema, texts iter.Seq[string]) table.Type {
	mentioned := keyTree{}
	for text := range texts {
		mentioned.merge(gjson.Parse(text))
	}
	bound := func(leaf table.Type) (table.Type, bool) { return leaf, bounded(leaf.Kind) }
	count := func(table.Type) (table.Type, bool) { return table.Of(table.Long), true }
	fields := table.Schema{table.Column("numRecords", table.Of(table.Long))}
	for _, section := range []struct {
		name   string
		typeOf func(table.Type) (table.Type, bool)
	}{{"minValues", bound}, {"maxValues", bound}, {"nullCount", count}} {
		if inner := mentioned[section.name].fields(columns, section.typeOf); inner != nil {
			fields = append(fields, table.Column(section.name, table.StructOf(inner...)))
		}
	}
	if mentioned["tightBounds"] != nil {
		fields = append(fields, table.Column("tightBounds", table.Of(table.Boolean)))
	}
	return table.StructOf(fields...)
}

func (t keyTree) fields(columns table.Schema, typeOf func(leaf table.Type) (table.Type, bool)) table.Schema {
	var fields table.Schema
	for _, column := range columns {
		name := column.NameInFiles()
		fieldType, kept := typeOf(column.Type)
		if column.Type.Kind == table.Struct {
			inner := t[name].fields(column.Type.Fields, typeOf)
			fieldType, kept = table.StructOf(inner...), inner != nil
		}
		if kept && t[name] != nil {
			fields = append(fields, table.Column(name, fieldType))
		}
	}
	return fields
}

// StructValue returns a file's statistics as a value of a StructType. Bounds are
// kept as written, not widened, and what does not fit its type is NULL.
func StructValue(structType table.Type, text string) table.Value {
	if !gjson.Valid(text) {
		return table.Null
	}
	return typed(gjson.Parse(text), structType)
}

func typed(value gjson.Result, valueType table.Type) table.Value {
	text := textOf(value)
	switch kind := valueType.Kind; {
	case value.Type == gjson.Null:
	case kind == table.Struct && value.IsObject():
		members, items := value.Map(), make([]table.Value, len(valueType.Fields))
		for i, field := range valueType.Fields {
			items[i] = typed(members[field.Name], field.Type)
		}
		return table.NestedValue(items...)
	case kind == table.Boolean && value.IsBool():
		return table.BoolValue(value.Bool())
	case kind == table.String && value.Type == gjson.String:
		return table.StringValue(text)
	case kind == table.Decimal:
		if exact, ok := scalar.Unscaled(text, valueType.Scale); ok && exact.IsInt() && scalar.Fits(exact.Num(), valueType.Precision) {
			return table.DecimalValue(decimal128.FromBigInt(exact.Num()))
		}
	case kind.Floating():
		if number, ok := scalar.Float(text, kind); ok {
			return table.FloatValue(number)
		}
	case kind == table.Timestamp, kind == table.TimestampNTZ:
		return intOrNull(scalar.Timestamp(text))
	case kind == table.Date:
		return intOrNull(scalar.Date(text))
	case kind.Integral():
		return intOrNull(scalar.Integer(text, kind))
	}
	return table.Null
}

func intOrNull(number int64, ok bool) table.Value {
	if !ok {
		return table.Null
	}
	return table.IntValue(number)
}
