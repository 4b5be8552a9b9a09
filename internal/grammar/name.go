package grammar

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

// identifier is one name: any word, or anything in backticks.
type identifier struct{ text string }

func (i *identifier) Parse(tokens *lexer.PeekingLexer) (err error) {
	if !isName(tokens.Peek()) {
		return participle.NextMatch
	}
	i.text, err = cursor{tokens}.name()
	return err
}

// bareAlias is an alias without AS.
type bareAlias struct{ identifier }

func (a *bareAlias) Parse(tokens *lexer.PeekingLexer) error {
	if is(tokens.Peek(), clauseWords...) {
		return participle.NextMatch
	}
	return a.identifier.Parse(tokens)
}

// itemAlias is a bareAlias in a select list, where what follows can show a clause's word to be a name.
type itemAlias struct{ bareAlias }

func (a *itemAlias) Parse(tokens *lexer.PeekingLexer) error {
	if c := (cursor{tokens}); !c.at(reservedWords...) && is(c.ahead(1), ",", "FROM") {
		return a.identifier.Parse(tokens)
	}
	return a.bareAlias.Parse(tokens)
}

// text is a string literal.
type text struct{ value string }

func (t *text) Parse(tokens *lexer.PeekingLexer) (err error) {
	if tokens.Peek().Type != stringToken {
		return participle.NextMatch
	}
	t.value, err = cursor{tokens}.text()
	return err
}

func (t *text) optional() *string {
	if t == nil {
		return nil
	}
	return &t.value
}

// dottedName is the name of a schema or a column.
type dottedName struct {
	name ast.Name
	// lastQuoted is set when the last part was in backticks.
	lastQuoted bool
}

func (n *dottedName) Parse(tokens *lexer.PeekingLexer) error {
	c := cursor{tokens}
	if !isName(c.Peek()) {
		return participle.NextMatch
	}
	n.name.Node = node(c.Peek().Pos)
	for more := true; more; more = c.accept(".") {
		n.lastQuoted = c.Peek().Type == quotedToken
		part, err := c.name()
		if err != nil {
			return err
		}
		n.name.Parts = append(n.name.Parts, part)
	}
	return nil
}

func (n *dottedName) optional() *ast.Name {
	if n == nil {
		return nil
	}
	return &n.name
}

func names(dotted []dottedName) []ast.Name {
	return convert(dotted, func(n dottedName) ast.Name { return n.name })
}

// convert maps a list, and keeps an empty one nil.
func convert[From, To any](items []From, each func(From) To) []To {
	converted := slices.Grow([]To(nil), len(items))
	for _, item := range items {
		converted = append(converted, each(item))
	}
	return converted
}

// tableName is a dotted name, 'path' or format.`path`.
type tableName struct{ name ast.TableName }

var (
	tableFormats = []string{"delta", "iceberg"}
	// fileFormats are likelier names of schemas, so they mark a path only if it looks like one.
	fileFormats = []string{"parquet", "csv", "json", "orc", "avro", "text"}
)

func (t *tableName) Parse(tokens *lexer.PeekingLexer) error {
	t.name.Node = node(tokens.Peek().Pos)
	if tokens.Peek().Type == stringToken {
		if t.name.Path = textOf(tokens.Next()); t.name.Path == "" {
			return usage("INVALID_EMPTY_LOCATION", t.name.Pos, "a table's path cannot be empty")
		}
		return nil
	}
	var dotted dottedName
	if err := dotted.Parse(tokens); err != nil {
		return err
	}
	parts := dotted.name.Parts
	if format := strings.ToLower(parts[0]); len(parts) == 2 && dotted.lastQuoted &&
		(slices.Contains(tableFormats, format) || slices.Contains(fileFormats, format) && strings.ContainsAny(parts[1], `/\.`)) {
		t.name.Format, t.name.Path = format, parts[1]
	} else {
		t.name.Parts = parts
	}
	return nil
}
