package expr

import "github.com/apache/arrow-go/v18/arrow"

func buildIsNull(s site, args []Expr) (Expr, error) {
	return s.named("isnull").apply(booleanType, func(f frame) (arrow.Array, error) {
		return booleanArray(f.active.without(f.args[0].valid(f.rows)), f.active, f.rows), nil
	}, args...)
}

func buildNot(s site, args []Expr) (Expr, error) {
	return typed(booleanType, func(f frame) (arrow.Array, error) {
		return booleanArray(f.args[0].where(false, f.rows), f.present(), f.rows), nil
	}, booleanType)(s.named("not"), args)
}

func negated(build builder) builder {
	return func(s site, args []Expr) (Expr, error) {
		plain, err := build(s, args)
		if err != nil {
			return nil, err
		}
		return buildNot(s, []Expr{plain})
	}
}

func buildConnective(s site, args []Expr) (Expr, error) {
	converted, err := s.expect(args, booleanType)
	if err != nil {
		return nil, s.mismatch("BINARY_OP_DIFF_TYPES", "two booleans", args...)
	}
	return fold(&call{name: s.name, pos: s.pos, result: booleanType, args: converted, lazy: connective(s.name == "or")}), nil
}

// connective evaluates AND, which false decides, or OR, which true decides.
func connective(decisive bool) func(*call, input) (vector, error) {
	return func(c *call, in input) (vector, error) {
		left, err := c.args[0].eval(in)
		if err != nil {
			return vector{}, err
		}
		decided := left.where(decisive, in.rows)
		right, err := c.args[1].eval(in.only(in.active.without(decided)))
		if err != nil {
			return vector{}, err
		}
		decided = decided.or(right.where(decisive, in.rows))
		opposite := left.where(!decisive, in.rows).and(right.where(!decisive, in.rows))
		truth := opposite
		if decisive {
			truth = decided
		}
		return vector{array: booleanArray(truth, decided.or(opposite), in.rows)}, nil
	}
}
