// Package highlight colours SQL as it is typed. It cuts text with the parser's
// own scanner, so what looks like a string or a comment is one.
package highlight

import (
	"slices"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/grammar/scan"
	"github.com/lakesql/lakesql/internal/lineedit"
)

// The styles use the terminal's own palette, which suits its background.
const (
	keywordStyle  = "1;34"
	stringStyle   = "32"
	numberStyle   = "35"
	commentStyle  = "2"
	variableStyle = "36"
)

var keywords = sync.OnceValue(grammar.Keywords)

// SQL returns the coloured stretches of text, in order.
func SQL(text string) []lineedit.Span {
	var spans []lineedit.Span
	scanner := scan.New(text)
	for token := scanner.Next(); token.Kind != scan.End; token = scanner.Next() {
		end := token.Offset + len(token.Text)
		qualified := strings.HasSuffix(text[:token.Offset], ".") || strings.HasPrefix(text[end:], ".")
		if style := styleOf(token); style != "" && (token.Kind != scan.Word || !qualified) {
			spans = append(spans, lineedit.Span{Start: token.Offset, End: end, Style: style})
		}
	}
	return spans
}

func styleOf(token scan.Token) string {
	switch token.Kind {
	case scan.Word:
		if _, found := slices.BinarySearch(keywords(), strings.ToUpper(token.Text)); found {
			return keywordStyle
		}
	case scan.String:
		return stringStyle
	case scan.Number:
		return numberStyle
	case scan.Comment, scan.CellBreak:
		return commentStyle
	case scan.Template:
		return variableStyle
	case scan.Unclosed:
		if token.Text[0] == '/' {
			return commentStyle
		} else if token.Text[0] != '`' && token.Text[0] != '%' {
			return stringStyle
		}
	}
	return ""
}
