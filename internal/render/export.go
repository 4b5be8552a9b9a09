package render

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// ExportOptions says how to write a file of text.
type ExportOptions struct {
	// JSONLines writes an object on each line. Otherwise the file is CSV.
	JSONLines bool
	Delimiter byte
	Header    bool
	Zone      *time.Location
	Notify    func(fault.Notice)
}

// Export writes rows as text that loads back as the same values. After an error
// the output is incomplete, and the caller must discard it.
func Export(w io.Writer, rows table.Rows, options ExportOptions) error {
	out, rowType := bufio.NewWriterSize(w, 64<<10), table.StructOf(rows.Schema...)
	var line []byte
	if !options.JSONLines && options.Header {
		for _, column := range rows.Schema {
			line = append(appendCell(line, column.Name), options.Delimiter)
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	values, blankRows := make([]table.Value, len(rows.Schema)), 0
	for batch, err := range rows.Batches {
		if err != nil {
			return err
		}
		for r := range int(batch.NumRows()) {
			for c, column := range rows.Schema {
				if values[c] = table.ValueAt(batch.Column(c), r); !isText(values[c], column.Type) {
					return fault.New("INVALID_UTF8_STRING", "a string in the column %s is not UTF-8", table.QuoteName(column.Name)).
						WithNext("CAST it to BINARY, or write Parquet")
				}
			}
			if options.JSONLines {
				line = append(appendJSON(line[:0], table.NestedValue(values...), rowType, options.Zone), '\n')
			} else if line = options.appendRecord(line[:0], values, rows.Schema); len(line) == len(values) {
				blankRows++
			}
			if _, err := out.Write(line); err != nil {
				return err
			}
		}
	}
	if blankRows > 0 {
		options.Notify(fault.Warningf("the file has %s of only NULLs; to load them back, give the option skipBlankRows = false", units.Count(blankRows, "blank row")))
	}
	return out.Flush()
}

func (o ExportOptions) appendRecord(line []byte, values []table.Value, schema table.Schema) []byte {
	for c, value := range values {
		switch columnType := schema[c].Type; {
		case value.IsNull():
		case columnType.Kind.Nested(), columnType.Kind == table.Timestamp:
			// A timestamp needs its offset in the hour that a clock repeats.
			line = appendCell(line, jsonText(value, columnType, o.Zone))
		default:
			line = appendCell(line, valueText(value, columnType, o.Zone))
		}
		line = append(line, o.Delimiter)
	}
	line[len(line)-1] = '\n'
	return line
}

// appendCell also quotes the delimiters that the file does not use, so that a reader can tell its own.
func appendCell(line []byte, text string) []byte {
	protected := csvDialect.protect(text)
	if protected == text && strings.ContainsAny(text, ";\t|\x1a\ufeff") {
		protected = `"` + text + `"`
	}
	return append(line, protected...)
}

// isText reports whether every string in a value is UTF-8.
func isText(value table.Value, valueType table.Type) bool {
	switch fields := valueType.Fields; valueType.Kind {
	case table.String:
		return utf8.ValidString(value.Str())
	case table.Array:
		return !slices.ContainsFunc(value.Items(), func(item table.Value) bool { return !isText(item, fields[0].Type) })
	case table.Map:
		return !slices.ContainsFunc(value.Items(), func(entry table.Value) bool { return !isText(entry, table.StructOf(fields...)) })
	default:
		for i, item := range value.Items() {
			if !isText(item, fields[i].Type) {
				return false
			}
		}
		return true
	}
}
