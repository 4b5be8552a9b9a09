package schema

import (
	"encoding/json"
	"iter"

	"github.com/lakesql/lakesql/internal/table"
)

// nestedIDsKey holds the field ids of the elements, keys and values in a field's
// type, which Iceberg needs and column mapping does not give.
const nestedIDsKey = "delta.columnMapping.nested.ids"

// nestedParts yields the parts of the arrays and maps in a type, down to the next
// struct, each under the dotted name that nestedIDsKey knows it by.
func nestedParts(name string, parent table.Type) iter.Seq2[string, *table.Field] {
	return func(yield func(string, *table.Field) bool) {
		partNames := map[table.Kind][]string{table.Array: {"element"}, table.Map: {"key", "value"}}[parent.Kind]
		for i, partName := range partNames {
			part, dotted := &parent.Fields[i], name+"."+partName
			if !yield(dotted, part) {
				return
			}
			for inner, innerPart := range nestedParts(dotted, part.Type) {
				if !yield(inner, innerPart) {
					return
				}
			}
		}
	}
}

func (f *field) nestedIDs() (map[string]int32, error) {
	var ids map[string]int32
	if text, ok := f.Metadata[nestedIDsKey]; ok {
		if err := json.Unmarshal(text, &ids); err != nil {
			return nil, invalid(err)
		}
	}
	if ids == nil {
		ids = map[string]int32{}
	}
	return ids, nil
}

// readNestedIDs copies the ids into the column that the field describes.
func (f *field) readNestedIDs(column table.Field) error {
	ids, err := f.nestedIDs()
	for name, part := range nestedParts(column.StoredName, column.Type) {
		part.ID = ids[name]
	}
	return err
}

// NumberNested gives ids above highest to the elements, keys and values that lack
// one, in a mapped schema. It returns the highest id, and whether it gave any.
func (d *Document) NumberNested(highest int32) (_ int32, changed bool, _ error) {
	for _, field := range d.fields() {
		ids, err := field.nestedIDs()
		if err != nil {
			return 0, false, err
		}
		highest = max(highest, int32(field.get(idKey).Int()))
		for _, id := range ids {
			highest = max(highest, id)
		}
	}
	for path, field := range d.fields() {
		column, err := field.toField(path, true)
		if err != nil {
			return 0, false, err
		}
		ids, before := map[string]int32{}, highest
		for name, part := range nestedParts(column.StoredName, column.Type) {
			if ids[name] = part.ID; part.ID == 0 {
				highest++
				ids[name] = highest
			}
		}
		if highest == before {
			continue
		}
		text, err := json.Marshal(ids)
		if err != nil {
			return 0, false, err
		}
		field.set(nestedIDsKey, text)
		changed = true
	}
	return highest, changed, nil
}

// WidenedUnlikeIceberg returns the first field whose type was changed in a way that Iceberg does not allow.
func (d *Document) WidenedUnlikeIceberg() (table.Path, bool) {
	for path, field := range d.fields() {
		for _, change := range field.get(typeChangesKey).Array() {
			from, _ := parsePrimitive(change.Get("fromType").String())
			to, _ := parsePrimitive(change.Get("toType").String())
			switch {
			case from.Kind.Integral() && to.Kind.Integral():
			case from.Kind == table.Float && to.Kind == table.Double:
			case from.Kind == to.Kind && from.Scale == to.Scale:
			default:
				return path, true
			}
		}
	}
	return nil, false
}
