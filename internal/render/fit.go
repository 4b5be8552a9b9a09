package render

import (
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/table"
)

const (
	shortBarCells = 8
	// A column is left out before its text or its header is made narrower than these.
	narrowestText, narrowestHeader = 20, 12
	// narrowestProse keeps a few words on each line.
	narrowestProse = 24
	// A page of so few rows wraps any text that then takes so few lines, and cuts none of it.
	fewRows, fewLines = 25, 4
)

// shortens reports whether a column's values still mean something in part. Those of a number or a time do not.
func (c *pageColumn) shortens() bool {
	kind := c.field.Type.Kind
	return c.position != drawnColumn && (kind == table.String || kind == table.Binary || kind.Nested())
}

// least is the width below which a column is not worth showing.
func least(c *pageColumn) int {
	cells := c.widest
	if c.wraps {
		cells = min(cells, narrowestProse)
	} else if c.shortens() {
		cells = min(cells, narrowestText)
	}
	return max(cells, min(Width(c.header), narrowestHeader))
}

// leastWithHeader is least, with the header whole.
func leastWithHeader(c *pageColumn) int { return max(least(c), Width(c.header)) }

func (c *pageColumn) allNull() bool {
	return len(c.cells) > 0 && !slices.ContainsFunc(c.cells, func(c cell) bool { return !c.null })
}

func (c *pageColumn) blank() bool {
	return !slices.ContainsFunc(c.cells, func(c cell) bool { return !c.null && !c.zeroSize })
}

// fit gives things up, the least missed first, until the page is narrow enough.
// It returns false if no column fits, or prose does not.
func (l *layout) fit(width int, ways table.Fit) bool {
	for _, column := range l.named(ways.Wrap...) {
		column.wraps = true
	}
	l.giveWay(width, ways)
	prose := slices.DeleteFunc(slices.Clone(l.columns), func(c *pageColumn) bool { return !c.wraps || c.allNull() })
	if !l.omitColumns(width) || slices.ContainsFunc(prose, func(c *pageColumn) bool { return !slices.Contains(l.columns, c) }) {
		return false
	}
	l.widen(width, leastWithHeader)
	l.widen(width, natural)
	if l.rows <= fewRows && l.omitted == nil {
		for _, column := range l.columns {
			column.wraps = column.wraps || column.field.Meaning != table.FilePath && column.widest <= fewLines*column.room
		}
	}
	return true
}

// fitWhole is fit for a page that may be wrapped, but may lose only blank columns.
func (l *layout) fitWhole(width int, ways table.Fit) bool {
	all := slices.Clone(l.columns)
	if !l.fit(width, ways) {
		return false
	}
	for _, column := range all {
		if slices.Contains(l.omitted, column.position) && !column.blank() || column.room < Width(column.header) && slices.Contains(l.columns, column) {
			return false
		}
		column.wraps = true
	}
	return true
}

// giveWay takes the steps that the statement has named.
func (l *layout) giveWay(width int, ways table.Fit) {
	for _, column := range l.named(ways.Below) {
		if l.width(natural) > width && column.allNull() {
			l.drop(column) // a mark would suggest a fix or an error that is not there
		}
	}
	for _, column := range l.named(ways.Spare...) {
		if l.width(natural) > width && column.blank() {
			l.omit(column)
		}
	}
	for _, column := range l.named(ways.Below) {
		if l.width(natural) > width {
			l.moveBelow(column)
		}
	}
	if l.bars != nil && l.width(natural) > width {
		l.drawBars(shortBarCells)
	}
	for _, column := range l.named(ways.Restated) {
		if l.width(natural) > width {
			l.drop(column)
		}
	}
	for _, column := range l.named(ways.Spare...) {
		if l.width(leastWithHeader) > width {
			l.omit(column)
		}
	}
	if l.width(leastWithHeader) > width {
		l.drop(l.barColumn)
	}
}

// omitColumns leaves out columns from the right, first those that are all NULL, and
// gives the others the least room. It returns false if even the first is too wide.
func (l *layout) omitColumns(width int) bool {
	for _, column := range l.columns {
		column.room = least(column)
	}
	for _, column := range slices.Backward(slices.Clone(l.columns)) {
		if column.allNull() && l.width(given) > width {
			l.omit(column)
		}
	}
	for excess := l.width(given) - width; excess > 0; excess = l.width(given) - width {
		switch last := l.columns[len(l.columns)-1]; {
		case last.wraps && last.room-excess >= narrowestText, !last.wraps && last.shortens() && last.room-excess >= narrowestHeader:
			last.room -= excess // better than leaving its room empty
		case len(l.columns) == 1:
			return false
		default:
			l.omit(last)
		}
	}
	return true
}

// widen shares out the spare cells evenly among the columns that want more.
func (l *layout) widen(width int, wanted func(*pageColumn) int) {
	for spare := width - l.width(given); spare > 0; spare-- {
		var narrowest *pageColumn
		for _, column := range l.columns {
			if column.room < wanted(column) && (narrowest == nil || column.room < narrowest.room) {
				narrowest = column
			}
		}
		if narrowest == nil {
			return
		}
		narrowest.room++
	}
}

// named returns those of the columns that are still shown, in the order of names.
func (l *layout) named(names ...string) []*pageColumn {
	var found []*pageColumn
	for _, name := range names {
		if i := slices.IndexFunc(l.columns, func(c *pageColumn) bool { return c.field.Name == name }); name != "" && i >= 0 {
			found = append(found, l.columns[i])
		}
	}
	return found
}

// omit is drop, with a mark.
func (l *layout) omit(column *pageColumn) {
	if l.drop(column) {
		l.omitted = append(l.omitted, column.position)
	}
}

// drop leaves a column out, unless it is the last.
func (l *layout) drop(column *pageColumn) (dropped bool) {
	another := func(c *pageColumn) bool { return c != column && c != l.barColumn }
	i := slices.Index(l.columns, column)
	if i < 0 || !slices.ContainsFunc(l.columns, another) {
		return false
	}
	l.columns = slices.Delete(l.columns, i, i+1)
	return true
}

// moveBelow prints a column's cells under the table, where they can be copied. Their
// numbers go to the row's prose, or else to its first cell.
func (l *layout) moveBelow(column *pageColumn) {
	host := l.columns[max(0, slices.IndexFunc(l.columns, func(c *pageColumn) bool { return c.wraps }))]
	if host == column || !host.shortens() {
		return
	}
	for r, moved := range column.cells {
		if !moved.null {
			number := fmt.Sprintf("[%d]", len(l.notes)+1)
			host.cells[r], l.notes = cell{text: host.cells[r].text + " " + number}, append(l.notes, number+" "+moved.text)
		}
	}
	host.measure()
	host.wraps = true
	l.drop(column)
}
