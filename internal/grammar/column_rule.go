package grammar

import (
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// ruledType is a columnType that may also have DEFAULT or GENERATED.
type ruledType struct {
	columnType
	rule table.ColumnRule
}

func (t *ruledType) Parse(tokens *lexer.PeekingLexer) (err error) {
	if !isName(tokens.Peek()) {
		return participle.NextMatch
	}
	p, seen := newExpressionParser(cursor{tokens}), clauseSet{}
	t.field, err = p.dataType()
	for err == nil {
		if err = p.fieldOptions(&t.field, seen); err != nil {
			break
		}
		at := p.Peek().Pos
		switch {
		case p.accept("DEFAULT"):
			t.rule.Default, err = p.storedExpression()
		case p.accept("GENERATED"):
			t.rule, err = p.generation()
		default:
			return nil
		}
		if err == nil {
			err = seen.add("DEFAULT or GENERATED", at)
		}
	}
	return err
}

func (p *expressionParser) generation() (rule table.ColumnRule, err error) {
	byDefault := p.accept("BY")
	if byDefault {
		err = p.expect("DEFAULT", "AS", "IDENTITY")
	} else {
		err = p.expect("ALWAYS", "AS")
	}
	if err != nil {
		return rule, err
	}
	if byDefault || p.accept("IDENTITY") {
		rule.Identity = &table.Identity{Start: 1, Step: 1, AllowsGiven: byDefault}
		return rule, p.sequence(rule.Identity)
	}
	if err = p.expect("("); err != nil {
		return rule, err
	}
	if rule.Generated, err = p.storedExpression(); err != nil {
		return rule, err
	}
	return rule, p.expect(")")
}

// sequence reads any (START WITH n INCREMENT BY m).
func (p *expressionParser) sequence(identity *table.Identity) (err error) {
	if !p.accept("(") {
		return nil
	}
	for seen := (clauseSet{}); err == nil && !p.accept(")"); {
		at, clause, number := p.Peek().Pos, []string{"INCREMENT", "BY"}, &identity.Step
		if p.at("START") {
			clause, number = []string{"START", "WITH"}, &identity.Start
		}
		if err = p.expect(clause...); err == nil {
			*number, err = p.bigint()
		}
		if err == nil {
			err = seen.add(strings.Join(clause, " "), at)
		}
	}
	return err
}

func (p *expressionParser) bigint() (int64, error) {
	sign := ""
	if p.accept("-") {
		sign = "-"
	}
	number, err := strconv.ParseInt(sign+strings.TrimRight(p.Peek().Value, "lL"), 10, 64)
	if err != nil {
		return 0, p.unexpected()
	}
	p.Next()
	return number, nil
}

// storedExpression reads an expression and spells it for a table to keep: on
// one line, without comments, and with variables and arguments put in.
func (p *expressionParser) storedExpression() (string, error) {
	replay := *p.PeekingLexer
	if _, err := p.expression(); err != nil {
		return "", err
	}
	var text strings.Builder
	for previous := (*token)(nil); replay.Cursor() < p.Cursor(); {
		next := replay.Next()
		if previous != nil && !touches(previous, next) {
			text.WriteByte(' ')
		}
		text.WriteString(spellToken(next))
		previous = next
	}
	return text.String(), nil
}

// touches reports whether no space need come between two tokens.
func touches(first, second *token) bool {
	if first.Type != symbolToken && second.Type != symbolToken || is(first, "-") && strings.HasPrefix(second.Value, "-") {
		// A variable's value must not fuse with its neighbour, or start a comment.
		return false
	}
	return is(second, ")", "]", ",") || first.Type <= symbolToken && first.Pos.Offset+len(first.Value) == second.Pos.Offset
}

func spellToken(t *token) string {
	if t.Type >= nullToken {
		return spellArgument(t)
	}
	switch t.Type {
	case stringToken:
		return ast.QuoteString(textOf(t))
	case quotedToken, givenToken:
		return "`" + strings.ReplaceAll(textOf(t), "`", "``") + "`"
	case openVariableToken:
		return "("
	case closeVariableToken:
		return ")"
	default:
		return t.Value
	}
}
