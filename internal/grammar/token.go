package grammar

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// The limits on one statement.
const (
	maxStatementBytes = 16 << 20
	maxTokens         = 2_000_000
	// maxDepth bounds the nesting of brackets, of expressions and of types.
	maxDepth = 200
	// maxChain bounds the operators in a row, each of which makes the tree one level deeper.
	maxChain = 10_000
)

// token is what the rules read: decoded, and with variables put in.
type token = lexer.Token

// The types of token.
const (
	wordToken lexer.TokenType = iota
	numberToken
	symbolToken
	// The Value of the next three is textMark and the decoded text, so that no rule takes it for a keyword.
	stringToken
	quotedToken
	// givenToken is a bare name from a variable or from IDENTIFIER.
	givenToken
	// These two enclose an expression from a variable. Their Value is the ${name}.
	openVariableToken
	closeVariableToken
	// The rest come from arguments. Except for a double, their Value starts with textMark.
	nullToken
	booleanToken
	doubleToken
	binaryToken
	timestampToken
	intervalToken
)

const textMark = "'"

func textOf(t *token) string { return strings.TrimPrefix(t.Value, textMark) }

func isName(t *token) bool {
	return t.Type == wordToken || t.Type == quotedToken || t.Type == givenToken
}

// is reports whether t is one of the keywords or symbols.
func is(t *token, texts ...string) bool {
	return (t.Type == wordToken || t.Type == symbolToken) &&
		slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(t.Value, text) })
}

// tokenTypes names the types for the rules' tags.
type tokenTypes struct{}

func (tokenTypes) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Word": wordToken, "Number": numberToken, "String": stringToken, "Quoted": quotedToken, "Given": givenToken,
		"Boolean": booleanToken, "Double": doubleToken,
	}
}

func (tokenTypes) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("the rules read prepared tokens only")
}

// tokenList feeds participle a list that ends with EOF.
type tokenList []token

func (l *tokenList) Next() (token, error) {
	next := (*l)[0]
	*l = (*l)[1:]
	return next, nil
}

func read(tokens []token) cursor {
	list := tokenList(tokens)
	peeking, _ := lexer.Upgrade(&list) // a tokenList never fails
	return cursor{peeking}
}

// tokenize returns a piece's tokens, with a last EOF just after its text.
func (s *source) tokenize(p piece) ([]token, error) {
	if err := s.checkSize(p); err != nil {
		return nil, err
	}
	// Counting first is far cheaper than growing the list for a long VALUES.
	tokens := make([]token, 0, min(p.countTokens(), maxTokens)+1)
	depth, markerEnd := 0, 0
	var finder markerFinder
	for next := range p.tokens() {
		if next.Blank() || next.Offset < markerEnd {
			continue
		}
		var err error
		if marker := finder.marker(s.text, next); marker != "" {
			var value Value
			value, err = s.parameters.bind(marker, s.position(next.Offset))
			tokens, markerEnd = append(tokens, value.token(s.locate(next.Offset))), next.Offset+len(marker)
		} else if tokens, err = s.appendToken(tokens, next); err == nil && next.Is(")") {
			tokens, err = spellOutIdentifier(tokens)
		}
		if err != nil {
			return nil, err
		}
		switch {
		case next.Is("("):
			depth++
		case next.Is(")"):
			depth--
		}
		if depth > maxDepth {
			return nil, tooDeep(s.position(next.Offset))
		}
		if len(tokens) > maxTokens {
			return nil, tooLarge(s.position(p.offset), "%d words, values and symbols", maxTokens)
		}
	}
	return append(tokens, lexer.EOFToken(s.locate(p.offset+len(p.text)))), nil
}

func (s *source) checkSize(p piece) error {
	if len(p.text) > maxStatementBytes {
		return tooLarge(s.position(p.offset), "%d MiB", maxStatementBytes>>20)
	}
	return nil
}

func (s *source) appendToken(tokens []token, next scan.Token) ([]token, error) {
	if err := s.checkToken(next); err != nil {
		return nil, err
	}
	made := token{Type: symbolToken, Value: next.Text, Pos: s.locate(next.Offset)}
	switch next.Kind {
	case scan.Word:
		made.Type = wordToken
	case scan.Number:
		made.Type = numberToken
	case scan.Template:
		if s.resolve != nil {
			substituted, err := s.substitute(next)
			return append(tokens, substituted...), err
		}
	case scan.String, scan.QuotedName:
		text, err := scan.Unquote(next, s.resolve)
		if err != nil {
			return nil, err
		}
		made.Type, made.Value = stringToken, textMark+text
		if next.Kind == scan.QuotedName {
			made.Type = quotedToken
		}
	}
	return append(tokens, made), nil
}

const curlyQuotes = "‘’‚‛“”„‟"

// checkToken refuses what is wrong in any statement.
func (s *source) checkToken(t scan.Token) error {
	if t.Kind != scan.Symbol && t.Kind != scan.Unclosed {
		return nil
	}
	if strings.HasPrefix(t.Text, "/*") {
		return usage("UNCLOSED_BRACKETED_COMMENT", s.position(t.Offset), "this comment is never closed").
			WithNext("close it with */; comments nest, so each /* inside it needs its own")
	}
	line, _, _ := strings.Cut(t.Text, "\n")
	if strings.HasPrefix(t.Text, "%") {
		line = t.Text
	}
	if i := strings.IndexAny(line, curlyQuotes); i >= 0 {
		return curlyQuote(s.position(t.Offset+i), line[i:])
	}
	switch {
	case t.Kind == scan.Symbol:
		return nil
	case t.Text[0] == '%':
		return badConfigure(s.position(t.Offset), "its JSON object is missing or never closed")
	case t.Text[0] == '`':
		return syntaxError(s.position(t.Offset), "this quoted name is never closed").WithNext("close it with a backtick")
	}
	unclosed := syntaxError(s.position(t.Offset), "this string is never closed")
	if strings.Contains(line, `\`+t.Text[:1]) {
		return unclosed.WithNext(`a backslash escapes the quote after it; write \\ for the backslash itself`)
	}
	return unclosed.WithNext("add the closing quote, or look for a stray one before it")
}

// curlyQuote names the quote that text starts with.
func curlyQuote(at fault.Position, text string) error {
	quote, _ := utf8.DecodeRuneInString(text)
	return syntaxError(at, "%c (%U) is a curly quote, which SQL does not take", quote, quote).
		WithNext(`type a straight ' or " in its place`)
}
