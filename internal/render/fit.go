package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwarp"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/lakesql/lakesql/internal/table"
)

const (
	shortBarCells = 8
	// narrowestWrap keeps a few words on each line.
	narrowestWrap = 24
)

// pageColumn is one column of a page as it is drawn.
type pageColumn struct {
	name, header string
	align        tw.Align
	cells        []string
	// filled marks the cells that are neither NULL nor a size of 0.
	filled []bool
}

func (c *pageColumn) width() int {
	width := Width(c.header)
	for _, cell := range c.cells {
		for line := range strings.SplitSeq(cell, "\n") {
			width = max(width, Width(line))
		}
	}
	return width
}

func (c *pageColumn) blank() bool { return !slices.Contains(c.filled, true) }

// layout is the columns of a page, and what has made way for them.
type layout struct {
	columns []*pageColumn
	// below are the lines to print under the table.
	below []string
	// omitted are the headers of the columns that had something to show.
	omitted []string
}

func (l *layout) width() int {
	width := Width("│")
	for _, column := range l.columns {
		width += column.width() + Width("  │")
	}
	return width
}

// fit gives things up, the least missed first, until the page is narrow enough.
func (l *layout) fit(width int, ways table.Fit, shortenBars func()) {
	step := func(name string, change func(*pageColumn)) {
		if i := slices.IndexFunc(l.columns, func(c *pageColumn) bool { return c.name == name }); name != "" && i >= 0 && l.width() > width {
			change(l.columns[i])
		}
	}
	remove := func(column *pageColumn) {
		l.columns = slices.DeleteFunc(l.columns, func(c *pageColumn) bool { return c == column })
	}
	for _, name := range append([]string{ways.Below}, ways.Spare...) {
		step(name, func(column *pageColumn) {
			if column.blank() {
				remove(column)
			}
		})
	}
	step(ways.Below, l.moveBelow)
	if l.width() > width {
		shortenBars()
	}
	step(ways.Wrap, func(column *pageColumn) {
		room := max(narrowestWrap, column.width()-(l.width()-width))
		for r, cell := range column.cells {
			if Width(cell) > room {
				lines, _ := twwarp.WrapString(cell, room)
				column.cells[r] = strings.Join(lines, "\n")
			}
		}
	})
	for _, name := range ways.Spare {
		step(name, func(column *pageColumn) {
			remove(column)
			l.omitted = append(l.omitted, column.header)
		})
	}
}

// moveBelow leaves a number in each cell, and keeps its text on one line for copying.
func (l *layout) moveBelow(column *pageColumn) {
	for r, cell := range column.cells {
		if column.cells[r] = ""; column.filled[r] {
			column.cells[r] = fmt.Sprintf("[%d]", len(l.below)+1)
			l.below = append(l.below, column.cells[r]+" "+cell)
		}
	}
}
