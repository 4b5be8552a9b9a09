package grammar

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
)

// valueWords are the bare words that are values rather than names.
var valueWords = append([]string{"NULL", "TRUE", "FALSE"}, bareFunctions...)

// bareFunctions are called without parentheses. A column of such a name needs backticks.
var bareFunctions = []string{"CURRENT_DATE", "CURRENT_TIMESTAMP"}

var typedLiterals = map[string]ast.LiteralKind{
	"DATE": ast.DateLiteral, "TIMESTAMP": ast.TimestampLiteral, "TIMESTAMP_LTZ": ast.TimestampLiteral,
	"TIMESTAMP_NTZ": ast.TimestampNTZLiteral, "X": ast.BinaryLiteral,
}

// literal reads a constant, and returns nil if none comes next.
func (p *expressionParser) literal(at ast.Node) (ast.Expr, error) {
	switch next := p.Peek(); {
	case next.Type == numberToken:
		return &ast.Literal{Node: at, Kind: ast.NumberLiteral, Text: p.Next().Value}, nil
	case next.Type == stringToken:
		text, err := p.text()
		return &ast.Literal{Node: at, Kind: ast.StringLiteral, Text: text}, err
	case next.Type >= nullToken:
		return argumentExpression(p.Next()), nil
	case next.Type != wordToken:
		return nil, nil
	case p.accept("NULL"):
		return &ast.Literal{Node: at, Kind: ast.NullLiteral}, nil
	case p.at("TRUE", "FALSE"):
		return &ast.Literal{Node: at, Kind: ast.BooleanLiteral, Text: strings.ToLower(p.Next().Value)}, nil
	case p.at("INTERVAL") && (p.ahead(1).Type == stringToken || p.ahead(1).Type == numberToken || p.termAt(1)):
		return p.interval(at)
	case p.ahead(1).Type == stringToken:
		return p.typedLiteral(at)
	}
	return nil, nil
}

func (p *expressionParser) typedLiteral(at ast.Node) (ast.Expr, error) {
	if p.at("TIME") {
		p.Next()
		return nil, usage("UNSUPPORTED_TYPED_LITERAL", at.Pos, "lakesql does not support TIME literals")
	}
	kind, ok := typedLiterals[strings.ToUpper(p.Peek().Value)]
	if !ok {
		return nil, nil
	}
	p.Next()
	text, err := p.text()
	if kind == ast.BinaryLiteral {
		decoded, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text)
		if err != nil {
			return nil, usage("INVALID_TYPED_LITERAL", at.Pos, "X'…' takes hexadecimal digits only")
		}
		text = string(decoded)
	}
	return &ast.Literal{Node: at, Kind: kind, Text: text}, err
}

var intervalUnits = []string{"year", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond"}

// unitOf returns the singular of the unit that t names, or "".
func unitOf(t *token) string {
	if unit := strings.TrimSuffix(strings.ToLower(t.Value), "s"); t.Type == wordToken && slices.Contains(intervalUnits, unit) {
		return unit
	}
	return ""
}

// termAt reports whether an amount and its unit lie n tokens ahead.
func (p *expressionParser) termAt(n int) bool {
	if is(p.ahead(n), "+", "-") {
		n++
	}
	amount := p.ahead(n)
	return (amount.Type == numberToken || amount.Type == doubleToken || amount.Type == stringToken) && unitOf(p.ahead(n+1)) != ""
}

func (p *expressionParser) interval(at ast.Node) (ast.Expr, error) {
	p.Next()
	if !p.termAt(0) {
		amount := p.Next()
		if amount.Type == numberToken {
			return nil, p.unexpected()
		}
		return &ast.Interval{Node: at, Text: textOf(amount)}, nil
	}
	var terms []string
	for p.termAt(0) {
		amount := p.signedAmount()
		unit := p.Next()
		if len(terms) == 0 && p.accept("TO") {
			if unitOf(p.Peek()) == "" {
				return nil, p.unexpected()
			}
			return &ast.Interval{Node: at, Text: amount, From: unitOf(unit), To: unitOf(p.Next())}, nil
		}
		if strings.ContainsFunc(amount, func(r rune) bool { return !strings.ContainsRune("0123456789.+-", r) }) {
			return nil, usage("INVALID_INTERVAL_FORMAT", at.Pos, "the amount before %s must be a plain number", unit.Value)
		}
		terms = append(terms, amount, strings.ToLower(unit.Value))
	}
	return &ast.Interval{Node: at, Text: strings.Join(terms, " ")}, nil
}

// signedAmount folds a sign into the number or string after it.
func (p *expressionParser) signedAmount() string {
	negative := p.at("-")
	p.accept("+", "-")
	amount := strings.TrimSpace(textOf(p.Next()))
	if !negative {
		return amount
	}
	if positive, ok := strings.CutPrefix(amount, "-"); ok {
		return positive
	}
	return "-" + strings.TrimPrefix(amount, "+")
}
