package grammar

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
)

// operand reads an expression that no operator holds together.
func (p *expressionParser) operand() (ast.Expr, error) {
	at := node(p.Peek().Pos)
	if literal, err := p.literal(at); literal != nil || err != nil {
		return literal, err
	}
	if inner, err := p.subqueryOperand(at); inner != nil || err != nil {
		return inner, err
	}
	switch {
	case p.Peek().Type == openVariableToken:
		p.Next()
		inner, err := p.expression()
		if err == nil && p.Peek().Type != closeVariableToken {
			err = p.unexpected()
		}
		p.Next()
		return inner, err
	case p.at("("):
		items, err := p.list()
		if len(items) == 1 {
			return items[0], err
		}
		return &ast.Call{Node: at, Name: "struct", Args: items}, err
	case !isName(p.Peek()), p.startsClause():
		return nil, p.unexpected()
	case p.at("CASE") && !p.endsColumn(p.ahead(1)):
		return p.caseExpression(at)
	case is(p.ahead(1), "("):
		return p.call(at)
	case p.at(bareFunctions...):
		return &ast.Call{Node: at, Name: strings.ToLower(p.Next().Value)}, nil
	}
	return p.column(at)
}

// endsColumn reports whether the word before t can only be a column, whatever else it may mean.
func (*expressionParser) endsColumn(t *token) bool {
	return is(t, ",", ")", ".", "=", "==", "!=", "<>", "<", "<=", ">", ">=", "FROM", "AS", "IS")
}

// startsClause spots a missing operand, where the next keyword would pass for a column.
func (p *expressionParser) startsClause() bool {
	switch {
	case p.at("GROUP", "ORDER", "ZORDER"):
		return is(p.ahead(1), "BY")
	case p.at("DRY"):
		return is(p.ahead(1), "RUN")
	}
	return p.at(reservedWords...) && !p.endsColumn(p.ahead(1))
}

func (p *expressionParser) column(at ast.Node) (ast.Expr, error) {
	var dotted dottedName
	if err := dotted.Parse(p.PeekingLexer); err != nil {
		return nil, err
	}
	if p.at("(") {
		return nil, unsupported(at.Pos, "functions with a qualified name")
	}
	return &ast.ColumnRef{Name: dotted.name}, nil
}

// starOrExpression reads an item of a select list or of a call.
func (p *expressionParser) starOrExpression() (ast.Expr, error) {
	start := p.MakeCheckpoint()
	at := p.Peek().Pos
	var qualifier []string
	for isName(p.Peek()) && is(p.ahead(1), ".") {
		qualifier = append(qualifier, textOf(p.Next()))
		p.Next()
	}
	if !slices.Contains(qualifier, "") && p.accept("*") {
		except, err := p.exceptColumns()
		return &ast.Star{Node: node(at), Qualifier: qualifier, Except: except}, err
	}
	p.LoadCheckpoint(start)
	return p.expression()
}

// exceptColumns reads the EXCEPT (a, b) of a star, unless it is the set operator.
func (p *expressionParser) exceptColumns() ([]ast.Name, error) {
	start := p.MakeCheckpoint()
	if !p.accept("EXCEPT") || p.opensQuery() || !p.accept("(") {
		p.LoadCheckpoint(start)
		return nil, nil
	}
	columns, err := commaList(p.cursor, func() (ast.Name, error) {
		var dotted dottedName
		if !isName(p.Peek()) {
			return dotted.name, p.unexpected()
		}
		err := dotted.Parse(p.PeekingLexer)
		return dotted.name, err
	})
	if err != nil {
		return nil, err
	}
	return columns, p.expect(")")
}

func (p *expressionParser) caseExpression(at ast.Node) (_ ast.Expr, err error) {
	p.Next()
	choice := &ast.Case{Node: at}
	if !p.accept("WHEN") {
		if choice.Operand, err = p.closedBy("WHEN"); err != nil {
			return nil, err
		}
	}
	for more := true; more; more = p.accept("WHEN") {
		var when ast.When
		if when.Condition, err = p.closedBy("THEN"); err != nil {
			return nil, err
		}
		if when.Result, err = p.expression(); err != nil {
			return nil, err
		}
		choice.Whens = append(choice.Whens, when)
	}
	if p.accept("ELSE") {
		if choice.Else, err = p.expression(); err != nil {
			return nil, err
		}
	}
	return choice, p.expect("END")
}
