package datafile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet/variant"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// A shredded variant keeps parts of its values in ordinary typed columns. Each
// level is a group of these two fields, either of which may be absent.
const residualField, typedField = "value", "typed_value"

var errShredding = errors.New("a shredded variant is malformed")

// bindShredded binds all that a variant's group stores, as a struct.
func (b binder) bindShredded(bound *binding) error {
	fields, err := storedFields(bound.node.Children)
	if err == nil {
		stored := table.Column(bound.field.Name, table.StructOf(fields...))
		bound.shredded, err = b.bindField(stored, bound.path[:len(bound.path)-1], bound.node, true)
	}
	if err == nil {
		err = checkShredding(bound.shredded, "metadata")
	}
	if err != nil {
		return fault.New(classUnsupported, "the variant %s is shredded in a way that is not supported", bound.path).WithCause(err).
			WithNext("leave the column out, or rewrite the table in Spark with delta.enableVariantShredding off")
	}
	return nil
}

// checkShredding refuses a level that could not be put together without loss.
func checkShredding(level *binding, binaries ...string) error {
	if level.field.Type.Kind != table.Struct {
		return fmt.Errorf("%s is not a group", level.path)
	}
	for _, part := range level.children {
		switch name, kind := part.field.Name, part.field.Type.Kind; {
		case kind == table.Binary && (name == residualField || slices.Contains(binaries, name)):
		case name == typedField && (kind == table.Struct || kind == table.Array):
			for _, inner := range part.children {
				if err := checkShredding(inner); err != nil {
					return err
				}
			}
		case name != typedField || part.convert == nil || part.node.Annotation.Unsigned || part.node.Annotation.Unit != parquet.Micros ||
			kind == table.Binary && part.node.Width() != 0 && part.node.Width() != uuidSize:
			return fmt.Errorf("%s is not expected, or has a type that would lose detail", part.path)
		}
	}
	return nil
}

// unshred turns an array of what a shredded variant stores into its two binaries.
func unshred(bound *binding, stored arrow.Array) (arrow.ArrayData, error) {
	variants := make([]table.Value, stored.Len())
	for i := range variants {
		cell := table.ValueAt(stored, i)
		if cell.IsNull() {
			continue
		}
		_, metadata := partOf(bound.shredded, cell, "metadata")
		keys, err := variant.NewMetadata([]byte(metadata.Str()))
		if err != nil {
			return nil, err
		}
		value, err := rebuildVariant(bound.shredded, cell, keys)
		if err != nil {
			return nil, err
		}
		variants[i] = table.NestedValue(table.StringValue(string(orVariantNull(value))), metadata)
	}
	return table.NewArray(bound.field.Type, variants...).Data(), nil
}

func partOf(level *binding, cell table.Value, name string) (*binding, table.Value) {
	index := slices.IndexFunc(level.children, func(part *binding) bool { return part.field.Name == name })
	if index < 0 || cell.IsNull() {
		return nil, table.Null
	}
	return level.children[index], cell.Items()[index]
}

// rebuildVariant encodes one level's value, or returns nothing if it is missing.
func rebuildVariant(level *binding, cell table.Value, keys variant.Metadata) ([]byte, error) {
	_, residual := partOf(level, cell, residualField)
	typedAs, typed := partOf(level, cell, typedField)
	switch {
	case typed.IsNull():
		return []byte(residual.Str()), nil
	case typedAs.field.Type.Kind == table.Struct:
		return rebuildObject(typedAs, typed, []byte(residual.Str()), keys)
	case !residual.IsNull():
		return nil, errShredding
	case typedAs.field.Type.Kind != table.Array:
		return variantScalar(typedAs, typed), nil
	}
	var data []byte
	var starts []int
	for _, item := range typed.Items() {
		element, err := rebuildVariant(typedAs.children[0], item, keys)
		if err != nil {
			return nil, err
		}
		starts, data = append(starts, len(data)), append(data, orVariantNull(element)...)
	}
	return variantArray(starts, data), nil
}

// rebuildObject adds the shredded fields to those that stayed in residual.
func rebuildObject(object *binding, typed table.Value, residual []byte, keys variant.Metadata) ([]byte, error) {
	members, data, err := splitVariantObject(residual, keys)
	if err != nil {
		return nil, err
	}
	for i, field := range object.children {
		value, err := rebuildVariant(field, typed.Items()[i], keys)
		if err != nil {
			return nil, err
		}
		if len(value) == 0 {
			continue
		}
		name := field.field.Name
		ids := keys.IdFor(name)
		if len(ids) == 0 || slices.ContainsFunc(members, func(m variantMember) bool { return m.key == name }) {
			return nil, errShredding
		}
		members, data = append(members, variantMember{key: name, id: int(ids[0]), start: len(data)}), append(data, value...)
	}
	return variantObject(members, data), nil
}
