package lineedit

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// display keeps the screen's last rows in step with a view.
type display struct {
	out           io.Writer
	shown         frame
	columns, rows int
	top           int
}

// write ignores errors: a lost terminal is noticed when it is read.
func (d *display) write(text string) { _, _ = io.WriteString(d.out, text) }

// forget makes the next drawing start on the cursor's row.
func (d *display) forget() { d.shown = frame{} }

func (d *display) clear() {
	d.write("\x1b[H\x1b[2J")
	d.forget()
}

func (d *display) draw(v view, columns, rows int) {
	next := v.fit(columns, rows, &d.top)
	if added, ok := d.extension(next); ok && columns == d.columns {
		d.write(added)
	} else {
		var codes strings.Builder
		codes.WriteString(d.home(columns))
		for i := range next.rows {
			if i > 0 {
				codes.WriteString("\r\n")
			}
			codes.WriteString(next.rows[i].String() + "\x1b[K")
		}
		codes.WriteString("\x1b[J")
		if last := len(next.rows) - 1; next.row != last || next.column != next.rows[last].width {
			codes.WriteString("\r" + steps(last-next.row, 'A') + steps(next.column, 'C'))
		}
		d.write(codes.String())
	}
	d.shown, d.columns, d.rows = next, columns, rows
}

// extension returns what turns the shown frame into the next, if that only goes on where the cursor is.
func (d *display) extension(next frame) (string, bool) {
	if !d.shown.endsAtCursor() || !next.endsAtCursor() {
		return "", false
	}
	return strings.CutPrefix(next.String(), d.shown.String())
}

func (f *frame) endsAtCursor() bool {
	return f.row == len(f.rows)-1 && f.column == f.rows[f.row].width
}

func (f *frame) String() string {
	rows := make([]string, len(f.rows))
	for i := range f.rows {
		rows[i] = f.rows[i].String()
	}
	return strings.Join(rows, "\r\n")
}

// finish leaves all of the text on the screen, and the cursor under it. Long lines
// are the terminal's to wrap, so that they can be copied whole.
func (d *display) finish(v view, columns int) {
	v.cursor = len(v.text)
	whole := v.layOut(math.MaxInt)
	added, ok := d.extension(whole)
	if !ok || columns != d.columns {
		// Erasing down from the top left corner would make some terminals scroll the screen away.
		added = d.home(columns) + " \x1b[J\r" + whole.String()
	}
	d.write(added + "\r\n")
	d.forget()
}

// home returns the codes that lead to the frame's first cell. A terminal that has
// become narrower has wrapped the rows anew.
func (d *display) home(columns int) string {
	up := d.shown.column / columns
	for _, above := range d.shown.rows[:d.shown.row] {
		up += max(1, (above.width+columns-1)/columns)
	}
	return "\r" + steps(up, 'A')
}

func steps(count int, direction byte) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%d%c", count, direction)
}
