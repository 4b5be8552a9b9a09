package expr

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func conditionalFunctions() []definition {
	return []definition{
		{"if(condition, then, else)", "Returns then if the condition is true, and otherwise else.", buildCase},
		{"coalesce(value, ...)", "Returns the first value that is not NULL.", buildCoalesce},
		{"nvl(value, fallback)", "Returns fallback if the value is NULL.", buildCoalesce},
		{"ifnull(value, fallback)", "Returns fallback if the value is NULL.", buildCoalesce},
		{"nullif(value, other)", "Returns NULL if the two are equal, and otherwise the value.", once(buildNullIf)},
		{"isnull(value)", "Tells whether the value is NULL.", buildIsNull},
		{"isnotnull(value)", "Tells whether the value is not NULL.", negated(buildIsNull)},
		{"greatest(a, b, ...)", "Returns the greatest value, skipping NULLs.", extreme(1)},
		{"least(a, b, ...)", "Returns the least value, skipping NULLs.", extreme(-1)},
		{"typeof(value)", "Returns the name of the value's type.", buildTypeOf},
	}
}

// Case returns a CASE of conditions and results in turn, then any ELSE.
func Case(env Env, pos fault.Position, branches ...Expr) (Expr, error) {
	return buildCase(siteOf(env, pos, "CASE"), branches)
}

func buildCase(s site, args []Expr) (Expr, error) {
	args = slices.Clone(args)
	if len(args)%2 == 0 {
		args = append(args, Literal(table.Null, voidType))
	}
	var results []Expr
	for i := 0; i < len(args)-1; i += 2 {
		condition, err := s.expect(args[i:i+1], booleanType)
		if err != nil {
			return nil, err
		}
		args[i], results = condition[0], append(results, args[i+1])
	}
	results, common, err := s.unify("DATA_DIFF_TYPES", append(results, args[len(args)-1])...)
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		args[min(2*i+1, len(args)-1)] = result
	}
	return fold(&call{name: "case", pos: s.pos, result: common, args: args, lazy: evalCase}), nil
}

// part is the rows that take their result from one vector.
type part struct {
	vector
	taken mask
}

func evalCase(c *call, in input) (vector, error) {
	var parts []part
	for args := c.args; len(args) > 0; args = args[1:] {
		taken := in.active
		if len(args) > 1 {
			condition, err := args[0].eval(in)
			if err != nil {
				return vector{}, err
			}
			taken, args = taken.and(condition.where(true, in.rows)), args[1:]
		}
		result, err := args[0].eval(in.only(taken))
		if err != nil {
			return vector{}, err
		}
		parts, in.active = append(parts, part{result, taken}), in.active.without(taken)
	}
	return merge(c.result, parts, in.rows)
}

func buildCoalesce(s site, args []Expr) (Expr, error) {
	args, common, err := s.unify("DATA_DIFF_TYPES", args...)
	if err != nil {
		return nil, err
	}
	return fold(&call{name: "coalesce", pos: s.pos, result: common, args: args, lazy: evalCoalesce}), nil
}

func evalCoalesce(c *call, in input) (vector, error) {
	parts := make([]part, len(c.args))
	for i, arg := range c.args {
		result, err := arg.eval(in)
		if err != nil {
			return vector{}, err
		}
		parts[i] = part{result, in.active.and(result.valid(in.rows))}
		in.active = in.active.without(parts[i].taken)
	}
	return merge(c.result, parts, in.rows)
}

func merge(t table.Type, parts []part, rows int) (vector, error) {
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.taken.empty() })
	switch {
	case len(parts) == 1 && slices.Equal(parts[0].taken, fullMask(rows)):
		return parts[0].vector, nil
	case holdsInts(t.Kind):
		return mergeAs(ints, t, parts, rows)
	case t.Kind.Floating():
		return mergeAs(floats, t, parts, rows)
	case t.Kind == table.Decimal:
		return mergeAs(decimals, t, parts, rows)
	case t.Kind == table.Boolean:
		return mergeAs(bools, t, parts, rows)
	case t.Kind == table.String || t.Kind == table.Binary:
		return mergeAs(texts, t, parts, rows)
	default:
		return mergeAs(values, t, parts, rows)
	}
}

func mergeAs[T any](c codec[T], t table.Type, parts []part, rows int) (vector, error) {
	cells, valid := make([]T, rows), newMask(rows)
	for _, p := range parts {
		source, spread, taken := c.read(p.array), p.spread(), p.taken.and(p.valid(rows))
		for row := range taken.rows() {
			cells[row] = source[row&spread]
		}
		valid = valid.or(taken)
	}
	merged, err := c.write(t, cells, valid)
	return vector{array: merged}, err
}

// once builds an expression that uses its arguments several times, but
// evaluates each only once.
func once(build builder) builder {
	return func(s site, args []Expr) (Expr, error) {
		inner, err := build(s, placeholders(args))
		if err != nil {
			return nil, err
		}
		return s.apply(inner.Type(), func(f frame) (arrow.Array, error) {
			result, err := inner.eval(input{columns: f.args, rows: f.rows, active: f.active})
			if err != nil {
				return nil, err
			}
			return result.expand(f.result, f.rows), nil
		}, args...)
	}
}

// placeholders replaces each argument but a constant by the column at its position.
func placeholders(args []Expr) []Expr {
	args = slices.Clone(args)
	for i, arg := range args {
		if !isLiteral(arg) {
			args[i] = Column(i, arg.Type())
		}
	}
	return args
}

func buildNullIf(s site, args []Expr) (Expr, error) {
	equal, err := buildComparison(s.named("="), args)
	if err != nil {
		return nil, err
	}
	return buildCase(s, []Expr{equal, Literal(table.Null, voidType), args[0]})
}

func extreme(sign int) builder {
	return func(s site, args []Expr) (Expr, error) {
		isString := func(e Expr) bool { return kindOf(e) == table.String }
		if slices.ContainsFunc(args, isString) && !all(args, func(e Expr) bool { return isString(e) || kindOf(e) == table.Void }) {
			return nil, s.mismatch("DATA_DIFF_TYPES", "values of one type", args...)
		}
		args, common, err := s.orderable("DATA_DIFF_TYPES", args...)
		if err != nil {
			return nil, err
		}
		return s.apply(common, perRow(func(row []table.Value) (table.Value, error) {
			best := table.Null
			for _, value := range row {
				if !value.IsNull() && (best.IsNull() || table.Compare(value, best)*sign > 0) {
					best = value
				}
			}
			return best, nil
		}), args...)
	}
}

func buildTypeOf(_ site, args []Expr) (Expr, error) {
	return Literal(table.StringValue(args[0].Type().String()), stringType), nil
}
