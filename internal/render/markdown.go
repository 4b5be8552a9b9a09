package render

import (
	"strings"
	"time"
	"unicode"

	"github.com/lakesql/lakesql/internal/table"
)

// markdownPrinter writes a GitHub-flavoured table whose cells show as plain text.
type markdownPrinter struct {
	out    *sink
	schema table.Schema
	zone   *time.Location
}

func (p *markdownPrinter) begin() {
	for _, column := range p.schema {
		p.out.print("| ", escapeMarkdown(Printable(column.Name)), " ")
	}
	p.out.print("|\n")
	for _, column := range p.schema {
		if column.Type.Kind.Numeric() {
			p.out.print("| ---: ")
		} else {
			p.out.print("| --- ")
		}
	}
	p.out.print("|\n")
}

func (p *markdownPrinter) row(values []table.Value) {
	for c, value := range values {
		p.out.print("| ", escapeMarkdown(humanText(value, p.schema[c], Options{Zone: p.zone}, nil)), " ")
	}
	p.out.print("|\n")
}

// end leaves a blank line, or the next result would continue this table.
func (p *markdownPrinter) end() { p.out.print("\n") }

func (p *markdownPrinter) abandon() { p.out.print("\n(", incompleteMark, ")\n\n") }

func escapeMarkdown(text string) string {
	var escaped strings.Builder
	runes := []rune(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		// An underscore inside a word, as in num_files, is not emphasis.
		if strings.ContainsRune("\\|`*~<[&", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
