package render

import (
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// verticalPrinter gives each column a line of its own, which suits wide rows.
type verticalPrinter struct {
	out     *sink
	schema  table.Schema
	options Options
	labels  []string
	rows    int64
}

// verticalLabels returns the column names, padded to one width.
func verticalLabels(schema table.Schema) []string {
	labels, width := make([]string, len(schema)), 0
	for c, column := range schema {
		labels[c] = Printable(column.Name)
		width = max(width, Width(labels[c]))
	}
	for c, label := range labels {
		labels[c] += strings.Repeat(" ", width-Width(label)) + " | "
	}
	return labels
}

func (p *verticalPrinter) begin() {}

func (p *verticalPrinter) row(values []table.Value) {
	p.rows++
	p.out.printf("-[ row %d ]-\n", p.rows)
	for c, value := range values {
		p.out.print(p.labels[c], humanText(value, p.schema[c], p.options), "\n")
	}
}

func (p *verticalPrinter) end() {
	if p.rows == 0 {
		p.out.print("(0 rows)\n")
	}
}

func (p *verticalPrinter) abandon() { p.out.print("(", incompleteMark, ")\n") }
