package expr

import (
	"math"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func arrayFunctions() []definition {
	return []definition{
		{"array_contains(array, value)", "Tells whether the array holds the value; NULL if only a NULL element might.", seeking(arrayContains, booleanType)},
		{"array_position(array, value)", "Returns where the value first occurs, from 1, or else 0.", seeking(arrayPosition, longType)},
		{"array_remove(array, value)", "Removes each element that equals the value.", seeking(arrayRemove, voidType)},
		{"element_at(collection, key)", "Returns a map's value, or an array's element counted from 1 or back from -1.", buildElementAt},
		{"try_element_at(collection, key)", "Is element_at, but gives NULL outside the array.", buildElementAt},
		{"get(array, index)", "Returns the element counted from 0, or NULL outside the array.", buildGet},
		{"array_join(array, separator[, null_text])", "Joins the elements, skipping NULLs unless given a text for them.", typed(stringType, strictPerRow(arrayJoin), table.ArrayOf(stringType), stringType)},
		{"sort_array(array[, ascending])", "Sorts the elements, with NULL as the least.", withDefault(2, Literal(table.BoolValue(true), booleanType), buildSortArray)},
		{"array_sort(array)", "Sorts the elements, with NULLs last.", comparing(rearranging(sortedNullsLast))},
		{"array_distinct(array)", "Keeps the first of equal elements.", comparing(rearranging(distinct))},
		{"array_compact(array)", "Removes the NULLs.", rearranging(withoutNulls)},
		{"array_min(array)", "Returns the least element, skipping NULLs.", comparing(picking(slices.MinFunc[[]table.Value]))},
		{"array_max(array)", "Returns the greatest element, skipping NULLs.", comparing(picking(slices.MaxFunc[[]table.Value]))},
		{"array_union(a, b)", "Returns the distinct elements of either array.", combining(func(a, b []table.Value) []table.Value { return slices.Concat(a, b) })},
		{"array_intersect(a, b)", "Returns the distinct elements of a that are in b.", combining(keepingMembers(true))},
		{"array_except(a, b)", "Returns the distinct elements of a that are not in b.", combining(keepingMembers(false))},
		{"array_size(array)", "Counts the elements.", taking(table.Array, buildSize)},
		{"flatten(arrays)", "Joins an array of arrays into one.", taking(table.Array, buildFlatten)},
		{"slice(array, start, length)", "Returns part of the array; start counts from 1, or back from -1.", taking(table.Array, buildSlice)},
		{"map_keys(map)", "Returns the keys as an array.", mapSide(0)},
		{"map_values(map)", "Returns the values as an array.", mapSide(1)},
		{"map_entries(map)", "Returns the entries as an array of structs.", taking(table.Map, buildMapEntries)},
		{"map_contains_key(map, key)", "Tells whether the map has the key.", func(s site, args []Expr) (Expr, error) {
			keys, err := mapSide(0)(s.named("map_keys"), args[:1])
			if err != nil {
				return nil, err
			}
			return seeking(arrayContains, booleanType)(s, []Expr{keys, args[1]})
		}},
	}
}

// taking requires a first argument of the kind.
func taking(kind table.Kind, build builder) builder {
	return func(s site, args []Expr) (Expr, error) {
		if kindOf(args[0]) != kind {
			return nil, s.unexpected("a value of type "+kind.String(), args[0])
		}
		return build(s, args)
	}
}

// comparing requires a first argument whose parts have an order.
func comparing(build builder) builder {
	return func(s site, args []Expr) (Expr, error) {
		if _, _, err := s.orderable("INVALID_ORDERING_TYPE", args[0]); err != nil {
			return nil, err
		}
		return build(s, args)
	}
}

func elementType(array Expr) table.Type { return array.Type().Fields[0].Type }

// rearranging builds a function from an array to one of the same type.
func rearranging(change func([]table.Value) []table.Value) builder {
	return taking(table.Array, func(s site, args []Expr) (Expr, error) {
		return s.apply(args[0].Type(), unary(values, values, total(func(v table.Value) table.Value { return table.NestedValue(change(v.Items())...) })), args...)
	})
}

func withoutNulls(items []table.Value) []table.Value {
	return slices.DeleteFunc(slices.Clone(items), table.Value.IsNull)
}

func sorted(items []table.Value) []table.Value {
	return slices.SortedStableFunc(slices.Values(items), table.Compare)
}

func sortedNullsLast(items []table.Value) []table.Value {
	present := sorted(withoutNulls(items))
	return append(present, slices.Repeat([]table.Value{table.Null}, len(items)-len(present))...)
}

func distinct(items []table.Value) (kept []table.Value) {
	ordered, seen := sorted(items), make([]bool, len(items))
	for _, item := range items {
		if at, _ := slices.BinarySearchFunc(ordered, item, table.Compare); !seen[at] {
			kept, seen[at] = append(kept, withoutNegativeZero(item)), true
		}
	}
	return kept
}

func withoutNegativeZero(v table.Value) table.Value {
	if v.Float() == 0 && identical(v, table.FloatValue(math.Copysign(0, -1))) {
		return table.FloatValue(0)
	}
	if len(v.Items()) == 0 {
		return v
	}
	items := make([]table.Value, len(v.Items()))
	for i, item := range v.Items() {
		items[i] = withoutNegativeZero(item)
	}
	return table.NestedValue(items...)
}

func picking(pick func([]table.Value, func(a, b table.Value) int) table.Value) builder {
	return taking(table.Array, func(s site, args []Expr) (Expr, error) {
		return s.apply(elementType(args[0]), unary(values, values, total(func(v table.Value) table.Value {
			if present := withoutNulls(v.Items()); len(present) > 0 {
				return pick(present, table.Compare)
			}
			return table.Null
		})), args...)
	})
}

// commonElement widens two types, but unlike CommonType never reads a string as something else.
func (s site) commonElement(a, b table.Type, args []Expr) (table.Type, error) {
	common, ok := CommonType(a, b)
	mixed := a.Contains(table.String) != b.Contains(table.String)
	if !strings.Contains(s.name, "contains") {
		// Only the tests for membership widen decimals.
		mixed = mixed || (a.Kind == table.Decimal || b.Kind == table.Decimal) && !a.Equal(b)
	}
	if !ok || mixed && a.Kind != table.Void && b.Kind != table.Void {
		return common, s.mismatch("ARRAY_FUNCTION_DIFF_TYPES", "elements of one type", args...)
	}
	return common, nil
}

// seeking builds a function of an array and a value. A void result stands for the array's type.
func seeking(compute func(array, value table.Value) (table.Value, error), result table.Type) builder {
	return taking(table.Array, comparing(func(s site, args []Expr) (Expr, error) {
		if kindOf(args[1]) == table.Void {
			return nil, s.mismatch("NULL_TYPE", "a value with a type", args[1])
		}
		element, err := s.commonElement(elementType(args[0]), args[1].Type(), args)
		if err != nil {
			return nil, err
		}
		t := result
		if t.Kind == table.Void {
			t = table.ArrayOf(element)
		}
		return typed(t, binary(values, values, values, compute), table.ArrayOf(element), element)(s, args)
	}))
}

func arrayContains(array, value table.Value) (table.Value, error) {
	found := slices.ContainsFunc(array.Items(), value.Equal)
	if !found && slices.ContainsFunc(array.Items(), table.Value.IsNull) {
		return table.Null, nil
	}
	return table.BoolValue(found), nil
}

func arrayPosition(array, value table.Value) (table.Value, error) {
	return table.IntValue(int64(slices.IndexFunc(array.Items(), value.Equal) + 1)), nil
}

func arrayRemove(array, value table.Value) (table.Value, error) {
	return table.NestedValue(slices.DeleteFunc(slices.Clone(array.Items()), value.Equal)...), nil
}

func combining(combine func(a, b []table.Value) []table.Value) builder {
	return taking(table.Array, comparing(func(s site, args []Expr) (Expr, error) {
		if kindOf(args[1]) != table.Array {
			return nil, s.unexpected("two arrays", args...)
		}
		element, err := s.commonElement(elementType(args[0]), elementType(args[1]), args)
		if err != nil {
			return nil, err
		}
		return typed(table.ArrayOf(element), binary(values, values, values, func(a, b table.Value) (table.Value, error) {
			return table.NestedValue(distinct(combine(a.Items(), b.Items()))...), nil
		}), table.ArrayOf(element))(s, args)
	}))
}

func keepingMembers(wanted bool) func(a, b []table.Value) []table.Value {
	return func(a, b []table.Value) []table.Value {
		b = sorted(b)
		return slices.DeleteFunc(slices.Clone(a), func(item table.Value) bool {
			_, found := slices.BinarySearchFunc(b, item, table.Compare)
			return found != wanted
		})
	}
}

func buildElementAt(s site, args []Expr) (Expr, error) {
	if kindOf(args[0]) == table.Map {
		return Index(s.Env, s.pos, args[0], args[1])
	}
	if kindOf(args[0]) != table.Array || !kindOf(args[1]).Integral() || kindOf(args[1]) == table.Long {
		return nil, s.unexpected("an array and an int, or a map and a key", args...)
	}
	return typed(elementType(args[0]), binary(values, ints, values, func(array table.Value, position int64) (table.Value, error) {
		switch at, ok := offsetOf(position, len(array.Items())); {
		case position == 0:
			return table.Null, errIndexZero()
		case ok:
			return array.Items()[at], nil
		case s.name == "try_element_at":
			return table.Null, nil
		default:
			return table.Null, fault.New("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "position %d is outside an array of size %d", position, len(array.Items())).
				WithNext("use try_element_at to get NULL instead")
		}
	}), args[0].Type(), intType)(s, args)
}

func buildGet(s site, args []Expr) (Expr, error) {
	if kindOf(args[0]) != table.Array {
		return nil, s.unexpected("an array", args[0])
	}
	return trying(typed(elementType(args[0]), binary(values, ints, values, arrayElement), args[0].Type(), intType))(s, args)
}

func arrayJoin(row []table.Value) (table.Value, error) {
	items := slices.Clone(row[0].Items())
	for i, item := range items {
		if item.IsNull() && len(row) == 3 {
			items[i] = row[2]
		}
	}
	return joinPresent(items, row[1].Str()), nil
}

func buildSortArray(s site, args []Expr) (Expr, error) {
	return taking(table.Array, comparing(typed(args[0].Type(), binary(values, bools, values, func(array table.Value, ascending bool) (table.Value, error) {
		if ascending {
			return table.NestedValue(sorted(array.Items())...), nil
		}
		// Reversing twice keeps equal elements, such as 0.0 and -0.0, in their order.
		items := slices.Clone(array.Items())
		slices.Reverse(items)
		items = sorted(items)
		slices.Reverse(items)
		return table.NestedValue(items...), nil
	}), args[0].Type(), booleanType)))(s, args)
}

func buildFlatten(s site, args []Expr) (Expr, error) {
	if elementType(args[0]).Kind != table.Array {
		return nil, s.unexpected("an array of arrays", args...)
	}
	return s.apply(elementType(args[0]), unary(values, values, func(arrays table.Value) (table.Value, error) {
		var items []table.Value
		for _, next := range arrays.Items() {
			if next.IsNull() {
				return table.Null, nil
			}
			items = append(items, next.Items()...)
		}
		return table.NestedValue(items...), nil
	}), args...)
}

func buildSlice(s site, args []Expr) (Expr, error) {
	return typed(args[0].Type(), ternary(values, ints, ints, values, func(array table.Value, start, length int64) (table.Value, error) {
		if start == 0 || length < 0 {
			return table.Null, fault.New("INVALID_PARAMETER_VALUE", "a slice cannot start at 0 or have a negative length").WithNext("count from 1, or back from -1")
		}
		items := array.Items()
		at, ok := offsetOf(start, len(items))
		if !ok {
			return table.NestedValue(), nil
		}
		return table.NestedValue(items[at:min(at+length, int64(len(items)))]...), nil
	}), args[0].Type(), intType)(s, args)
}

// mapSide builds map_keys, whose side is 0, or map_values.
func mapSide(side int) builder {
	return taking(table.Map, func(s site, args []Expr) (Expr, error) {
		return s.apply(table.ArrayOf(args[0].Type().Fields[side].Type), unary(values, values, func(entries table.Value) (table.Value, error) {
			return mapParts(entries, table.Array, func(_ int, entry table.Value) (table.Value, error) { return entry.Items()[side], nil })
		}), args...)
	})
}

func buildMapEntries(s site, args []Expr) (Expr, error) {
	sides := args[0].Type().Fields
	entry := table.StructOf(table.Column("key", sides[0].Type), table.Column("value", sides[1].Type))
	return s.apply(table.ArrayOf(entry), unary(values, values, total(same[table.Value])), args...)
}
