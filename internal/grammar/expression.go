package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

// expression plugs the operator loop into the tag grammar.
type expression struct{ tree ast.Expr }

func (e *expression) Parse(tokens *lexer.PeekingLexer) (err error) {
	e.tree, err = newExpressionParser(cursor{tokens}).expression()
	return err
}

func trees(expressions []expression) []ast.Expr {
	return convert(expressions, func(e expression) ast.Expr { return e.tree })
}

func wholeExpression(tokens []token) (ast.Expr, error) {
	c := read(tokens)
	parsed, err := newExpressionParser(c).expression()
	if err != nil {
		return nil, err
	}
	return parsed, c.expectEnd()
}

// precedence is how tightly an operator binds, in Spark's order.
type precedence int

const (
	noOperator precedence = iota
	disjunction
	conjunction
	negation
	predicate
	comparison
	bitwiseOr
	bitwiseXor
	bitwiseAnd
	shift
	additive
	multiplicative
	prefix
	postfix
)

type infix struct {
	precedence precedence
	// operator is empty where more than a right operand follows.
	operator ast.Operator
}

var infixes = map[string]infix{
	"OR": {disjunction, ast.Or}, "AND": {conjunction, ast.And},
	"NOT": {predicate, ""}, "IS": {predicate, ""}, "IN": {predicate, ""}, "BETWEEN": {predicate, ""},
	"LIKE": {predicate, ""}, "ILIKE": {predicate, ""}, "RLIKE": {predicate, ""}, "REGEXP": {predicate, ""},
	"=": {comparison, ast.Equal}, "==": {comparison, ast.Equal}, "<=>": {comparison, ast.NullSafeEqual},
	"!=": {comparison, ast.NotEqual}, "<>": {comparison, ast.NotEqual},
	"<": {comparison, ast.Less}, "<=": {comparison, ast.LessOrEqual}, "!>": {comparison, ast.LessOrEqual},
	">": {comparison, ast.Greater}, ">=": {comparison, ast.GreaterOrEqual}, "!<": {comparison, ast.GreaterOrEqual},
	"|": {bitwiseOr, ast.BitOr}, "^": {bitwiseXor, ast.BitXor}, "&": {bitwiseAnd, ast.BitAnd},
	"+": {additive, ast.Plus}, "-": {additive, ast.Minus}, "||": {additive, ast.Concat},
	"*": {multiplicative, ast.Times}, "/": {multiplicative, ast.Divide},
	"%": {multiplicative, ast.Remainder}, "DIV": {multiplicative, ast.IntegerDivide},
	"[": {postfix, ""}, ".": {postfix, ""}, "::": {postfix, ""},
}

var operatorWords = []string{"OR", "AND", "NOT", "IS", "IN", "BETWEEN", "LIKE", "ILIKE", "RLIKE", "REGEXP", "DIV"}

// expressionParser reads expressions and types by precedence climbing.
type expressionParser struct {
	cursor
	depth int
}

func newExpressionParser(c cursor) *expressionParser { return &expressionParser{cursor: c} }

// descend counts one level of nesting. The caller undoes it with ascend.
func (p *expressionParser) descend() error {
	if p.depth++; p.depth > maxDepth+1 {
		return tooDeep(position(p.Peek().Pos))
	}
	return nil
}

func (p *expressionParser) ascend() { p.depth-- }

func (p *expressionParser) expression() (ast.Expr, error) { return p.tighterThan(noOperator) }

// value reads an expression that stops before AND, IN and the like.
func (p *expressionParser) value() (ast.Expr, error) { return p.tighterThan(predicate) }

func (p *expressionParser) tighterThan(floor precedence) (ast.Expr, error) {
	defer p.ascend()
	if err := p.descend(); err != nil {
		return nil, err
	}
	left, err := p.prefixed()
	if err != nil {
		return nil, err
	}
	return p.operators(left, floor)
}

// operators is the one loop: it extends left with every operator that binds tighter than floor.
func (p *expressionParser) operators(left ast.Expr, floor precedence) (ast.Expr, error) {
	for range maxChain + 1 {
		next := p.nextInfix()
		var err error
		switch {
		case next.precedence <= floor:
			return left, nil
		case next.precedence == predicate:
			left, err = p.predicate(left)
		case next.precedence == postfix:
			left, err = p.postfix(left)
		case next.precedence == shift:
			left, err = p.shift(left)
		default:
			binary := &ast.Binary{Node: node(p.Next().Pos), Op: next.operator, Left: left}
			binary.Right, err = p.tighterThan(next.precedence)
			left = binary
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, usage("STATEMENT_TOO_COMPLEX", left.Position(), "the expression has more than %d operators in a row", maxChain).
		WithNext("a long chain of ORs can be written as IN (…)")
}

func (p *expressionParser) nextInfix() infix {
	next := p.Peek()
	switch {
	case next.Type != wordToken && next.Type != symbolToken:
		return infix{}
	case p.at("NOT") && is(p.ahead(1), "NULL"):
		// It follows a column's DEFAULT, and is no operator.
		return infix{}
	case p.at("<", ">") && p.repeats(next):
		return infix{precedence: shift}
	}
	return infixes[strings.ToUpper(next.Value)]
}

// repeats reports whether the next token is directly followed by another like it.
func (p *expressionParser) repeats(next *token) bool {
	after := p.ahead(1)
	return is(after, next.Value) && after.Pos.Offset <= next.Pos.Offset+1
}

// shift reads <<, >> and >>>, which are not tokens because >> also closes two types.
func (p *expressionParser) shift(left ast.Expr) (ast.Expr, error) {
	first := p.Next()
	call := &ast.Call{Node: node(first.Pos), Name: "shiftleft"}
	if first.Value == ">" {
		call.Name = "shiftright"
		if p.repeats(first) {
			call.Name = "shiftrightunsigned"
			p.Next()
		}
	}
	p.Next()
	right, err := p.tighterThan(shift)
	call.Args = []ast.Expr{left, right}
	return call, err
}

func (p *expressionParser) prefixed() (ast.Expr, error) {
	floor, operator := prefix, ast.Operator(p.Peek().Value)
	switch {
	case p.at("-") && p.ahead(1).Type == numberToken && !strings.HasPrefix(p.ahead(1).Value, "-"):
		// One literal, since the least integer has no positive counterpart.
		return &ast.Literal{Node: node(p.Next().Pos), Kind: ast.NumberLiteral, Text: "-" + p.Next().Value}, nil
	case p.at("NOT", "!"):
		floor, operator = negation, ast.Not
	case !p.at("+", "-", "~"):
		return p.operand()
	}
	at := node(p.Next().Pos)
	operand, err := p.tighterThan(floor)
	return &ast.Unary{Node: at, Op: operator, Operand: operand}, err
}

func (p *expressionParser) postfix(operand ast.Expr) (ast.Expr, error) {
	operator := p.Next()
	at := node(operator.Pos)
	switch operator.Value {
	case ".":
		field, err := p.name()
		return &ast.FieldAccess{Node: at, Operand: operand, Field: field}, err
	case "::":
		to, err := p.dataType()
		return &ast.Cast{Node: at, Operand: operand, To: to.Type}, err
	}
	index, err := p.closedBy("]")
	return &ast.Index{Node: at, Operand: operand, Index: index}, err
}

// closedBy reads an expression and the keywords or symbols that must follow it.
func (p *expressionParser) closedBy(closing ...string) (ast.Expr, error) {
	inner, err := p.expression()
	if err != nil {
		return nil, err
	}
	return inner, p.expect(closing...)
}

// list reads (a, b, …).
func (p *expressionParser) list() ([]ast.Expr, error) {
	if err := p.expect("("); err != nil {
		return nil, err
	}
	items, err := commaList(p.cursor, p.expression)
	if err != nil {
		return nil, err
	}
	return items, p.expect(")")
}
