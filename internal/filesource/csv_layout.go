package filesource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource/internal/spelling"
	"github.com/lakesql/lakesql/internal/filesource/internal/textfile"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// skipPreamble passes over a sep= line and the lines of skipRows, and returns the delimiter that was declared.
func (f *csvFile) skipPreamble(text *textfile.Text) byte {
	declared := text.DeclaredDelimiter()
	if f.options.skipRows != nil {
		for left := *f.options.skipRows; left > 0 && text.SkipLine(); {
			left--
		}
	}
	return declared
}

// findLayout finds the delimiter and the first line of the table.
func (f *csvFile) findLayout(text *textfile.Text) (err error) {
	f.dialect = f.options.dialect
	if f.dialect.Delimiter = cmp.Or(f.dialect.Delimiter, f.skipPreamble(text)); f.dialect.Delimiter == 0 {
		if f.dialect.Delimiter, err = text.DetectDelimiter(f.dialect); err != nil {
			return err
		}
	}
	sample := slices.DeleteFunc(text.Sample(f.dialect), func(r textfile.Record) bool { return r.Width() == 0 })
	if !f.hasHeader() || f.options.skipRows != nil {
		return nil
	}
	if titles := countTitles(sample); titles > 0 {
		f.firstLine = sample[titles].Line
		f.noticef("the header is taken to be on line %d, below %s; the option skipRows says otherwise", f.firstLine, units.Count(titles, "title line"))
	}
	return nil
}

func (f *csvFile) hasHeader() bool { return f.options.header == nil || *f.options.header }

// countTitles counts the rows above the header: those with only a first cell,
// or else narrow ones that a blank line parts from the table.
func countTitles(rows []textfile.Record) int {
	const mostTitles = 20
	widest := 0
	for i := 0; i+1 < len(rows) && i < mostTitles; i++ {
		widest = max(widest, rows[i].Width())
		if next := rows[i+1]; next.Width() > widest && (widest == 1 || next.Line > rows[i].Line+1) {
			return i + 1 + countTitles(rows[i+1:])
		}
	}
	return 0
}

// readHeader takes the names of the columns from the first row.
func (f *csvFile) readHeader(header textfile.Record) error {
	f.headerLine, f.width = header.Line, header.Width()
	padded := f.width > 1
	for c, cell := range header.Cells[:f.width] {
		name := strings.Clone(strings.TrimSpace(cell.Text))
		if f.options.header == nil && looksLikeData(name) && fieldNamed(f.target, name) < 0 {
			return fault.New("AMBIGUOUS_FILE_LAYOUT", "line %d should name the columns, but %q looks like data", header.Line, name).
				WithNext("give the option header = true or false; skipRows and delimiter say where the header is and how it is split")
		}
		if len(name) > 2 && name[0] == '\'' && name[len(name)-1] == '\'' && !cell.Quoted && f.options.header == nil {
			return fault.New("AMBIGUOUS_FILE_LAYOUT", "line %d: the name %s is in single quotes", header.Line, name).
				WithNext(`give the option quote = "'", or header = true to keep them`)
		}
		f.columns = append(f.columns, &csvColumn{name: name})
		padded = padded && (c == 0 || cell.Quoted || strings.HasPrefix(cell.Text, " "))
		f.trim = f.trim || !cell.Quoted && c > 0
	}
	// A space after each delimiter of the header is the file's style, and no part of its values.
	f.trim = f.trim && padded
	return nil
}

func looksLikeData(name string) bool {
	var profile spelling.Profile
	profile.Observe(name, 0, &spelling.Convention{})
	kind := profile.Type(spelling.Convention{DropZeros: true}).Kind
	return strings.ContainsAny(name, "0123456789") && kind != table.String
}

var totalLabels = []string{"total", "totals", "grand total", "sum", "summe", "gesamt"}

func labelsTotal(cell string) bool {
	cell = strings.TrimRight(cell, ": ")
	return slices.ContainsFunc(totalLabels, func(label string) bool { return strings.EqualFold(cell, label) })
}
