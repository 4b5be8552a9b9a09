package grammar

import (
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
)

// call reads name(…), with the keywords that some functions take between their arguments.
func (p *expressionParser) call(at ast.Node) (ast.Expr, error) {
	name, err := p.name()
	if err != nil {
		return nil, err
	}
	p.Next()
	call := &ast.Call{Node: at, Name: strings.ToLower(name)}
	switch call.Name {
	case "cast", "try_cast":
		return p.cast(at, call.Name == "try_cast")
	case "extract":
		err = p.extractArguments(call)
	case "trim":
		err = p.trimArguments(call)
	case "position":
		err = p.keywordArguments(call, "IN")
	case "substring", "substr":
		err = p.keywordArguments(call, "FROM", "FOR")
	case "overlay":
		err = p.keywordArguments(call, "PLACING", "FROM", "FOR")
	default:
		err = p.arguments(call)
	}
	if err != nil {
		return nil, err
	}
	if err := p.expect(")"); err != nil {
		return nil, err
	}
	quoteUnit(call)
	if p.at("FILTER") && is(p.ahead(1), "(") {
		if err := p.expect("FILTER", "(", "WHERE"); err != nil {
			return nil, err
		}
		if call.Filter, err = p.closedBy(")"); err != nil {
			return nil, err
		}
	}
	return p.over(call)
}

func (p *expressionParser) arguments(call *ast.Call) (err error) {
	if p.at(")") {
		return nil
	}
	if p.at("DISTINCT", "ALL") && !p.endsColumn(p.ahead(1)) {
		call.Distinct = is(p.Next(), "DISTINCT")
	}
	call.Args, err = commaList(p.cursor, p.starOrExpression)
	return err
}

func (p *expressionParser) cast(at ast.Node, try bool) (ast.Expr, error) {
	operand, err := p.closedBy("AS")
	if err != nil {
		return nil, err
	}
	to, err := p.dataType()
	if err != nil {
		return nil, err
	}
	return &ast.Cast{Node: at, Operand: operand, To: to.Type, Try: try}, p.expect(")")
}

// keywordArguments reads arguments that are separated by the keywords in turn, or else by commas.
func (p *expressionParser) keywordArguments(call *ast.Call, keywords ...string) error {
	for {
		argument, err := p.value()
		if err != nil {
			return err
		}
		call.Args = append(call.Args, argument)
		if !p.accept(",") && (len(keywords) == 0 || !p.accept(keywords[0])) {
			return nil
		}
		keywords = keywords[min(1, len(keywords)):]
	}
}

func (p *expressionParser) extractArguments(call *ast.Call) error {
	if !isName(p.Peek()) || !is(p.ahead(1), "FROM") {
		return p.keywordArguments(call, "FROM")
	}
	field := p.Next()
	p.Next()
	source, err := p.value()
	call.Args = []ast.Expr{&ast.Literal{Node: node(field.Pos), Kind: ast.StringLiteral, Text: strings.ToLower(textOf(field))}, source}
	return err
}

// trimArguments reads [BOTH|LEADING|TRAILING] [characters] FROM text as Spark's trim(characters, text) and its kin.
func (p *expressionParser) trimArguments(call *ast.Call) error {
	if p.at("BOTH", "LEADING", "TRAILING") && !is(p.ahead(1), ")", ",") {
		call.Name = map[string]string{"BOTH": "trim", "LEADING": "ltrim", "TRAILING": "rtrim"}[strings.ToUpper(p.Next().Value)]
	}
	if p.at("FROM") && !is(p.ahead(1), ")") {
		p.Next()
		return p.keywordArguments(call)
	}
	return p.keywordArguments(call, "FROM")
}

// quoteUnit makes the DAY of timestampadd(DAY, 1, t) and its kin a string, since it is no column.
func quoteUnit(call *ast.Call) {
	switch call.Name {
	case "timestampadd", "timestampdiff", "dateadd", "date_add", "datediff", "date_diff", "timediff":
		if len(call.Args) != 3 {
			return
		}
		if unit, ok := call.Args[0].(*ast.ColumnRef); ok && len(unit.Parts) == 1 {
			call.Args[0] = &ast.Literal{Node: unit.Node, Kind: ast.StringLiteral, Text: strings.ToLower(unit.Parts[0])}
		}
	}
}
