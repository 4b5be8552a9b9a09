package expr

import (
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func nestedFunctions() []definition {
	return []definition{
		{"array([element, ...])", "Returns an array of the elements.", buildArray},
		{"map([key, value, ...])", "Returns a map of the keys and values.", buildMap},
		{"struct([value, ...])", "Returns a struct of the values, named after their columns.", buildStruct},
		{"named_struct([name, value, ...])", "Returns a struct with the given field names.", buildNamedStruct},
		{"size(collection)", "Counts the elements of an array or the entries of a map.", buildSize},
	}
}

func nest(args []table.Value) (table.Value, error) {
	return table.NestedValue(slices.Clone(args)...), nil
}

func buildArray(s site, args []Expr) (Expr, error) {
	args, element, err := s.unify("DATA_DIFF_TYPES", args...)
	if err != nil {
		return nil, err
	}
	return s.apply(table.ArrayOf(element), perRow(nest), args...)
}

func concatArrays(s site, args []Expr) (Expr, error) {
	args, common, err := s.unify("DATA_DIFF_TYPES", args...)
	if err != nil {
		return nil, err
	}
	return s.apply(common, strictPerRow(func(arrays []table.Value) (table.Value, error) {
		var items []table.Value
		for _, next := range arrays {
			items = append(items, next.Items()...)
		}
		return table.NestedValue(items...), nil
	}), args...)
}

// pairs separates arguments that alternate.
func (s site) pairs(args []Expr) (firsts, seconds []Expr, err error) {
	if len(args)%2 != 0 {
		return nil, nil, fault.New("WRONG_NUM_ARGS", "%s takes its arguments in pairs, but was given %d", s.name, len(args)).At(s.pos)
	}
	for pair := range slices.Chunk(args, 2) {
		firsts, seconds = append(firsts, pair[0]), append(seconds, pair[1])
	}
	return firsts, seconds, nil
}

func errNullKey() error { return fault.New("NULL_MAP_KEY", "a map's key cannot be NULL") }

func buildMap(s site, args []Expr) (Expr, error) {
	keys, items, err := s.pairs(args)
	if err != nil {
		return nil, err
	}
	keys, keyType, err := s.orderable("CREATE_MAP_KEY_DIFF_TYPES", keys...)
	if err != nil {
		return nil, err
	}
	items, itemType, err := s.unify("CREATE_MAP_VALUE_DIFF_TYPES", items...)
	if err != nil {
		return nil, err
	}
	return s.apply(table.MapOf(keyType, itemType), perRow(func(row []table.Value) (table.Value, error) {
		entries := make([]table.Value, len(keys))
		for i, key := range row[:len(keys)] {
			if key.IsNull() {
				return table.Null, errNullKey()
			}
			if slices.ContainsFunc(row[:i], key.Equal) {
				return table.Null, fault.New("DUPLICATED_MAP_KEY", "the map has the key %s twice", key.Text(keyType, s.Zone))
			}
			entries[i] = table.NestedValue(key, row[len(keys)+i])
		}
		return table.NestedValue(entries...), nil
	}), slices.Concat(keys, items)...)
}

// Struct returns a struct of the values. An empty name becomes col1, col2 and so on.
func Struct(names []string, fields []Expr) Expr {
	schema := make(table.Schema, len(fields))
	for i, field := range fields {
		if schema[i] = table.Column(names[i], field.Type()); names[i] == "" {
			schema[i].Name = "col" + strconv.Itoa(i+1)
		}
	}
	return fold(&call{name: "struct", result: table.StructOf(schema...), args: fields, kernel: perRow(nest)})
}

func buildStruct(_ site, args []Expr) (Expr, error) {
	return Struct(make([]string, len(args)), args), nil
}

func buildNamedStruct(s site, args []Expr) (Expr, error) {
	labels, fields, err := s.pairs(args)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(labels))
	for i, label := range labels {
		name, _ := AsLiteral(label)
		if names[i] = name.Str(); names[i] == "" || kindOf(label) != table.String {
			return nil, s.mismatch("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING", "a constant string as each name", label)
		}
	}
	return Struct(names, fields), nil
}

func buildSize(s site, args []Expr) (Expr, error) {
	if kind := kindOf(args[0]); kind != table.Array && kind != table.Map && kind != table.Void {
		return nil, s.unexpected("an array or a map", args...)
	}
	return s.apply(intType, func(f frame) (arrow.Array, error) {
		lists, _ := f.args[0].array.(array.ListLike)
		return fill(f, ints, f.present(), func(row int) (int64, error) {
			start, end := lists.ValueOffsets(row)
			return end - start, nil
		})
	}, args...)
}
