// Package textfile turns a file's bytes into records: it decompresses them,
// works out their encoding, and splits them as CSV or JSON. It holds one record
// at a time, and knows the line on which each starts.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/lakesql/lakesql/internal/fault"
)

const (
	bufferSize = 256 << 10
	// longestRecord keeps a quote that is never closed from filling memory.
	longestRecord = 64 << 20
	byteOrderMark = "\ufeff"
)

// Malformed is an error at a line. Its message is to follow the file's name.
func Malformed(line int64, format string, args ...any) *fault.Error {
	return fault.New("MALFORMED_RECORD_IN_PARSING", "line %d: %s", line, fmt.Sprintf(format, args...))
}

// foreignSignatures start files that are no text.
var foreignSignatures = map[string]string{
	"PK\x03\x04": "a ZIP archive or a workbook", "\xd0\xcf\x11\xe0": "a workbook", "PAR1\x15": "a Parquet file",
	"\x28\xb5\x2f\xfd": "compressed with Zstandard", "BZh91AY": "compressed with bzip2", "\xfd7zXZ": "compressed with xz",
}

// Unpack returns a file's bytes, decompressed if they are gzip.
func Unpack(file io.Reader) (*bufio.Reader, error) {
	in := bufio.NewReaderSize(file, bufferSize)
	head, err := in.Peek(8)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for signature, kind := range foreignSignatures {
		if bytes.HasPrefix(head, []byte(signature)) {
			return nil, Malformed(1, "this is not text: it is %s", kind).WithNext("save it as plain or gzipped text, or name its real format")
		}
	}
	if !bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		return in, nil
	}
	unpacked, err := gzip.NewReader(in)
	if err != nil {
		return nil, err
	}
	return bufio.NewReaderSize(unpacked, bufferSize), nil
}

func markedEncoding(head string) encoding.Encoding {
	switch {
	case strings.HasPrefix(head, "\xff\xfe\x00\x00"), head == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case strings.HasPrefix(head, "\xff\xfe"), len(head) > 1 && head[0] != 0 && head[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case strings.HasPrefix(head, "\xfe\xff"), len(head) > 1 && head[0] == 0 && head[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return nil
	}
}

// commonControls are the bytes from 0x80 to 0x9f that Western text has: the
// euro, quotation marks, dashes and the like. The others betray another code page.
const commonControls = "\x80\x84\x85\x8c\x91\x92\x93\x94\x95\x96\x97\x99\x9c"

// DetectEncoding reads as much of a file as it takes. Nil means UTF-8.
func DetectEncoding(in *bufio.Reader) (encoding.Encoding, error) {
	head, err := in.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if marked := markedEncoding(string(head)); marked != nil {
		return marked, nil
	}
	line, firstInvalid, run, western := int64(1), int64(0), 0, true
	for {
		r, size, err := in.ReadRune()
		switch {
		case errors.Is(err, io.EOF) && firstInvalid == 0:
			return nil, nil
		case errors.Is(err, io.EOF) && western:
			return charmap.Windows1252, nil
		case errors.Is(err, io.EOF):
			return nil, fault.New("UNKNOWN_FILE_ENCODING", "line %d: the text is not UTF-8, and does not look like Windows-1252", firstInvalid).
				WithNext("name its encoding in an option such as encoding = 'windows-1250', or save it as UTF-8")
		case err != nil:
			return nil, err
		case r == '\n':
			line, run = line+1, 0
		case r < utf8.RuneSelf:
			run = 0
		case size > 1:
			western = false
		default:
			_ = in.UnreadRune() // cannot fail after ReadRune
			b, _ := in.ReadByte()
			if run++; firstInvalid == 0 {
				firstInvalid = line
			}
			western = western && run < 4 && (b >= 0xa0 || strings.IndexByte(commonControls, b) >= 0)
		}
	}
}

// Text is a file's characters in UTF-8.
type Text struct {
	in *bufio.Reader
	// decoded says that U+FFFD may stand for bytes that the encoding lacks.
	decoded bool
	line    int64
	// err is the first failure to read, or io.EOF.
	err    error
	buffer []byte
}

// Decode reads bytes in an encoding, or in UTF-8 if that is nil.
func Decode(in *bufio.Reader, from encoding.Encoding) *Text {
	if from != nil {
		in = bufio.NewReaderSize(from.NewDecoder().Reader(in), bufferSize)
	}
	t := &Text{in: in, decoded: from != nil, line: 1}
	for t.take(byteOrderMark) {
		continue
	}
	return t
}

// ahead returns up to n of the bytes that come next.
func (t *Text) ahead(n int) []byte {
	next, err := t.in.Peek(n)
	if err != nil && !errors.Is(err, io.EOF) && t.err == nil {
		t.err = err
	}
	return next
}

func (t *Text) take(prefix string) bool {
	found := string(t.ahead(len(prefix))) == prefix
	if found {
		_, _ = t.in.Discard(len(prefix)) // they are in the buffer
	}
	return found
}

// next returns a byte and counts lines, which end in LF, CRLF or CR.
func (t *Text) next() (b byte, ok bool) {
	if t.err != nil {
		return 0, false
	}
	if b, t.err = t.in.ReadByte(); b == '\n' || b == '\r' && string(t.ahead(1)) != "\n" {
		t.line++
	}
	return b, t.err == nil
}

// failure returns why reading stopped, unless the file just ended.
func (t *Text) failure() error {
	if errors.Is(t.err, io.EOF) {
		return nil
	}
	return t.err
}

// finish returns the record in the buffer, which started at a line.
func (t *Text) finish(line int64) (string, error) {
	if err := t.failure(); err != nil {
		return "", err
	}
	if !utf8.Valid(t.buffer) || t.decoded && bytes.Contains(t.buffer, []byte("\ufffd")) {
		return "", fault.New("UNKNOWN_FILE_ENCODING", "line %d: some bytes are not text in the file's encoding", line).
			WithNext("name the right one in the option encoding")
	}
	return string(t.buffer), nil
}
