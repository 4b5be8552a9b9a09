// Package scan cuts SQL text into tokens by Spark's lexical rules.
//
// Scanning never fails and loses nothing: the tokens' texts, joined, are the
// input. What is wrong with a token is for its reader to say.
package scan

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the class of a token.
type Kind uint8

// The kinds of token.
const (
	End        Kind = iota // the end of the text
	Space                  // white space, no-break spaces included
	Comment                // either style; hints too
	Word                   // a keyword or a bare name
	QuotedName             // `name`
	String                 // 'text', "text" or r'text'
	Number                 // without a sign
	Symbol                 // an operator, or any other character
	Template               // ${variable}, with any word characters glued to it
	Semicolon              // ;
	CellBreak              // %sql, %%sql or -- COMMAND ----------
	Configure              // %%configure and its JSON object
	OtherCell              // the marker of a cell that is not plain SQL
	Unclosed               // a string, name, comment or %%configure that runs to the end
)

// Token is a stretch of the text.
type Token struct {
	Kind   Kind
	Text   string
	Offset int
}

// Blank reports whether the token only separates others.
func (t Token) Blank() bool { return t.Kind == Space || t.Kind == Comment }

// Is reports whether the token is the keyword, in any letter case, or the symbol.
func (t Token) Is(text string) bool {
	return (t.Kind == Word || t.Kind == Symbol) && strings.EqualFold(t.Text, text)
}

// Scanner reads tokens one by one. A copy goes on from the same place.
type Scanner struct {
	text   string
	offset int
	// midLine is set where a % can only be the remainder operator.
	midLine bool
	// afterOperand is set where a dot selects a field rather than starts a number.
	afterOperand bool
}

// New returns a scanner at the start of text.
func New(text string) Scanner { return Scanner{text: text} }

// Next returns the next token, and End from then on.
func (s *Scanner) Next() Token {
	kind, size := s.measure(s.text[s.offset:])
	token := Token{Kind: kind, Text: s.text[s.offset : s.offset+size], Offset: s.offset}
	s.offset += size
	if token.Blank() {
		s.midLine = s.midLine && !strings.ContainsAny(token.Text, "\r\n")
	} else {
		s.midLine = kind != Semicolon
	}
	s.afterOperand = kind == Word || kind == QuotedName || kind == Template || token.Is(")") || token.Is("]")
	return token
}

var longSymbols = []string{"<=>", "<=", ">=", "<>", "!=", "!<", "!>", "==", "||", "::", "->", "=>", "|>"}

func (s *Scanner) measure(rest string) (Kind, int) {
	if rest == "" {
		return End, 0
	}
	if !s.midLine {
		if kind, size := cellMarker(rest); size > 0 {
			return kind, size
		}
	}
	first, width := utf8.DecodeRuneInString(rest)
	switch {
	case isSpace(first):
		return Space, span(rest, isSpace)
	case first == ';':
		return Semicolon, 1
	case strings.HasPrefix(rest, "--"):
		return Comment, lineLength(rest)
	case strings.HasPrefix(rest, "/*"):
		return blockComment(rest)
	case first == '\'' || first == '"':
		return quoted(String, rest, true)
	case first == '`':
		return quoted(QuotedName, rest, false)
	case isRawString(rest):
		if end := strings.IndexByte(rest[2:], rest[1]); end >= 0 {
			return String, end + 3
		}
		return Unclosed, len(rest)
	}
	if size := numberLength(rest); size > 0 && (first != '.' || !s.afterOperand) {
		return Number, size
	}
	if kind, size := word(rest); size > 0 {
		return kind, size
	}
	if i := slices.IndexFunc(longSymbols, func(symbol string) bool { return strings.HasPrefix(rest, symbol) }); i >= 0 {
		return Symbol, len(longSymbols[i])
	}
	return Symbol, width
}

// isSpace also takes the invisible characters that web pages leave in pasted text.
func isSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' || r == '\u2060'
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isWordPart(r rune) bool {
	return r == '_' || isDigit(r) || unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func isRawString(text string) bool {
	return len(text) > 1 && (text[0] == 'r' || text[0] == 'R') && (text[1] == '\'' || text[1] == '"')
}

// span returns the length of the longest prefix made of such characters.
func span(text string, such func(rune) bool) int {
	for i, r := range text {
		if !such(r) {
			return i
		}
	}
	return len(text)
}

func lineLength(text string) int {
	return span(text, func(r rune) bool { return r != '\n' && r != '\r' })
}

func blockComment(text string) (Kind, int) {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			depth--
			i++
			if depth == 0 {
				return Comment, i + 1
			}
		}
	}
	return Unclosed, len(text)
}

// quoted measures up to the closing quote. A doubled quote does not close.
func quoted(kind Kind, text string, backslashes bool) (Kind, int) {
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashes, text[i] == quote && i+1 < len(text) && text[i+1] == quote:
			i++
		case text[i] == quote:
			return kind, i + 1
		}
	}
	return Unclosed, len(text)
}

// numberLength returns 0 unless text starts with a whole number token: 2024_sales is a name.
func numberLength(text string) int {
	size := span(text, isDigit)
	suffixes := []string{"", "BD", "F", "D", "L", "S", "Y"}
	const fractionalSuffixes = 4
	if strings.HasPrefix(text[size:], ".") {
		fraction := span(text[size+1:], isDigit)
		if size+fraction == 0 {
			return 0
		}
		size, suffixes = size+1+fraction, suffixes[:fractionalSuffixes]
	}
	if size == 0 {
		return 0
	}
	if exponent := exponentLength(text[size:]); exponent > 0 {
		size, suffixes = size+exponent, suffixes[:fractionalSuffixes]
	}
	suffix := text[size : size+span(text[size:], isWordPart)]
	size += len(suffix)
	if !slices.Contains(suffixes, strings.ToUpper(suffix)) || VariableLength(text[size:]) > 0 {
		return 0
	}
	return size
}

func exponentLength(text string) int {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return 0
	}
	start := 1
	if text[1] == '+' || text[1] == '-' {
		start = 2
	}
	if digits := span(text[start:], isDigit); digits > 0 {
		return start + digits
	}
	return 0
}

func word(text string) (Kind, int) {
	kind, size := Word, 0
	for {
		size += span(text[size:], isWordPart)
		variable := VariableLength(text[size:])
		if variable == 0 {
			return kind, size
		}
		kind, size = Template, size+variable
	}
}

// VariableLength returns the length of the ${name} that text starts with, or 0.
func VariableLength(text string) int {
	rest, ok := strings.CutPrefix(text, "${")
	if !ok {
		return 0
	}
	name := span(rest, func(r rune) bool { return isWordPart(r) || r == '.' || r == '-' || r == ':' })
	if name == 0 || !strings.HasPrefix(rest[name:], "}") {
		return 0
	}
	return name + len("${}")
}
