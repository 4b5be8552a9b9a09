package textfile

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// Dialect is how a CSV file marks its cells. A zero byte means that there is none.
type Dialect struct{ Delimiter, Quote, Escape, Comment byte }

// Cell is one field of a record.
type Cell struct {
	Text   string
	Quoted bool
	end    int
}

// Record is one row of a CSV file.
type Record struct {
	Line  int64
	Cells []Cell
}

// Width counts the cells up to the last that is not blank.
func (r Record) Width() int {
	width := len(r.Cells)
	for width > 0 && strings.TrimSpace(r.Cells[width-1].Text) == "" {
		width--
	}
	return width
}

// ReadRecord reads the next record into r, reusing its cells, or returns io.EOF.
func (t *Text) ReadRecord(dialect Dialect, r *Record) error {
	for dialect.Comment != 0 && t.take(string(dialect.Comment)) {
		t.SkipLine()
	}
	// DOS ends a file with Ctrl-Z.
	if next := t.ahead(2); t.err != nil || len(next) == 0 || string(next) == "\x1a" {
		if err := t.failure(); err != nil {
			return err
		}
		return io.EOF
	}
	r.Line, r.Cells, t.buffer = t.line, r.Cells[:0], t.buffer[:0]
	for more := true; more; {
		var cell Cell
		var err error
		if more, err = t.readCell(dialect, &cell); err != nil {
			return err
		}
		if len(t.buffer)+len(r.Cells)*32 > longestRecord {
			return Malformed(r.Line, "the row is longer than 64 MiB").WithNext("check that the file is CSV")
		}
		cell.end = len(t.buffer)
		r.Cells = append(r.Cells, cell)
	}
	text, err := t.finish(r.Line)
	if err != nil {
		return err
	}
	start := 0
	for i, cell := range r.Cells {
		r.Cells[i].Text, start = text[start:cell.end], cell.end
	}
	return nil
}

// readCell adds a cell's text to the buffer, and reports whether its record goes on.
func (t *Text) readCell(dialect Dialect, cell *Cell) (more bool, err error) {
	start, blank := len(t.buffer), true
	for len(t.buffer) <= longestRecord {
		b, ok := t.next()
		switch {
		case !ok, b == '\n':
			return false, nil
		case b == '\r':
			if t.take("\n") {
				t.line++
			}
			return false, nil
		case b == dialect.Delimiter:
			return true, nil
		case cell.Quoted && b != ' ':
			return false, Malformed(t.line, "text follows a closing quote").
				WithNext(`double each quote inside a value; if the file has \" for that, give the option escape = '\\'`)
		case cell.Quoted:
		case b == dialect.Quote && b != 0 && blank:
			t.buffer, cell.Quoted = t.buffer[:start], true
			if err := t.readQuoted(dialect); err != nil {
				return false, err
			}
		default:
			t.buffer, blank = append(t.buffer, b), blank && b == ' '
		}
	}
	return false, nil
}

func (t *Text) readQuoted(dialect Dialect) error {
	line, quote := t.line, string(dialect.Quote)
	for len(t.buffer) <= longestRecord {
		b, ok := t.next()
		if !ok {
			break
		}
		if b == dialect.Quote && !t.take(quote) {
			return nil
		}
		if b == dialect.Escape && b != dialect.Quote && b != 0 && !t.take(string(b)) && t.take(quote) {
			b = dialect.Quote
		}
		t.buffer = append(t.buffer, b)
	}
	if err := t.failure(); err != nil {
		return err
	}
	return Malformed(line, "a quote is never closed").WithNext("check that the file is whole; if its quotes are plain text, give the option quote = ''")
}

// SkipLine passes over the rest of a line, and reports whether there may be another.
func (t *Text) SkipLine() (more bool) {
	more = true
	for line := t.line; more && t.line == line; {
		_, more = t.next()
	}
	return more
}

var delimiterLine = regexp.MustCompile(`^"?(?i:sep)=([[:ascii:]])"?[\r\n]`)

// DeclaredDelimiter takes the sep= line that Excel knows, and returns 0 if there is none.
func (t *Text) DeclaredDelimiter() byte {
	found := delimiterLine.FindSubmatch(t.ahead(8))
	if found == nil {
		return 0
	}
	delimiter := found[1][0]
	t.SkipLine()
	return delimiter
}

// Sample returns the first records in a dialect, up to any that is malformed, and consumes nothing.
func (t *Text) Sample(dialect Dialect) []Record {
	const most = 200
	head := t.ahead(bufferSize)
	sample := &Text{in: bufio.NewReader(bytes.NewReader(head)), line: t.line}
	var records []Record
	for len(records) < most {
		var record Record
		if sample.ReadRecord(dialect, &record) != nil || sample.err != nil && len(head) == bufferSize && len(records) > 0 {
			break
		}
		records = append(records, record)
	}
	return records
}

// DetectDelimiter returns the delimiter that gives the most rows one number of cells.
func (t *Text) DetectDelimiter(dialect Dialect) (byte, error) {
	best, rival, bestScore := byte(','), byte(0), 0
	for _, dialect.Delimiter = range []byte(",;\t|") {
		switch score := regularRows(t.Sample(dialect)); {
		case score > bestScore:
			best, rival, bestScore = dialect.Delimiter, 0, score
		case score == bestScore && score > 0:
			rival = dialect.Delimiter
		}
	}
	if rival != 0 {
		return 0, fault.New("AMBIGUOUS_FILE_LAYOUT", "line %d: both %q and %q could be the delimiter", t.line, best, rival).
			WithNext("name it in the option delimiter")
	}
	return best, nil
}

// regularRows scores a sample by the rows that have its commonest number of
// cells, and a little for being split from the first line on.
func regularRows(sample []Record) int {
	counts, rows, most, firstSplit := map[int]int{}, 0, 0, false
	for _, record := range sample {
		if record.Width() == 0 {
			continue
		}
		if cells := len(record.Cells); cells > 1 {
			firstSplit = firstSplit || rows == 0
			counts[cells]++
			most = max(most, counts[cells])
		}
		rows++
	}
	switch {
	case firstSplit:
		return 2*most + 1
	case most > 1 && 3*most > rows:
		return 2 * most
	default:
		return 0
	}
}
