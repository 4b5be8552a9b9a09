package render

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// drawnColumn is the position of a column that the result does not have.
const drawnColumn = -1

type cell struct {
	text string
	// gist, if there is one, stands in for a text that does not fit.
	gist           string
	null, zeroSize bool
}

// pageColumn is one column of a page as it is drawn.
type pageColumn struct {
	position int
	field    table.Field
	header   string
	cells    []cell
	// widest is the width of the widest cell, and room what the column is given.
	widest, room int
	wraps        bool
}

func (c *pageColumn) measure() {
	c.widest = 0
	for _, cell := range c.cells {
		c.widest = max(c.widest, Width(cell.text))
	}
	c.room = natural(c)
}

// natural is the width at which all of a column shows.
func natural(c *pageColumn) int { return max(c.widest, Width(c.header)) }

func given(c *pageColumn) int { return c.room }

// layout is the columns of a page, and what has made way for them.
type layout struct {
	columns []*pageColumn
	rows    int
	headed  bool
	bars    *bars
	// barColumn is nil unless bars is set.
	barColumn *pageColumn
	// notes are the cells that are printed under the table.
	notes []string
	// omitted holds the positions of the columns that were left out.
	omitted []int
	cut     bool
}

func (l *layout) addBars(of *bars) {
	l.bars, l.barColumn = of, &pageColumn{position: drawnColumn}
	l.columns = slices.Insert(l.columns, of.column+1, l.barColumn)
	l.drawBars(barCells)
}

func (l *layout) drawBars(cells int) {
	l.barColumn.cells = nil
	for _, bar := range l.bars.draw(cells) {
		l.barColumn.cells = append(l.barColumn.cells, cell{text: bar})
	}
	l.barColumn.measure()
}

// framePerColumn is a space on each side and a rule.
const framePerColumn = 3

// width returns the width of the table, given that of each column.
func (l *layout) width(of func(*pageColumn) int) int {
	width := 1
	for _, column := range l.columns {
		width += of(column) + framePerColumn
	}
	if l.omitted != nil {
		width += Width(ellipsis) + framePerColumn
	}
	return width
}

func (l *layout) draw(out *sink, options Options) {
	rule := func(left, middle, right string) {
		var spans []string
		for _, column := range l.columns {
			spans = append(spans, strings.Repeat("─", column.room+2))
		}
		if l.omitted != nil {
			spans = append(spans, "───")
		}
		out.print(left, strings.Join(spans, middle), right, "\n")
	}
	rule("┌", "┬", "┐")
	if l.headed {
		l.drawRow(out, options, func(c *pageColumn) ([]string, bool) { return []string{l.shorten(c.header, c.room, cutEnd)}, false })
		if l.rows > 0 {
			rule("├", "┼", "┤")
		}
	}
	for r := range l.rows {
		l.drawRow(out, options, func(c *pageColumn) ([]string, bool) { return l.linesOf(c, c.cells[r]), c.cells[r].null })
	}
	rule("└", "┴", "┘")
	for _, note := range l.notes {
		for _, line := range wrap(note, options.Width, outsideQuotes) {
			out.print(line, "\n")
		}
	}
}

func (l *layout) drawRow(out *sink, options Options, content func(*pageColumn) (lines []string, null bool)) {
	cells, nulls, height := make([][]string, len(l.columns)), make([]bool, len(l.columns)), 1
	for c, column := range l.columns {
		cells[c], nulls[c] = content(column)
		height = max(height, len(cells[c]))
	}
	for line := range height {
		for c, column := range l.columns {
			text := ""
			if line < len(cells[c]) {
				text = cells[c][line]
			}
			padding := spaces(column.room - Width(text))
			if nulls[c] && text != "" {
				text = dimmed(text, options)
			}
			if column.field.Type.Kind.Numeric() {
				out.print("│ ", padding, text, " ")
			} else {
				out.print("│ ", text, padding, " ")
			}
		}
		switch {
		case l.omitted == nil:
		case line == 0:
			out.print("│ ", dimmed(ellipsis, options), " ")
		default:
			out.print("│   ")
		}
		out.print("│\n")
	}
}

func (l *layout) linesOf(column *pageColumn, content cell) []string {
	switch text := content.text; {
	case column.widest <= column.room:
		return []string{text}
	case content.gist != "" && Width(text) > column.room:
		l.cut = true
		return []string{cutEnd(content.gist+" "+ellipsis, column.room)}
	case column.wraps:
		return wrap(text, column.room, breakerFor(column.field.Type))
	case column.field.Meaning == table.FilePath:
		return []string{l.shorten(text, column.room, cutPath)}
	default:
		return []string{l.shorten(text, column.room, cutEnd)}
	}
}

func (l *layout) shorten(text string, room int, cut func(string, int) string) string {
	short := cut(text, room)
	l.cut = l.cut || short != text
	return short
}
