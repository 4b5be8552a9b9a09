// Package render prints a result as a table, CSV, JSON or a few other formats.
//
// Rows are printed as they arrive, so memory does not grow with the result. Only
// a table on a terminal is ever shortened, and each place where it is shows an
// ellipsis. A result that fails early prints nothing; one that fails after output
// has begun ends in a mark that a complete result never has.
package render

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Format is a way of printing rows.
type Format uint8

// The formats. CSV, TSV and JSON are for programs, the others for people.
const (
	Table Format = iota
	Vertical
	CSV
	TSV
	JSON
	Markdown
)

var formatNames = []string{Table: "table", Vertical: "vertical", CSV: "csv", TSV: "tsv", JSON: "json", Markdown: "markdown"}

func (f Format) String() string { return formatNames[f] }

// FormatNames lists the names that ParseFormat takes.
func FormatNames() []string { return slices.Clone(formatNames) }

// ParseFormat reads a format's name in any letter case.
func ParseFormat(name string) (Format, error) {
	index := slices.Index(formatNames, strings.ToLower(name))
	if index < 0 {
		return 0, fault.New("UNKNOWN_FORMAT", "there is no output format %q", name).WithKind(fault.Usage).
			WithNext("choose one of: %s", strings.Join(formatNames, ", ")).Suggest(name, formatNames)
	}
	return Format(index), nil
}

// Options says how to print. The zero value prints a plain table in UTC.
type Options struct {
	Format Format
	// NoHeader leaves the column names out of a table, CSV or TSV.
	NoHeader bool
	// Zone is the time zone of timestamps. Nil means UTC.
	Zone *time.Location
	// Terminal says that a person is reading. Tables then end in a row count,
	// sizes are given in rounded units, and no format lets a control
	// character through.
	Terminal bool
	// Width is the terminal's width, or 0. No line of the table and vertical
	// formats is wider.
	Width int
	// AutoVertical prints any table that is wider than the terminal vertically.
	AutoVertical bool
	// Unrepeatable says that the rows cannot be asked for again, so a table may hide nothing.
	Unrepeatable bool
	// Interactive says that advice should name the REPL's commands, not flags.
	Interactive bool
	// Color dims NULL, which tells it from the string 'NULL'.
	Color bool
}

// ErrClosed is in the chain of Write's error when the reader has gone away, as
// head(1) does once it has enough.
var ErrClosed = errors.New("the output was closed by its reader")

// incompleteMark ends a result that failed after some of it was printed.
const incompleteMark = "incomplete result: the statement failed after the rows above"

// printer is one format. It ignores write errors, which its sink remembers.
type printer interface {
	begin()
	// row may not keep the slice.
	row(values []table.Value)
	end()
	// abandon stands in for end when the rows fail.
	abandon()
}

// Write prints rows, and returns the first error of reading or writing them.
// Rows without a schema print nothing.
func Write(w io.Writer, rows table.Rows, options Options) error {
	if len(rows.Schema) == 0 {
		return drain(rows.Batches)
	}
	if options.Zone == nil {
		options.Zone = time.UTC
	}
	if !options.Terminal {
		options.Width, options.Color = 0, false
	}
	out := newSink(w)
	format := newPrinter(out, rows, options)
	format.begin()
	values := make([]table.Value, len(rows.Schema))
	for batch, err := range rows.Batches {
		if err != nil {
			switch {
			case fault.From(err).AfterRows:
				format.end()
			case out.destination.used:
				format.abandon()
			default:
				return err
			}
			_ = out.Flush() // the statement's own error matters more
			return err
		}
		for r := range int(batch.NumRows()) {
			for c, column := range batch.Columns() {
				values[c] = table.ValueAt(column, r)
			}
			if format.row(values); out.destination.err != nil {
				return writeError(out.destination.err)
			}
		}
	}
	format.end()
	_ = out.Flush() // the destination keeps the error
	return writeError(out.destination.err)
}

// WriteText prints text that stands in for a result, and fails as Write does.
func WriteText(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return writeError(err)
}

func newPrinter(out *sink, rows table.Rows, options Options) printer {
	schema := rows.Schema
	switch options.Format {
	case Vertical:
		return newVerticalPrinter(out, schema, options)
	case CSV:
		return &delimitedPrinter{out: out, schema: schema, options: options, dialect: csvDialect}
	case TSV:
		return &delimitedPrinter{out: out, schema: schema, options: options, dialect: tsvDialect}
	case JSON:
		return newJSONPrinter(out, schema, options.Zone)
	case Markdown:
		return &markdownPrinter{out: out, schema: schema, zone: options.Zone}
	default:
		return &tablePrinter{out: out, schema: schema, options: options, bars: newBars(rows, options), fit: rows.Fit}
	}
}

func drain(batches table.Batches) error {
	if batches == nil {
		return nil
	}
	for _, err := range batches {
		if err != nil {
			return err
		}
	}
	return nil
}

func writeError(err error) error {
	if err == nil {
		return nil
	}
	if isClosedPipe(err) {
		err = ErrClosed
	}
	return fault.New("OUTPUT_FAILED", "the result could not be written").WithCause(err).
		WithState("the output is incomplete; what the statement changed, if anything, stays changed")
}

// sink buffers output. Until its buffer first fills, output can be taken back.
type sink struct {
	*bufio.Writer
	destination *destination
}

func newSink(w io.Writer) *sink {
	to := &destination{w: w}
	return &sink{Writer: bufio.NewWriterSize(to, 64<<10), destination: to}
}

func (s *sink) print(texts ...string) {
	for _, text := range texts {
		_, _ = s.WriteString(text) // the destination keeps the error
	}
}

// printWrapped prints a sentence on as many lines as a width needs. A width of 0 is no limit.
func (s *sink) printWrapped(text string, width int) {
	for _, line := range wrap(text, cmp.Or(width, math.MaxInt), anySpace) {
		s.print(line, "\n")
	}
}

// destination remembers whether it was written to, and its first error.
type destination struct {
	w    io.Writer
	used bool
	err  error
}

func (d *destination) Write(data []byte) (int, error) {
	d.used = true
	n, err := d.w.Write(data)
	if err == nil && n < len(data) {
		err = io.ErrShortWrite
	}
	if d.err == nil {
		d.err = err
	}
	return n, err
}
