package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// A page ends at whichever of these it reaches first.
const (
	pageRows  = 1000
	pageBytes = 4 << 20
)

// tablePrinter draws a table for each page of rows, since column widths must be
// known before the first line is drawn.
type tablePrinter struct {
	out     *sink
	schema  table.Schema
	options Options
	// bars is nil unless they are drawn.
	bars *bars
	fit  table.Fit

	page      [][]table.Value
	texts     [][]string
	heldBytes int
	rows      int64

	// upright, once set, prints the remaining pages.
	upright *verticalPrinter
	// omitted holds the columns that some page had no room for, by position.
	omitted []int
	cut     bool
}

func (p *tablePrinter) begin() {}

func (p *tablePrinter) row(values []table.Value) {
	if len(p.page) >= pageRows || p.heldBytes >= pageBytes {
		if p.drawPage(); p.options.Terminal {
			_ = p.out.Flush() // the destination keeps the error
		}
	}
	texts := make([]string, len(values))
	for c, value := range values {
		texts[c] = humanText(value, p.schema[c], p.options, roundedSize)
		p.heldBytes += len(texts[c])
	}
	p.page, p.texts = append(p.page, slices.Clone(values)), append(p.texts, texts)
	p.rows++
}

func (p *tablePrinter) end() {
	if p.drawPage(); p.options.Terminal {
		p.printFooter()
	}
}

func (p *tablePrinter) abandon() {
	p.drawPage()
	p.out.printWrapped("("+incompleteMark+")", p.options.Width)
}

// printFooter counts the rows, and owns up to what was not shown.
func (p *tablePrinter) printFooter() {
	footer, remedy := units.Count(p.rows, "row"), "-x"
	if p.options.Interactive {
		remedy = `\x`
	}
	if p.omitted != nil {
		slices.Reverse(p.omitted) // the most missed first, since the list may be cut
		names := make([]string, len(p.omitted))
		for i, c := range p.omitted {
			names[i] = Printable(p.schema[c].Name)
		}
		if list := "Left out: " + strings.Join(names, ", "); p.rows == 0 {
			p.out.printWrapped(list, p.options.Width) // the names are all there is to see
		} else {
			p.out.print(dimmed(cutEnd(list, p.options.Width), p.options), "\n")
		}
		footer += fmt.Sprintf("; %d of %d columns left out", len(p.omitted), len(p.schema))
	}
	if p.cut {
		footer += "; " + ellipsis + " marks a cut"
	}
	if p.rows > 0 && (p.cut || p.omitted != nil) {
		footer += "; " + remedy + " shows everything"
	}
	p.out.printWrapped("("+footer+")", p.options.Width)
}

func (p *tablePrinter) drawPage() {
	defer func() { p.page, p.texts, p.heldBytes = nil, nil, 0 }()
	if p.upright == nil {
		if page := p.layOut(); p.makeFit(page) {
			page.draw(p.out, p.options)
			for _, c := range page.omitted {
				if !slices.Contains(p.omitted, c) {
					p.omitted = append(p.omitted, c)
				}
			}
			p.cut = p.cut || page.cut
			return
		}
		p.upright = newVerticalPrinter(p.out, p.schema, p.options)
		p.upright.rows = p.rows - int64(len(p.page))
	}
	for _, row := range p.page {
		if p.rows == 1 {
			p.upright.fields(row)
		} else {
			p.upright.row(row)
		}
	}
}

// makeFit returns false if the page is better printed vertically.
func (p *tablePrinter) makeFit(page *layout) bool {
	switch {
	case p.options.Width == 0 || page.width(natural) <= p.options.Width:
		return true
	case p.options.AutoVertical && p.rows > 0, p.rows == 1 && !p.options.NoHeader:
		return false
	case p.options.Unrepeatable:
		return page.fitWhole(p.options.Width, p.fit)
	default:
		return page.fit(p.options.Width, p.fit)
	}
}

func (p *tablePrinter) layOut() *layout {
	page := &layout{headed: !p.options.NoHeader, rows: len(p.page)}
	for c, field := range p.schema {
		column := &pageColumn{position: c, field: field, cells: make([]cell, len(p.page))}
		if page.headed {
			column.header = Printable(field.Name)
		}
		if p.bars != nil && field.Meaning == table.ByteCount {
			column.header = strings.TrimSuffix(column.header, "_bytes") // an overview has many, and the cells have units
		}
		for r, row := range p.page {
			column.cells[r] = cell{text: p.texts[r][c], null: row[c].IsNull(), zeroSize: field.Meaning == table.ByteCount && row[c].Int() == 0}
			if gist := p.fit.Gists[field.Name]; gist != nil && !row[c].IsNull() {
				column.cells[r].gist = Printable(gist(row[c]))
			}
		}
		column.measure()
		page.columns = append(page.columns, column)
	}
	if p.bars != nil {
		p.bars.measure(p.page)
		page.addBars(p.bars)
	}
	return page
}
