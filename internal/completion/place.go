package completion

import (
	"strings"

	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/grammar/scan"
	"github.com/lakesql/lakesql/internal/table"
)

// place is the cursor's surroundings in a statement: before, qualifier, typed, after.
type place struct {
	text   string
	cursor int
	// start is the offset of the word at the cursor, with its quote.
	start int
	// typed is that word up to the cursor, decoded.
	typed string
	quote string
	// quoteClosed says that the closing quote lies after the cursor.
	quoteClosed bool
	// qualifier holds the names that dots join to the word, from qualifierStart on.
	qualifier      []string
	qualifierStart int
	// beginning is the statement up to the qualifier, and before holds its tokens.
	beginning     string
	before, after []scan.Token
}

// locate fails inside a comment, and just after a value.
func locate(text string, cursor int) (place, bool) {
	p := place{text: text, cursor: cursor, start: cursor}
	word, rest := tokenAt(text, cursor), cursor
	end := word.Offset + len(word.Text)
	switch kind := word.Kind; {
	case kind == scan.Comment, kind == scan.Template, kind == scan.String && cursor == end:
		return p, false
	case kind == scan.Word, kind == scan.Number:
		p.start, p.typed, rest = word.Offset, text[word.Offset:cursor], end
	case kind == scan.String, kind == scan.QuotedName, kind == scan.Unclosed:
		if p.start, p.quote = word.Offset, word.Text[:1]; !strings.ContainsAny(p.quote, "'\"`") {
			return p, false
		}
		whole := text[p.start:cursor]
		if kind == scan.Unclosed || cursor < end {
			whole += p.quote
		}
		if kind != scan.Unclosed {
			p.quoteClosed, rest = cursor < end, end
		}
		p.typed = decode(tokenAt(whole, 1))
	}
	first := min(grammar.LastStatement(text[:cursor]), p.start)
	p.before, p.after, p.qualifierStart = tokens(text[:p.start], first), tokens(text, rest), p.start
	for n := len(p.before); n >= 2 && p.before[n-1].Is(".") && isName(p.before[n-2]) && !p.inString(); n -= 2 {
		p.qualifier = append([]string{decode(p.before[n-2])}, p.qualifier...)
		p.qualifierStart, p.before = p.before[n-2].Offset, p.before[:n-2]
	}
	p.beginning = text[first:p.qualifierStart]
	return p, true
}

// tokenAt returns the token that holds the byte before an offset.
func tokenAt(text string, offset int) scan.Token {
	for scanner := scan.New(text); offset > 0; {
		if token := scanner.Next(); token.Offset+len(token.Text) >= offset {
			return token
		}
	}
	return scan.Token{}
}

// tokens lists those of one statement from an offset on, without the blank ones.
func tokens(text string, offset int) (list []scan.Token) {
	scanner := scan.New(text[offset:])
	for token := scanner.Next(); token.Kind != scan.End && token.Kind != scan.Semicolon; token = scanner.Next() {
		if token.Offset += offset; !token.Blank() {
			list = append(list, token)
		}
	}
	return list
}

func tokenOf(list []scan.Token, index int) scan.Token {
	if index < 0 || index >= len(list) {
		return scan.Token{}
	}
	return list[index]
}

func isName(token scan.Token) bool { return token.Kind == scan.Word || token.Kind == scan.QuotedName }

func decode(token scan.Token) string {
	if token.Kind != scan.String && token.Kind != scan.QuotedName {
		return token.Text
	}
	text, _ := scan.Unquote(token, nil) // only a variable can fail
	return text
}

// escape spells text for the inside of a quote, or for none.
func escape(text, quote string) string {
	switch quote {
	case "":
		return text
	case "`":
		return strings.ReplaceAll(text, "`", "``")
	}
	return strings.NewReplacer(`\`, `\\`, quote, `\`+quote, "${", `\${`).Replace(text)
}

func quoteName(name string, always bool) string {
	if always || grammar.IsReserved(name) {
		return "`" + escape(name, "`") + "`"
	}
	return table.QuoteName(name)
}

func (p *place) inString() bool { return p.quote != "" && p.quote != "`" }

// back returns the nth token before the word and its qualifier.
func (p *place) back(n int) scan.Token { return tokenOf(p.before, len(p.before)-n) }

// follows reports whether the words come just before the word and its qualifier.
func (p *place) follows(words ...string) bool {
	for i, word := range words {
		if !p.back(len(words) - i).Is(word) {
			return false
		}
	}
	return true
}

// introducer is the last word, IF EXISTS and EXTENDED aside.
func (p *place) introducer() scan.Token {
	n := 1
	for isOneOf(p.back(n), "IF", "EXISTS", "EXTENDED") {
		n++
	}
	return p.back(n)
}

// word returns the statement's nth token, counted from 0 and after any EXPLAIN.
func (p *place) word(n int) scan.Token {
	if tokenOf(p.before, 0).Is("EXPLAIN") {
		n++
	}
	return tokenOf(p.before, n)
}

// openBracket returns the index in before of the bracket that the cursor is in, or -1.
func (p *place) openBracket() int {
	for i, depth := len(p.before)-1, 0; i >= 0; i-- {
		if p.before[i].Is(")") {
			depth++
		} else if p.before[i].Is("(") {
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// joinQualifier makes the qualifier a part of the word, for keys that have dots in them.
func (p *place) joinQualifier() {
	if p.quote == "" {
		p.start, p.typed, p.qualifier = p.qualifierStart, p.text[p.qualifierStart:p.cursor], nil
	}
}
