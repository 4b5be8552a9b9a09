package filesource

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource/internal/spelling"
	"github.com/lakesql/lakesql/internal/filesource/internal/textfile"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

type csvFile struct {
	textFile
	dialect textfile.Dialect
	// firstLine is the first below any title. headerLine is 0 without a header.
	firstLine, headerLine int64
	// width is the number of cells that a row must have.
	width   int
	columns []*csvColumn
	trim    bool
	// someBare says that some cell has no quotes. If all have them, "" is the only way to write NULL.
	someBare bool
	// totalLine is that of the last row, if it is labelled as a total.
	totalLine int64
}

type csvColumn struct {
	// name is "" for a column that is not read.
	name       string
	profile    spelling.Profile
	convention spelling.Convention
}

func surveyCSV(ctx context.Context, s *Surveyed) (body, error) {
	text, err := openText(ctx, s)
	if err != nil {
		return nil, err
	}
	f := &csvFile{textFile: text}
	f.someBare = !f.hasHeader()
	var emptyRows int64
	err = f.scan(ctx, func(text *textfile.Text) error {
		if err := f.findLayout(text); err != nil {
			return err
		}
		return f.eachRecord(text, func(record textfile.Record) error {
			f.someBare = f.someBare || len(record.Cells) > 1 && slices.ContainsFunc(record.Cells, func(cell textfile.Cell) bool { return !cell.Quoted })
			switch {
			case f.headerLine == 0 && f.hasHeader() && record.Width() > 0:
				f.someBare = f.someBare || !record.Cells[0].Quoted
				return f.readHeader(record)
			case f.headerLine == 0 && f.hasHeader():
			case !f.skips(record):
				return f.observe(record)
			case len(record.Cells) >= f.width:
				emptyRows++
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	if emptyRows > 0 {
		s.noticef("left out %s; the option skipBlankRows = false reads them as NULLs", units.Count(emptyRows, "blank row"))
	}
	if f.totalLine > 0 {
		s.Notices = append(s.Notices, fault.Warningf("%s: line %d looks like a row of totals, but is read as data", s.Location, f.totalLine))
	}
	return f, f.settle()
}

func (f *csvFile) eachRecord(text *textfile.Text, visit func(textfile.Record) error) error {
	var record textfile.Record
	for {
		err := text.ReadRecord(f.dialect, &record)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && record.Line >= f.firstLine {
			err = visit(record)
		}
		if err != nil {
			return err
		}
	}
}

// skips reports whether a record is a blank row rather than data.
func (f *csvFile) skips(record textfile.Record) bool {
	if record.Width() > 0 {
		return false
	}
	if len(record.Cells) < f.width {
		return true
	}
	// Where only some cells have quotes, those hold a string, however blank.
	return f.options.skipBlankRows && (!f.someBare || !slices.ContainsFunc(record.Cells, func(cell textfile.Cell) bool { return cell.Quoted }))
}

// value returns a cell's text, or false for NULL.
func (f *csvFile) value(record textfile.Record, c int) (string, bool) {
	if c >= len(record.Cells) {
		return "", false
	}
	text, quoted := record.Cells[c].Text, record.Cells[c].Quoted
	if trim := f.options.trim; !quoted && (trim == nil && f.trim || trim != nil && *trim) {
		text = strings.TrimSpace(text)
	}
	if quoted && f.someBare {
		return text, true
	}
	return text, text != "" && (f.options.nullValue == nil || text != *f.options.nullValue)
}

func (f *csvFile) observe(record textfile.Record) error {
	if f.width == 0 {
		f.width = len(record.Cells)
		for range f.width {
			f.columns = append(f.columns, &csvColumn{})
		}
	}
	if record.Width() > f.width {
		return textfile.Malformed(record.Line, "the row has %s, but the file has %s", units.Count(record.Width(), "value"), units.Count(f.width, "column")).
			WithNext("quote values that hold %q and name each column; or give the option delimiter, or skipRows for lines above the header", f.dialect.Delimiter)
	}
	if len(record.Cells) < f.width && !f.options.allowShortRows {
		return textfile.Malformed(record.Line, "the row has %s, but the file has %s", units.Count(len(record.Cells), "value"), units.Count(f.width, "column")).
			WithNext("check that the file is whole; the option allowShortRows = true reads missing values as NULL")
	}
	repeatsHeader := f.width > 1 && f.options.header == nil
	for c, column := range f.columns {
		text, ok := f.value(record, c)
		repeatsHeader = repeatsHeader && strings.Trim(text, " \ufeff") == column.name
		if ok && !f.readsAsText(column) {
			column.profile.Observe(text, record.Line, &f.options.convention)
		}
	}
	if repeatsHeader {
		return fault.New("AMBIGUOUS_FILE_LAYOUT", "line %d repeats the header, as when files are joined", record.Line).
			WithNext("remove the line, or give the option header = true to read it as data")
	}
	if f.totalLine = 0; labelsTotal(record.Cells[0].Text) {
		f.totalLine = record.Line
	}
	f.Rows++
	return nil
}

// readsAsText reports whether a column is known to be a string, so that its spelling does not matter.
func (f *csvFile) readsAsText(column *csvColumn) bool {
	c := f.target.Index(column.name)
	return c >= 0 && f.target[c].Type.Kind == table.String
}

// settle names the columns and decides how each is read.
func (f *csvFile) settle() error {
	profiles := make([]*spelling.Profile, len(f.columns))
	for c, column := range f.columns {
		profiles[c] = &column.profile
	}
	var usualMark byte
	if f.dialect.Delimiter == ',' {
		usualMark = '.'
	}
	for c, convention := range spelling.Conventions(profiles, f.options.convention, usualMark) {
		column := f.columns[c]
		columnType := column.profile.Type(convention)
		switch {
		case column.name != "":
		case columnType.Kind == table.Void && (f.hasHeader() || f.target != nil && c >= len(f.target)):
			continue
		case !f.hasHeader() && c < len(f.target):
			column.name = f.target[c].Name
		default:
			column.name = fmt.Sprintf("_c%d", c)
		}
		if !f.options.inferTypes {
			columnType = table.Of(table.String)
		} else if stray, ok := column.profile.Stray(); ok && f.target == nil {
			f.noticef("%s holds mostly numbers, but is read as strings because of %s; the option nullValue names a mark for NULL", table.QuoteName(column.name), stray)
		}
		var err error
		if column.name, err = f.addColumn(atLine(max(f.headerLine, 1)), column.name, columnType); err != nil {
			return err
		}
		column.convention = convention
	}
	return nil
}

func (f *csvFile) read(ctx context.Context, columns table.Schema, emit func(Batch) error) error {
	sources := make([]int, len(columns))
	for c, column := range columns {
		sources[c] = slices.IndexFunc(f.columns, func(own *csvColumn) bool { return strings.EqualFold(own.name, column.Name) })
	}
	out, row := newBatcher(columns, emit), make([]table.Value, len(columns))
	err := f.scan(ctx, func(text *textfile.Text) error {
		f.skipPreamble(text)
		return f.eachRecord(text, func(record textfile.Record) (err error) {
			if record.Line <= f.headerLine || f.skips(record) {
				return nil
			}
			size := 0
			for c, source := range sources {
				row[c] = table.Null
				if cell, ok := f.value(record, source); ok {
					if row[c], err = f.parse(cell, f.columns[source], columns[c].Type); err != nil {
						return inColumn(atLine(record.Line), columns[c].Name, err)
					}
					size += len(cell)
				}
			}
			return out.add(row, record.Line, size)
		})
	})
	if err != nil {
		return err
	}
	return out.flush()
}

func (f *csvFile) parse(cell string, column *csvColumn, to table.Type) (table.Value, error) {
	if to.Kind.Nested() {
		return f.options.embeddedJSON(cell, to)
	}
	value, err := column.convention.Parse(cell, to)
	if err != nil {
		return value, ofValue(cell, err)
	}
	return value, nil
}
