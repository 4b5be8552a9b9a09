package render

import (
	"strconv"

	"github.com/lakesql/lakesql/internal/table"
)

const labelRule = " | "

// verticalPrinter gives each column a line of its own, which suits wide rows. It loses nothing.
type verticalPrinter struct {
	out     *sink
	schema  table.Schema
	options Options
	// labelWidth leaves out the names that are so long that they get lines of their own.
	labelWidth int
	rows       int64
}

func newVerticalPrinter(out *sink, schema table.Schema, options Options) *verticalPrinter {
	p := &verticalPrinter{out: out, schema: schema, options: options}
	for _, column := range schema {
		if width := Width(Printable(column.Name)); options.Width == 0 || width+len(labelRule) <= options.Width*2/3 {
			p.labelWidth = max(p.labelWidth, width)
		}
	}
	return p
}

func (p *verticalPrinter) begin() {}

func (p *verticalPrinter) row(values []table.Value) {
	p.rows++
	p.out.printWrapped("-[ row "+strconv.FormatInt(p.rows, 10)+" ]-", p.options.Width)
	p.fields(values)
}

func (p *verticalPrinter) fields(values []table.Value) {
	rule := labelRule
	if p.labelWidth == 0 && p.options.Width > 0 && p.options.Width < len(rule)+narrowestMarkedLine {
		rule = ""
	}
	for c, value := range values {
		label := Printable(p.schema[c].Name)
		if Width(label) > p.labelWidth {
			p.out.printWrapped(label, p.options.Width)
			label = ""
		}
		lines := []string{humanText(value, p.schema[c], p.options, exactAndRoundedSize)}
		if p.options.Width > 0 {
			lines = wrap(lines[0], p.options.Width-p.labelWidth-len(rule), breakerFor(p.schema[c].Type))
		}
		for _, line := range lines {
			if value.IsNull() {
				line = dimmed(line, p.options)
			}
			p.out.print(label, spaces(p.labelWidth-Width(label)), rule, line, "\n")
			label = ""
		}
	}
}

func (p *verticalPrinter) end() {
	if p.rows == 0 {
		p.out.printWrapped("(0 rows)", p.options.Width)
	}
}

func (p *verticalPrinter) abandon() { p.out.printWrapped("("+incompleteMark+")", p.options.Width) }
