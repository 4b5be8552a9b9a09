package render

import (
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// dialect is how a delimited format separates and protects its fields.
type dialect struct {
	separator, null string
	protect         func(field string) string
	// incomplete is a last line that a strict reader of the format rejects.
	incomplete string
}

// As in PostgreSQL's COPY, NULL is an empty field and the empty string is "".
// encoding/csv cannot write that difference.
var csvDialect = dialect{
	separator: ",",
	protect: func(field string) string {
		if field != "" && !strings.ContainsAny(field, ",\"\r\n") && strings.TrimSpace(field) == field {
			return field
		}
		return `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
	},
	incomplete: `"` + incompleteMark,
}

// As in PostgreSQL's text format, a row is always one line.
var tsvDialect = dialect{
	separator:  "\t",
	null:       `\N`,
	protect:    strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`).Replace,
	incomplete: `\.` + incompleteMark,
}

// delimitedPrinter writes a header line and a line for each row.
type delimitedPrinter struct {
	dialect
	out     *sink
	schema  table.Schema
	options Options
}

func (p *delimitedPrinter) begin() {
	if p.options.NoHeader {
		return
	}
	for c, column := range p.schema {
		p.field(c, p.protect(column.Name))
	}
	p.out.print("\n")
}

func (p *delimitedPrinter) row(values []table.Value) {
	for c, value := range values {
		switch columnType := p.schema[c].Type; {
		case value.IsNull():
			p.field(c, p.null)
		case columnType.Kind.Nested():
			// Spark's own spelling, [a, b], cannot be read back.
			p.field(c, p.protect(string(appendJSON(nil, value, columnType, p.options.Zone))))
		default:
			p.field(c, p.protect(valueText(value, columnType, p.options.Zone)))
		}
	}
	p.out.print("\n")
}

func (p *delimitedPrinter) field(column int, text string) {
	if column > 0 {
		p.out.print(p.separator)
	}
	if p.options.Terminal {
		text = Printable(text)
	}
	p.out.print(text)
}

func (p *delimitedPrinter) end() {}

func (p *delimitedPrinter) abandon() { p.out.print(p.incomplete, "\n") }
