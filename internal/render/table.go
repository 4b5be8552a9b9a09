package render

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// A page ends at whichever of these it reaches first.
const (
	pageRows  = 1000
	pageBytes = 4 << 20
)

// tablePrinter draws a table for each page of rows. Column widths must be known
// before the first line is drawn, and tablewriter's own streaming cuts values.
type tablePrinter struct {
	out     *sink
	schema  table.Schema
	options Options
	// bars is nil unless they are drawn.
	bars *bars

	page      [][]string
	heldBytes int
	rows      int64
}

func (p *tablePrinter) begin() {}

func (p *tablePrinter) row(values []table.Value) {
	if len(p.page) >= pageRows || p.heldBytes >= pageBytes {
		p.drawPage()
	}
	cells := make([]string, len(values))
	for c, value := range values {
		// Bars are for an overview, which exact sizes would make too wide.
		if p.bars != nil && holdsSize(p.schema[c]) && !value.IsNull() {
			cells[c] = units.Bytes(value.Int())
		} else {
			cells[c] = humanText(value, p.schema[c], p.options)
		}
		p.heldBytes += len(cells[c])
	}
	if p.bars != nil {
		p.bars.measure(values)
	}
	p.page = append(p.page, cells)
	p.rows++
}

func (p *tablePrinter) end() {
	if p.rows == 1 && p.options.Width > 0 && !p.options.NoHeader && p.firstRowWidth() > p.options.Width {
		for c, label := range verticalLabels(p.schema) {
			p.out.print(label, p.page[0][c], "\n")
		}
	} else {
		p.drawPage()
	}
	if p.options.Terminal {
		p.out.print("(", units.Count(p.rows, "row"), ")\n")
	}
}

func (p *tablePrinter) abandon() {
	p.drawPage()
	p.out.print("(", incompleteMark, ")\n")
}

// firstRowWidth returns the width of a table of the header and the first row.
func (p *tablePrinter) firstRowWidth() int {
	width := Width("│")
	for c, column := range p.schema {
		width += max(Width(Printable(column.Name)), Width(p.page[0][c])) + Width("  │")
	}
	return width
}

func (p *tablePrinter) drawPage() {
	header, alignment := make([]string, len(p.schema)), make([]tw.Align, len(p.schema))
	for c, column := range p.schema {
		header[c], alignment[c] = Printable(column.Name), tw.AlignLeft
		if p.bars != nil && holdsSize(column) {
			header[c] = strings.TrimSuffix(header[c], "_bytes") // the cells have units
		}
		if column.Type.Kind.Numeric() {
			alignment[c] = tw.AlignRight
		}
	}
	if p.bars != nil {
		at := p.bars.column + 1
		header, alignment = slices.Insert(header, at, ""), slices.Insert(alignment, at, tw.AlignLeft)
		for r, bar := range p.bars.draw() {
			p.page[r] = slices.Insert(p.page[r], at, bar)
		}
	}
	drawing := tablewriter.NewTable(p.out,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off),
		tablewriter.WithHeaderAlignmentConfig(tw.CellAlignment{PerColumn: alignment}),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: alignment}),
	)
	if !p.options.NoHeader {
		drawing.Header(header)
	}
	err := drawing.Bulk(p.page)
	if err == nil {
		err = drawing.Render()
	}
	if p.out.destination.err == nil {
		p.out.destination.err = err
	}
	p.page, p.heldBytes = nil, 0
}
