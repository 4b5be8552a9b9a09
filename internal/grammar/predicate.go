package grammar

import (
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/ast"
)

// predicate reads what follows an operand from IS, IN, BETWEEN or LIKE on, with any NOT.
func (p *expressionParser) predicate(operand ast.Expr) (ast.Expr, error) {
	at := node(p.Peek().Pos)
	if p.accept("IS") {
		return p.isTest(at, operand)
	}
	negated := p.accept("NOT")
	switch {
	case p.accept("IN"):
		if p.opensQuery() {
			in, err := p.inSubquery(at, operand)
			return negateIf(negated, in), err
		}
		list, err := p.list()
		return negateIf(negated, &ast.In{Node: at, Operand: operand, List: list}), err
	case p.accept("BETWEEN"):
		low, err := p.value()
		if err != nil {
			return nil, err
		}
		if err := p.expect("AND"); err != nil {
			return nil, err
		}
		high, err := p.value()
		return negateIf(negated, &ast.Between{Node: at, Operand: operand, Low: low, High: high}), err
	case p.accept("RLIKE", "REGEXP"):
		pattern, err := p.value()
		return negateIf(negated, &ast.Binary{Node: at, Op: ast.RLike, Left: operand, Right: pattern}), err
	case p.at("LIKE", "ILIKE"):
		return p.like(ast.Binary{Node: at, Op: ast.Operator(strings.ToUpper(p.Next().Value)), Left: operand}, negated)
	}
	return nil, p.unexpected()
}

func negateIf(negated bool, test ast.Expr) ast.Expr {
	if negated {
		return &ast.Unary{Node: ast.Node{Pos: test.Position()}, Op: ast.Not, Operand: test}
	}
	return test
}

func (p *expressionParser) isTest(at ast.Node, operand ast.Expr) (ast.Expr, error) {
	negated := p.accept("NOT")
	test := &ast.Unary{Node: at, Operand: operand}
	switch {
	case p.accept("NULL", "UNKNOWN"):
		test.Op = ast.IsNull
	case p.accept("TRUE"):
		test.Op = ast.IsTrue
	case p.accept("FALSE"):
		test.Op = ast.IsFalse
	default:
		if err := p.expect("DISTINCT", "FROM"); err != nil {
			return nil, err
		}
		other, err := p.value()
		return negateIf(!negated, &ast.Binary{Node: at, Op: ast.NullSafeEqual, Left: operand, Right: other}), err
	}
	return negateIf(negated, test), nil
}

// like completes match with a pattern, or with each pattern of ANY (…) or ALL (…).
func (p *expressionParser) like(match ast.Binary, negated bool) (_ ast.Expr, err error) {
	if p.at("ANY", "SOME", "ALL") && is(p.ahead(1), "(") {
		joiner := ast.Or
		if is(p.Next(), "ALL") {
			joiner = ast.And
		}
		patterns, err := p.list()
		if err != nil {
			return nil, err
		}
		return join(match.Node, joiner, convert(patterns, func(pattern ast.Expr) ast.Expr {
			each := match
			each.Right = pattern
			return negateIf(negated, &each)
		})), nil
	}
	if match.Right, err = p.value(); err != nil {
		return nil, err
	}
	if p.accept("ESCAPE") {
		at := position(p.Peek().Pos)
		if match.Escape, err = p.text(); err != nil {
			return nil, err
		}
		if utf8.RuneCountInString(match.Escape) != 1 {
			return nil, usage("INVALID_ESC", at, "ESCAPE takes exactly one character")
		}
	}
	return negateIf(negated, &match), nil
}

// join combines tests in a balanced tree, so that a long list is not a deep one.
func join(at ast.Node, operator ast.Operator, tests []ast.Expr) ast.Expr {
	if len(tests) == 1 {
		return tests[0]
	}
	half := len(tests) / 2
	return &ast.Binary{Node: at, Op: operator, Left: join(at, operator, tests[:half]), Right: join(at, operator, tests[half:])}
}
