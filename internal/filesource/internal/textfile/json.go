package textfile

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"
)

// deepest bounds the recursion of whatever walks an object.
const deepest = 200

// EachObject visits the objects of JSON Lines or of a top-level array, until visit fails.
func (t *Text) EachObject(visit func(object gjson.Result, line int64) error) error {
	// last is the last mark of an open array, with '}' for an element; 0 outside one.
	var last byte
	for {
		b, ok := t.next()
		switch {
		case !ok && last != 0:
			return cmp.Or[error](t.failure(), Malformed(t.line, "the array is never closed").WithNext("check that the file is whole"))
		case !ok:
			return t.failure()
		case b == ' ', b == '\t', b == '\r', b == '\n', b == '\x1e':
		case b == byteOrderMark[0] && t.take(byteOrderMark[1:]):
		case b == '[' && last == 0, b == ',' && last == '}':
			last = b
		case b == ']' && (last == '[' || last == '}'):
			last = 0
		case b == '{' && last != '}':
			line := t.line
			object, err := t.readObject()
			if err == nil {
				err = visit(object, line)
			}
			if err != nil {
				return err
			}
			if last != 0 {
				last = '}'
			}
		default:
			return Malformed(t.line, "expected a JSON object, but found %q", b).WithNext("write one object on each line, or one array of objects")
		}
	}
}

// readObject reads to the end of an object whose brace has been taken.
func (t *Text) readObject() (gjson.Result, error) {
	line, depth, inString, escaped := t.line, 1, false, false
	t.buffer = append(t.buffer[:0], '{')
	for depth > 0 {
		b, ok := t.next()
		if !ok || len(t.buffer) > longestRecord || depth > deepest {
			return gjson.Result{}, cmp.Or[error](t.failure(),
				Malformed(line, "the object is never closed, or is over 64 MiB long or %d levels deep", deepest).WithNext("check that the line is whole"))
		}
		switch t.buffer = append(t.buffer, b); {
		case escaped:
			escaped = false
		case inString:
			inString, escaped = b != '"', b == '\\'
		case b == '"':
			inString = true
		case b == '{', b == '[':
			depth++
		case b == '}', b == ']':
			depth--
		}
	}
	text, err := t.finish(line)
	if err == nil && !gjson.Valid(text) {
		err = Malformed(line, "the object is not valid JSON").WithCause(json.Unmarshal(t.buffer, &struct{}{})).WithNext("correct it")
	}
	return gjson.Parse(text), err
}
