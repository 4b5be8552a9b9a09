package grammar

import (
	"iter"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// piece is the text of at most one statement, without the blanks around it.
type piece struct {
	text   string
	offset int
	// end is what ended it: a semicolon, a marker, the next statement's first word, or End.
	end scan.Token
}

// tokens yields the piece's tokens, blank ones too, at their offsets in the script.
func (p piece) tokens() iter.Seq[scan.Token] {
	return func(yield func(scan.Token) bool) {
		scanner := scan.New(p.text)
		for next := scanner.Next(); next.Kind != scan.End; next = scanner.Next() {
			next.Offset += p.offset
			if !yield(next) {
				return
			}
		}
	}
}

func (p piece) countTokens() (count int) {
	for next := range p.tokens() {
		if !next.Blank() {
			count++
		}
	}
	return count
}

// after returns what follows the piece's first token, without leading blanks.
func (p piece) after(first scan.Token) piece {
	end := p.offset + len(p.text)
	for next := range p.tokens() {
		if next.Offset > first.Offset && !next.Blank() {
			return piece{text: p.text[next.Offset-p.offset:], offset: next.Offset, end: p.end}
		}
	}
	return piece{offset: end, end: p.end}
}

func (p piece) first() scan.Token {
	for next := range p.tokens() {
		return next
	}
	return scan.Token{Offset: p.offset}
}

func endsStatement(t scan.Token) bool {
	return t.Kind == scan.Semicolon || t.Kind == scan.CellBreak || t.Kind == scan.Configure || t.Kind == scan.OtherCell
}

// split cuts a script into statements.
func split(text string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		var open openStatement
		for scanner := scan.New(text); ; {
			next := scanner.Next()
			if next.Blank() {
				open.newLine = open.newLine || strings.ContainsAny(next.Text, "\r\n")
				continue
			}
			closes := next.Kind == scan.End || endsStatement(next)
			if closes || open.endsBefore(next) {
				if !yield(piece{text: text[open.start:open.end], offset: open.start, end: next}) || next.Kind == scan.End {
					return
				}
				open = openStatement{}
			}
			if !closes {
				open.add(next)
			}
		}
	}
}

// openStatement is what split knows of the statement that it is in.
type openStatement struct {
	start, end int
	verb, last scan.Token
	depth      int
	newLine    bool
}

func (o *openStatement) add(next scan.Token) {
	if o.last.Kind == scan.End {
		o.start = next.Offset
	}
	if o.last.Kind == scan.End || o.verb.Is("EXPLAIN") {
		o.verb = next
	}
	switch {
	case next.Is("("):
		o.depth++
	case next.Is(")"):
		o.depth--
	}
	o.last, o.end, o.newLine = next, next.Offset+len(next.Text), false
}

// operandFollows lists the words after which a name such as `set` or `comment` may start a line.
var operandFollows = []string{"WHERE", "BY", "AND", "OR", "NOT", "BETWEEN", "LIKE", "CASE", "WHEN", "THEN", "ELSE", "FROM", "DIV"}

// endsBefore reports whether next starts another statement although no semicolon came.
func (o *openStatement) endsBefore(next scan.Token) bool {
	if !o.newLine || o.depth != 0 || next.Kind != scan.Word || o.last == o.verb || !endsAtLineBreak(o.verb) {
		return false
	}
	unfinished := o.last.Kind == scan.Symbol && !o.last.Is(")") && !o.last.Is("]") || slices.ContainsFunc(operandFollows, o.last.Is)
	return !unfinished && isVerb(next.Text)
}
