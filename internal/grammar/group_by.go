package grammar

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

// maxGroupingSets is Spark's limit, which a CUBE of twelve keys reaches.
const maxGroupingSets = 4096

// groupBy is the list after GROUP BY. ROLLUP and CUBE are spelled out as sets.
type groupBy struct {
	keys []ast.Expr
	// sets hold indices of keys. A plain list has none.
	sets [][]int
}

// groupingParser reads a groupBy.
type groupingParser struct {
	*expressionParser
	keys []ast.Expr
	// analytic says that ROLLUP, CUBE or GROUPING SETS has been met.
	analytic bool
}

func (g *groupBy) Parse(tokens *lexer.PeekingLexer) error {
	p := &groupingParser{expressionParser: newExpressionParser(cursor{tokens})}
	elements, err := commaList(p.cursor, func() ([][]int, error) {
		if p.atSets() {
			return p.sets()
		}
		key, err := p.expression()
		return [][]int{p.number(key)}, err
	})
	if err != nil {
		return err
	}
	var sets [][]int
	switch {
	case !p.analytic && p.at("WITH") && is(p.ahead(1), "ROLLUP", "CUBE"):
		p.Next()
		sets, err = p.spread(is(p.Next(), "CUBE"), slices.Concat(elements...))
	case !p.analytic && p.at("GROUPING") && p.atSets():
		sets, err = p.sets()
	case p.analytic:
		sets, err = p.product(elements...)
	}
	g.keys, g.sets = p.keys, sets
	return err
}

func (p *groupingParser) atSets() bool {
	return p.at("ROLLUP", "CUBE") && is(p.ahead(1), "(") || p.at("GROUPING") && is(p.ahead(1), "SETS")
}

// number adds keys, and returns their indices.
func (p *groupingParser) number(keys ...ast.Expr) []int {
	indices := make([]int, len(keys))
	for i, key := range keys {
		indices[i], p.keys = len(p.keys), append(p.keys, key)
	}
	return indices
}

// sets reads ROLLUP (…), CUBE (…) or GROUPING SETS (…).
func (p *groupingParser) sets() ([][]int, error) {
	defer p.ascend()
	if err := p.descend(); err != nil {
		return nil, err
	}
	word := p.Next()
	listed := is(word, "GROUPING") && p.accept("SETS")
	if p.analytic = true; !p.accept("(") {
		return nil, p.unexpected()
	}
	items, err := commaList(p.cursor, func() ([][]int, error) {
		if listed && p.atSets() {
			return p.sets()
		}
		set, err := p.set(listed)
		return [][]int{set}, err
	})
	if err == nil {
		err = p.expect(")")
	}
	switch {
	case err != nil:
		return nil, err
	case listed:
		return p.product(slices.Concat(items...))
	default:
		return p.spread(is(word, "CUBE"), slices.Concat(items...))
	}
}

// set reads one key, or several in parentheses.
func (p *groupingParser) set(mayBeEmpty bool) ([]int, error) {
	if mayBeEmpty && p.at("(") && is(p.ahead(1), ")") {
		return nil, p.expect("(", ")")
	}
	enclosed := p.at("(")
	key, err := p.expression()
	if row, ok := key.(*ast.Call); ok && enclosed && row.Name == "struct" {
		return p.number(row.Args...), err
	}
	return p.number(key), err
}

// spread returns the sets of a CUBE, or else of a ROLLUP, from the finest to the empty one.
func (p *groupingParser) spread(cube bool, units [][]int) ([][]int, error) {
	if cube {
		choices := make([][][]int, len(units))
		for i, unit := range units {
			choices[i] = [][]int{unit, nil}
		}
		return p.product(choices...)
	}
	if len(units) >= maxGroupingSets {
		return nil, p.tooManySets()
	}
	var sets [][]int
	for length := len(units); length >= 0; length-- {
		sets = append(sets, slices.Concat(units[:length]...))
	}
	return sets, nil
}

// product joins one set of each choice, in every way.
func (p *groupingParser) product(choices ...[][]int) ([][]int, error) {
	sets := [][]int{nil}
	for _, choice := range choices {
		if len(sets)*len(choice) > maxGroupingSets || len(p.keys) > maxGroupingSets {
			return nil, p.tooManySets()
		}
		var longer [][]int
		for _, set := range sets {
			for _, more := range choice {
				longer = append(longer, slices.Concat(set, more))
			}
		}
		sets = longer
	}
	return sets, nil
}

func (p *groupingParser) tooManySets() error {
	return usage("STATEMENT_TOO_COMPLEX", p.keys[0].Position(), "GROUP BY has more than %d grouping sets or keys", maxGroupingSets).
		WithNext("list the ones that you need with GROUPING SETS")
}
