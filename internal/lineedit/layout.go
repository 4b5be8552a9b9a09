package lineedit

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/lakesql/lakesql/internal/render"
)

const tabWidth = 4

// view is what should be on the screen.
type view struct {
	buffer
	first, next string
	spans       []Span
	note        string
	menu        *menu
}

// row is one row of the screen.
type row struct {
	codes []byte
	width int
	// style is the one in force at the end of codes.
	style string
}

func (r *row) add(text, style string) { r.addMeasured(text, uniseg.StringWidth(text), style) }

func (r *row) addMeasured(text string, width int, style string) {
	if style != r.style && r.style != "" {
		r.codes = append(r.codes, "\x1b[0m"...)
	}
	if style != r.style && style != "" {
		r.codes = append(r.codes, "\x1b["+style+"m"...)
	}
	r.codes, r.width, r.style = append(r.codes, text...), r.width+width, style
}

func (r *row) String() string {
	if r.style != "" {
		return string(r.codes) + "\x1b[0m"
	}
	return string(r.codes)
}

// frame is rows, and the cursor's place among them.
type frame struct {
	rows        []row
	row, column int
}

// put adds one character, on a new row if it does not fit on the last.
func (f *frame) put(character string, size, width int, style string) {
	if last := &f.rows[len(f.rows)-1]; last.width > 0 && last.width+size > width {
		f.rows = append(f.rows, row{})
	}
	f.rows[len(f.rows)-1].addMeasured(character, size, style)
}

// putText adds text on a single line, with what would steer the terminal spelled out.
func (f *frame) putText(text string, width int, style string) {
	for characters := uniseg.NewGraphemes(render.Printable(text)); characters.Next(); {
		f.put(characters.Str(), characters.Width(), width, style)
	}
}

func (f *frame) startLine(prompt string, width int) {
	f.rows = append(f.rows, row{})
	f.putText(prompt, width, "")
}

// layOut breaks the prompts and the text into rows of at most width cells.
func (v view) layOut(width int) frame {
	var f frame
	f.startLine(v.first, width)
	spans, column, state := v.spans, 0, -1
	for offset := 0; ; {
		if offset <= v.cursor {
			f.row, f.column = len(f.rows)-1, f.rows[len(f.rows)-1].width
		}
		if offset == len(v.text) {
			return f
		}
		for len(spans) > 0 && spans[0].End <= offset {
			spans = spans[1:]
		}
		style := ""
		if len(spans) > 0 && spans[0].Start <= offset {
			style = spans[0].Style
		}
		var character string
		var size int
		character, _, size, state = uniseg.FirstGraphemeClusterInString(v.text[offset:], state)
		switch {
		case character == "\n":
			f.startLine(v.next, width)
			column, size = 0, 0
		case character == "\t":
			size = tabWidth - column%tabWidth
			f.putText(strings.Repeat(" ", size), width, style)
		case render.Printable(character) != character:
			f.putText(character, width, "7")
		default:
			if f.put(character, size, width, style); offset == v.cursor {
				f.row, f.column = len(f.rows)-1, f.rows[len(f.rows)-1].width-size
			}
		}
		offset, column = offset+len(character), column+size
	}
}

// fit returns as much of the view as a screen holds. top is the first row of the
// text that was shown last, and is moved only as far as the cursor demands.
func (v view) fit(columns, rows int, top *int) frame {
	// Terminals disagree on where the cursor is after the last column is written.
	width := max(columns-1, 1)
	f := v.layOut(width)
	if len(f.rows) > rows && v.note == "" {
		v.note = fmt.Sprintf("(line %d of %d)", strings.Count(v.text[:v.cursor], "\n")+1, strings.Count(v.text, "\n")+1)
	}
	var below frame
	if v.note != "" {
		below.startLine(v.note, width)
	}
	if v.menu != nil {
		const most = 12
		below.rows = append(below.rows, v.menu.rows(width, max(1, min(most, rows/2)))...)
	}
	below.rows = below.rows[:min(len(below.rows), rows-1)]
	height := min(len(f.rows), rows-len(below.rows))
	*top = min(max(*top, f.row-height+1), f.row, len(f.rows)-height)
	f.rows, f.row = append(f.rows[*top:*top+height], below.rows...), f.row-*top
	return f
}
