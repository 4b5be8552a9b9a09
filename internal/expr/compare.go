package expr

import (
	"cmp"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// verdicts gives a comparison's result for less, equal and greater.
var verdicts = map[string][3]bool{
	"=": {false, true, false}, "<=>": {false, true, false}, "!=": {true, false, true},
	"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
}

// orderable is unify for values that will be compared.
func (s site) orderable(subclass string, args ...Expr) ([]Expr, table.Type, error) {
	unified, common, err := s.unify(subclass, args...)
	if err == nil && (common.Contains(table.Map) || common.Contains(table.Variant)) {
		err = s.mismatch("INVALID_ORDERING_TYPE", "values that can be ordered", args...)
	}
	return unified, common, err
}

// comparable is orderable, and also takes structs that differ only in their field names.
func (s site) comparable(subclass string, args []Expr) ([]Expr, table.Type, error) {
	args = slices.Clone(args)
	for i, arg := range args[1:] {
		if !arg.Type().Contains(table.Struct) || !namedLike(arg.Type(), args[0].Type()).Equal(args[0].Type()) {
			continue
		}
		var err error
		if args[i+1], err = Cast(s.Env, s.pos, arg, args[0].Type()); err != nil {
			return nil, voidType, err
		}
	}
	return s.orderable(subclass, args...)
}

func namedLike(t, model table.Type) table.Type {
	if t.Kind != model.Kind || len(t.Fields) != len(model.Fields) {
		return t
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range model.Fields {
		t.Fields[i].Name, t.Fields[i].Type = field.Name, namedLike(t.Fields[i].Type, field.Type)
	}
	return t
}

func buildComparison(s site, args []Expr) (_ Expr, err error) {
	args = slices.Clone(args)
	for i, arg := range args {
		// Room for every int would be made by rounding the decimal's last digits away.
		if kindOf(arg).Integral() && kindOf(args[1-i]) == table.Decimal {
			if args[i], err = Cast(s.Env, s.pos, arg, besideDecimal(arg)); err != nil {
				return nil, err
			}
		}
	}
	args, common, err := s.comparable("BINARY_OP_DIFF_TYPES", args)
	if err != nil {
		return nil, err
	}
	verdict := verdicts[s.name]
	return s.apply(booleanType, func(f frame) (arrow.Array, error) {
		truth, valid := compareVectors(f, common.Kind, verdict), f.present()
		if f.name == "<=>" {
			bothNull := f.active.without(f.args[0].valid(f.rows).or(f.args[1].valid(f.rows)))
			truth, valid = truth.and(valid).or(bothNull), f.active
		}
		return booleanArray(truth, valid, f.rows), nil
	}, args...)
}

func compareVectors(f frame, kind table.Kind, verdict [3]bool) mask {
	switch {
	case holdsInts(kind):
		return compareInts(f, verdict)
	case kind.Floating():
		return compareAs(f, floats, table.CompareFloats, verdict)
	case kind == table.Decimal:
		return compareAs(f, decimals, decimal128.Num.Cmp, verdict)
	case kind == table.String || kind == table.Binary:
		return compareAs(f, texts, cmp.Compare[string], verdict)
	case kind == table.Boolean:
		return compareAs(f, bools, func(a, b bool) int { return int(bit(a)) - int(bit(b)) }, verdict)
	default:
		return compareAs(f, values, table.Compare, verdict)
	}
}

func compareAs[T any](f frame, c codec[T], compare func(a, b T) int, verdict [3]bool) mask {
	a, b, sa, sb := c.read(f.args[0].array), c.read(f.args[1].array), f.args[0].spread(), f.args[1].spread()
	truth := newMask(f.rows)
	for row := range f.rows {
		truth.put(row, verdict[compare(a[row&sa], b[row&sb])+1])
	}
	return truth
}

// compareInts is compareAs with no call or branch for each row.
func compareInts(f frame, verdict [3]bool) mask {
	a, b, sa, sb := readInts(f.args[0].array), readInts(f.args[1].array), f.args[0].spread(), f.args[1].spread()
	truth := newMask(f.rows)
	for row := range f.rows {
		x, y := a[row&sa], b[row&sb]
		truth.put(row, verdict[bit(x >= y)+bit(x > y)])
	}
	return truth
}

// Between returns operand BETWEEN low AND high.
func Between(env Env, pos fault.Position, operand, low, high Expr) (Expr, error) {
	build := buildBetween
	if !Deterministic(operand) {
		build = once(build)
	}
	return build(siteOf(env, pos, "between"), []Expr{operand, low, high})
}

func buildBetween(s site, args []Expr) (Expr, error) {
	fromLow, err := buildComparison(s.named(">="), []Expr{args[0], args[1]})
	if err != nil {
		return nil, err
	}
	toHigh, err := buildComparison(s.named("<="), []Expr{args[0], args[2]})
	if err != nil {
		return nil, err
	}
	return And(fromLow, toHigh), nil
}

// In returns operand IN (list).
func In(env Env, pos fault.Position, operand Expr, list ...Expr) (Expr, error) {
	s := siteOf(env, pos, "in")
	args, common, err := s.comparable("DATA_DIFF_TYPES", append([]Expr{operand}, list...))
	if err != nil {
		return nil, err
	}
	if !all(args[1:], isLiteral) {
		build := func(s site, args []Expr) (Expr, error) { return s.anyEqual(args[0], args[1:]) }
		if !Deterministic(operand) {
			build = once(build)
		}
		return build(s.named("any equal"), args)
	}
	var members []table.Value
	for _, arg := range args[1:] {
		value, _ := AsLiteral(arg)
		members = append(members, value)
	}
	slices.SortFunc(members, table.Compare)
	var k kernel
	switch kind := common.Kind; {
	case holdsInts(kind):
		k = memberOf(ints, members, slices.BinarySearch[[]int64])
	case kind == table.String || kind == table.Binary:
		k = memberOf(texts, members, slices.BinarySearch[[]string])
	case kind.Floating():
		k = memberOf(floats, members, searchBy(table.CompareFloats))
	case kind == table.Decimal:
		k = memberOf(decimals, members, searchBy(decimal128.Num.Cmp))
	default:
		k = memberOf(values, members, searchBy(table.Compare))
	}
	return s.apply(booleanType, k, args...)
}

func (s site) anyEqual(operand Expr, list []Expr) (Expr, error) {
	if len(list) == 1 {
		return buildComparison(s.named("="), []Expr{operand, list[0]})
	}
	left, err := s.anyEqual(operand, list[:len(list)/2])
	if err != nil {
		return nil, err
	}
	right, err := s.anyEqual(operand, list[len(list)/2:])
	if err != nil {
		return nil, err
	}
	return buildConnective(s.named("or"), []Expr{left, right})
}

func searchBy[T any](compare func(a, b T) int) func([]T, T) (int, bool) {
	return func(sorted []T, cell T) (int, bool) { return slices.BinarySearchFunc(sorted, cell, compare) }
}

// memberOf tests the first argument against sorted constants.
func memberOf[T any](c codec[T], members []table.Value, search func([]T, T) (int, bool)) kernel {
	var sorted []T
	for _, member := range members {
		if !member.IsNull() {
			sorted = append(sorted, c.unbox(member))
		}
	}
	return func(f frame) (arrow.Array, error) {
		cells, truth, valid := c.read(f.args[0].array), newMask(f.rows), f.active.and(f.args[0].valid(f.rows))
		for row := range valid.rows() {
			_, found := search(sorted, cells[row])
			truth.put(row, found)
		}
		if len(sorted) < len(members) {
			valid = truth // what is not found might equal the NULL
		}
		return booleanArray(truth, valid, f.rows), nil
	}
}
