package grammar

import (
	"maps"
	"slices"
	"time"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

func (s *source) lookUpIn(variables map[string]string) scan.Resolver {
	return func(name string, offset int) (string, error) {
		value, ok := variables[name]
		if !ok {
			return "", usage("UNDEFINED_VARIABLE", s.position(offset), "the variable ${%s} has no value", name).
				WithNext(`give it one with --var %s=…; inside a string, \${ stays as it is`, name).
				Suggest(name, slices.Sorted(maps.Keys(variables)))
		}
		return value, nil
	}
}

// substitute returns the tokens that a variable outside quotes stands for. The
// value is scanned and parsed alone, so nothing in it can reach the text around
// it. Errors never show the value, which may be a secret.
func (s *source) substitute(template scan.Token) ([]token, error) {
	value, err := scan.Expand(template.Text, template.Offset, s.resolve)
	if err != nil {
		return nil, err
	}
	at := s.locate(template.Offset)
	refuse := func(problem string) *fault.Error {
		return usage("INVALID_VARIABLE_VALUE", position(at), "the value of %s %s", template.Text, problem).
			WithNext("to use it as text write '%s', and as one name `%[1]s`", template.Text)
	}
	if looksLikeDate(value) {
		return nil, refuse("looks like a date, but without quotes it would be a subtraction")
	}
	tokens, ok := tokenizeValue(value)
	if glued := scan.VariableLength(template.Text) != len(template.Text); ok && glued {
		if !isDottedName(tokens[:len(tokens)-1]) && (len(tokens) != 2 || tokens[0].Type != numberToken) {
			return nil, refuse("is not a name or a number")
		}
	}
	if ok {
		tokens, ok = sealItems(tokens, template.Text)
	}
	if !ok {
		return nil, refuse("is not a number, a name, a column list or a predicate")
	}
	for i := range tokens {
		tokens[i].Pos = at
	}
	return tokens, nil
}

func looksLikeDate(value string) bool {
	_, err := time.Parse("2006-1-2", value)
	return err == nil
}

// tokenizeValue refuses comments, which in a value are more likely a slip than a remark.
func tokenizeValue(value string) ([]token, bool) {
	whole := piece{text: value}
	for next := range whole.tokens() {
		if next.Kind == scan.Comment {
			return nil, false
		}
	}
	tokens, err := newSource(value, "").tokenize(whole)
	return tokens, err == nil
}

// sealItems parses a list of expressions, and returns it with each item sealed.
func sealItems(tokens []token, variable string) ([]token, bool) {
	var sealed []token
	for c := read(tokens); ; sealed = append(sealed, *c.Next()) {
		start := c.Cursor()
		// A name may be any word, even one that could not start an expression.
		end := start + slices.IndexFunc(tokens[start:], func(t token) bool { return t.EOF() || is(&t, ",") })
		if isDottedName(tokens[start:end]) {
			for c.Cursor() < end {
				c.Next()
			}
		} else if _, err := newExpressionParser(c).expression(); err != nil {
			return nil, false
		}
		sealed = append(sealed, seal(tokens[start:c.Cursor()], variable)...)
		if !c.at(",") {
			return sealed, c.Peek().EOF()
		}
	}
}

// seal keeps a name from acting as a keyword, and an expression from being regrouped.
func seal(item []token, variable string) []token {
	last := &item[len(item)-1]
	switch {
	case len(item) == 1 && is(last, valueWords...):
		return item
	case isDottedName(item):
		return sealName(item)
	case len(item) == 1, len(item) == 2 && is(&item[0], "-") && last.Type == numberToken:
		return item
	}
	return slices.Concat(enclosing(openVariableToken, variable), item, enclosing(closeVariableToken, variable))
}

func sealName(name []token) []token {
	for i, part := range name {
		if part.Type == wordToken {
			name[i].Type, name[i].Value = givenToken, textMark+part.Value
		}
	}
	return name
}

func enclosing(kind lexer.TokenType, variable string) []token {
	return []token{{Type: kind, Value: variable}}
}

func isDottedName(tokens []token) bool {
	for i := range tokens {
		if i%2 == 0 && !isName(&tokens[i]) || i%2 == 1 && !is(&tokens[i], ".") {
			return false
		}
	}
	return len(tokens)%2 == 1
}
