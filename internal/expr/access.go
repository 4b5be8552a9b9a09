package expr

import (
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Field returns operand.name: a struct's field, that field of each struct in
// an array, or a map's value.
func Field(env Env, pos fault.Position, operand Expr, name string) (Expr, error) {
	s, t := siteOf(env, pos, "field"), operand.Type()
	if t.Kind == table.Map {
		return Index(env, pos, operand, Literal(table.StringValue(name), stringType))
	}
	ofElements := t.Kind == table.Array
	if ofElements {
		t = t.Fields[0].Type
	}
	if t.Kind != table.Struct {
		return nil, errNoParts(operand, pos)
	}
	index := t.Fields.Index(name)
	if index < 0 {
		return nil, fault.New("FIELD_NOT_FOUND", "there is no field %s", table.QuoteName(name)).At(pos).
			WithNext("the fields are %s", strings.Join(t.Fields.Names(), ", ")).Suggest(name, t.Fields.Names())
	}
	if t.Fields[index+1:].Index(name) >= 0 {
		return nil, fault.New("AMBIGUOUS_REFERENCE_TO_FIELDS", "%s names more than one field", table.QuoteName(name)).At(pos)
	}
	node := s.node(t.Fields[index].Type, structField, operand)
	if ofElements {
		node = s.named("field of elements").node(table.ArrayOf(node.result), unary(values, values, func(v table.Value) (table.Value, error) {
			return mapParts(v, table.Array, func(_ int, element table.Value) (table.Value, error) { return element.Items()[index], nil })
		}), operand)
	}
	node.field = index
	return fold(node), nil
}

func errNoParts(operand Expr, pos fault.Position) error {
	return fault.New("INVALID_EXTRACT_BASE_FIELD_TYPE", "a value of type %s has no such part", operand.Type()).At(pos).
		WithNext("use .field on a struct, and [index] on an array or a map")
}

// structField shares the field's memory, and makes it NULL where the struct is.
func structField(f frame) (arrow.Array, error) {
	parent := array.NewStructData(f.args[0].array.Data())
	child := parent.Field(f.field)
	if parent.NullN() == 0 || f.result.Kind == table.Void {
		return child, nil
	}
	data, valid := child.Data(), f.args[0].valid(f.rows).and(vector{array: child}.valid(f.rows))
	bitmap := newMask(data.Offset() + f.rows)
	bitutil.CopyBitmap(valid, 0, f.rows, bitmap, data.Offset())
	buffers := slices.Clone(data.Buffers())
	buffers[0] = memory.NewBufferBytes(bitmap)
	nulls := f.rows - bitutil.CountSetBits(valid, 0, f.rows)
	return array.MakeFromData(array.NewData(data.DataType(), f.rows, buffers, data.Children(), nulls, data.Offset())), nil
}

// Index returns operand[index]: an array's element counted from 0, a map's
// value, or a struct's field.
func Index(env Env, pos fault.Position, operand, index Expr) (Expr, error) {
	s, t := siteOf(env, pos, "[]"), operand.Type()
	name, known := AsLiteral(index)
	isName := known && kindOf(index) == table.String
	switch {
	case t.Kind == table.Map:
		key, ok := CommonType(t.Fields[0].Type, index.Type())
		if !ok || index.Type().Kind.Numeric() && t.Fields[0].Type.Kind == table.String {
			key = t.Fields[0].Type
		}
		return typed(t.Fields[1].Type, binary(values, values, values, mapValue), table.MapOf(key, t.Fields[1].Type), key)(s, []Expr{operand, index})
	case isName && (t.Kind == table.Struct || t.Kind == table.Array && t.Fields[0].Type.Kind == table.Struct):
		return Field(env, pos, operand, name.Str())
	case t.Kind != table.Array:
		return nil, errNoParts(operand, pos)
	case !kindOf(index).Integral() && kindOf(index) != table.Void:
		return nil, s.unexpected("an integer", index)
	default:
		return typed(t.Fields[0].Type, binary(values, ints, values, arrayElement), t, longType)(s, []Expr{operand, index})
	}
}

func mapValue(entries, key table.Value) (table.Value, error) {
	for _, entry := range entries.Items() {
		if entry.Items()[0].Equal(key) {
			return entry.Items()[1], nil
		}
	}
	return table.Null, nil
}

func arrayElement(elements table.Value, index int64) (table.Value, error) {
	if size := len(elements.Items()); index < 0 || index >= int64(size) {
		return table.Null, fault.New("INVALID_ARRAY_INDEX", "index %d is outside an array of size %d", index, size).
			WithNext("indices count from 0; test size(array) first")
	}
	return elements.Items()[index], nil
}
