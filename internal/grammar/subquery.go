package grammar

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

var queryRule = ruleOf[query]()

// opensQuery reports whether the next token is a parenthesis around a whole
// query, as opposed to an expression or a join that merely starts with one.
func (c cursor) opensQuery() bool {
	copied := *c.PeekingLexer
	c = cursor{&copied}
	leading := 0
	for c.accept("(") {
		leading++
	}
	if leading == 0 || !c.startsQuery() {
		return false
	}
	for depth := leading; leading > 1 && !c.Peek().EOF(); {
		switch next := c.Next(); {
		case is(next, "("):
			depth++
		case is(next, ")"):
			depth--
		}
		if depth < leading {
			if leading = depth; !c.at(")", "UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "LIMIT", "OFFSET") {
				return false
			}
		}
	}
	return true
}

func (c cursor) startsQuery() bool {
	next := c.ahead(1)
	if c.at("VALUES") && !isName(next) {
		return next.Type != symbolToken || is(next, "(")
	}
	return c.at("SELECT") || c.at("WITH", "TABLE", "VALUES") && (isName(next) || next.Type == stringToken) && !is(next, operatorWords...)
}

// queryInParentheses reads (query).
func (c cursor) queryInParentheses() (*ast.Query, error) {
	c.Next()
	parsed, err := queryRule.parse(c.PeekingLexer)
	if err != nil {
		return nil, err
	}
	if err := c.expect(")"); err != nil {
		return nil, err
	}
	return parsed.(*query).build()
}

// subquery is (query) in FROM, where a parenthesis may also hold a join.
type subquery struct{ built *ast.Query }

func (s *subquery) Parse(tokens *lexer.PeekingLexer) (err error) {
	c := cursor{tokens}
	if !c.opensQuery() {
		return participle.NextMatch
	}
	s.built, err = c.queryInParentheses()
	return err
}

// subqueryOperand reads (query) or EXISTS (query), and returns nil at anything else.
func (p *expressionParser) subqueryOperand(at ast.Node) (ast.Expr, error) {
	start := p.MakeCheckpoint()
	kind := ast.ScalarSubquery
	if p.accept("EXISTS") {
		kind = ast.ExistsSubquery
	}
	if !p.opensQuery() {
		p.LoadCheckpoint(start)
		return nil, nil
	}
	inner, err := p.queryInParentheses()
	return &ast.SubqueryExpr{Node: at, Kind: kind, Query: inner}, err
}

func (p *expressionParser) inSubquery(at ast.Node, operand ast.Expr) (ast.Expr, error) {
	operands := []ast.Expr{operand}
	if row, ok := operand.(*ast.Call); ok && row.Name == "struct" {
		operands = row.Args
	}
	inner, err := p.queryInParentheses()
	return &ast.SubqueryExpr{Node: at, Kind: ast.InSubquery, Operands: operands, Query: inner}, err
}
