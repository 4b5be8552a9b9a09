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
	fit  table.Fit
	// omitted are the columns that a page had no room for.
	omitted []string

	page      [][]string
	filled    [][]bool
	heldBytes int
	rows      int64
}

func (p *tablePrinter) begin() {}

func (p *tablePrinter) row(values []table.Value) {
	if len(p.page) >= pageRows || p.heldBytes >= pageBytes {
		p.drawPage()
	}
	cells, filled := make([]string, len(values)), make([]bool, len(values))
	for c, value := range values {
		filled[c] = !value.IsNull() && (!holdsSize(p.schema[c]) || value.Int() != 0)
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
	p.page, p.filled = append(p.page, cells), append(p.filled, filled)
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
		note := ""
		if p.omitted != nil {
			note = "; no room for " + strings.Join(p.omitted, ", ")
		}
		p.out.print("(", units.Count(p.rows, "row"), note, ")\n")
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

func (p *tablePrinter) layOut() *layout {
	page := &layout{}
	for c, field := range p.schema {
		column := &pageColumn{name: field.Name, header: Printable(field.Name), align: tw.AlignLeft}
		if p.bars != nil && holdsSize(field) {
			column.header = strings.TrimSuffix(column.header, "_bytes") // the cells have units
		}
		if field.Type.Kind.Numeric() {
			column.align = tw.AlignRight
		}
		for r := range p.page {
			column.cells, column.filled = append(column.cells, p.page[r][c]), append(column.filled, p.filled[r][c])
		}
		page.columns = append(page.columns, column)
	}
	shortenBars := func() {}
	if p.bars != nil {
		drawn := &pageColumn{align: tw.AlignLeft, cells: p.bars.draw(barCells)}
		page.columns = slices.Insert(page.columns, p.bars.column+1, drawn)
		shortenBars = func() { drawn.cells = p.bars.draw(shortBarCells) }
	}
	if p.options.Terminal && p.options.Width > 0 {
		page.fit(p.options.Width, p.fit, shortenBars)
	}
	return page
}

func (p *tablePrinter) drawPage() {
	page := p.layOut()
	var header []string
	var alignment []tw.Align
	rows := make([][]string, len(p.page))
	for _, column := range page.columns {
		header, alignment = append(header, column.header), append(alignment, column.align)
		for r, cell := range column.cells {
			rows[r] = append(rows[r], cell)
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
	err := drawing.Bulk(rows)
	if err == nil {
		err = drawing.Render()
	}
	if p.out.destination.err == nil {
		p.out.destination.err = err
	}
	for _, line := range page.below {
		p.out.print(line, "\n")
	}
	for _, name := range page.omitted {
		if !slices.Contains(p.omitted, name) {
			p.omitted = append(p.omitted, name)
		}
	}
	if p.page, p.filled, p.heldBytes = nil, nil, 0; p.bars != nil {
		p.bars.pending = nil
	}
}
