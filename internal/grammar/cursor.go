package grammar

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// cursor reads tokens for the rules that are code rather than tags.
//
// Participle drops the error of a rule that has consumed nothing, and tries the
// next. So a rule takes a token before it fails with an explanation.
type cursor struct{ *lexer.PeekingLexer }

// ahead returns the token n places after the next one.
func (c cursor) ahead(n int) *token {
	copied := *c.PeekingLexer
	for range n {
		copied.Next()
	}
	return copied.Peek()
}

// at reports whether the next token is one of the keywords or symbols.
func (c cursor) at(texts ...string) bool { return is(c.Peek(), texts...) }

// accept takes the next token if it is one of the keywords or symbols.
func (c cursor) accept(texts ...string) bool {
	found := c.at(texts...)
	if found {
		c.Next()
	}
	return found
}

// expect takes the keywords or symbols in turn.
func (c cursor) expect(sequence ...string) error {
	for _, text := range sequence {
		if !c.accept(text) {
			return c.unexpected()
		}
	}
	return nil
}

// unexpected fails at the next token. What was expected there is worked out by diagnose.
func (c cursor) unexpected() error { return &participle.UnexpectedTokenError{Unexpected: *c.Peek()} }

func (c cursor) expectEnd() error {
	if !c.Peek().EOF() {
		return c.unexpected()
	}
	return nil
}

func (c cursor) name() (string, error) {
	if !isName(c.Peek()) {
		return "", c.unexpected()
	}
	next := c.Next()
	if textOf(next) == "" {
		return "", usage("INVALID_IDENTIFIER", position(next.Pos), "a name cannot be empty")
	}
	return textOf(next), nil
}

// text takes a string, joined with any that follow it.
func (c cursor) text() (string, error) {
	if c.Peek().Type != stringToken {
		return "", c.unexpected()
	}
	var joined []byte
	for c.Peek().Type == stringToken {
		joined = append(joined, textOf(c.Next())...)
	}
	return string(joined), nil
}

// commaList takes one or more items.
func commaList[T any](c cursor, item func() (T, error)) ([]T, error) {
	var items []T
	for {
		next, err := item()
		if err != nil {
			return nil, err
		}
		items = append(items, next)
		if !c.accept(",") {
			return items, nil
		}
	}
}
