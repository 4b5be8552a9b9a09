package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

// over reads what may follow a call: IGNORE NULLS or RESPECT NULLS, and OVER.
func (p *expressionParser) over(call *ast.Call) (ast.Expr, error) {
	if p.at("IGNORE", "RESPECT") && is(p.ahead(1), "NULLS") {
		call.Nulls = ast.NullTreatment(strings.ToUpper(p.Next().Value + " " + p.Next().Value))
	}
	if !p.at("OVER") || is(p.ahead(1), ",", "FROM") {
		return call, nil
	}
	p.Next()
	window, err := p.window()
	return &ast.Over{Node: call.Node, Call: call, Window: window}, err
}

func (p *expressionParser) window() (window ast.Window, err error) {
	window.Node = node(p.Peek().Pos)
	if !p.accept("(") {
		window.Name, err = p.name()
		return window, err
	}
	if isName(p.Peek()) && is(p.ahead(1), ")") {
		window.Name, err = p.name()
	}
	if err == nil && p.accept("PARTITION", "DISTRIBUTE") {
		window.PartitionBy, err = listAfterBy(p.cursor, p.expression)
	}
	if err == nil && p.accept("ORDER", "SORT") {
		window.OrderBy, err = listAfterBy(p.cursor, p.sortItem)
	}
	if err == nil && p.at("ROWS", "RANGE") {
		window.Frame, err = p.frame()
	}
	if err != nil {
		return window, err
	}
	return window, p.expect(")")
}

func listAfterBy[T any](c cursor, item func() (T, error)) ([]T, error) {
	if err := c.expect("BY"); err != nil {
		return nil, err
	}
	return commaList(c, item)
}

func (p *expressionParser) sortItem() (item ast.SortItem, err error) {
	if item.Expr, err = p.expression(); err != nil {
		return item, err
	}
	item.Descending = !p.accept("ASC") && p.accept("DESC")
	item.NullsFirst = !item.Descending
	if p.accept("NULLS") {
		if item.NullsFirst = p.accept("FIRST"); !item.NullsFirst {
			err = p.expect("LAST")
		}
	}
	return item, err
}

func (p *expressionParser) frame() (_ *ast.Frame, err error) {
	unit := p.Next()
	frame := &ast.Frame{Node: node(unit.Pos), Range: is(unit, "RANGE"), End: ast.Bound{Kind: ast.CurrentRow}}
	between := p.accept("BETWEEN")
	if frame.Start, err = p.bound(); err != nil || !between {
		return frame, err
	}
	if err := p.expect("AND"); err != nil {
		return nil, err
	}
	frame.End, err = p.bound()
	return frame, err
}

func (p *expressionParser) bound() (bound ast.Bound, err error) {
	before, after := ast.UnboundedPreceding, ast.UnboundedFollowing
	if p.accept("CURRENT") {
		return ast.Bound{Kind: ast.CurrentRow}, p.expect("ROW")
	}
	if !p.accept("UNBOUNDED") {
		before, after = ast.Preceding, ast.Following
		if bound.Offset, err = p.value(); err != nil {
			return bound, err
		}
	}
	if bound.Kind = before; p.accept("PRECEDING") {
		return bound, nil
	}
	bound.Kind = after
	return bound, p.expect("FOLLOWING")
}

// namedWindow is one definition of a WINDOW clause.
type namedWindow struct{ built ast.NamedWindow }

func (w *namedWindow) Parse(tokens *lexer.PeekingLexer) (err error) {
	p := newExpressionParser(cursor{tokens})
	w.built.Node = node(p.Peek().Pos)
	if w.built.Name, err = p.name(); err != nil {
		return err
	}
	if err := p.expect("AS"); err != nil {
		return err
	}
	w.built.Window, err = p.window()
	return err
}
