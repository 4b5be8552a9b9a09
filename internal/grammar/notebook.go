package grammar

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// parseMarker returns the statements that a cell marker stands for, and refuses a cell that is not SQL.
func (s *source) parseMarker(marker scan.Token) ([]Statement, error) {
	switch marker.Kind {
	case scan.Configure:
		return s.parseConfigure(marker)
	case scan.OtherCell:
		name := strings.Fields(marker.Text[strings.IndexByte(marker.Text, '%'):])[0]
		if strings.TrimLeft(name, "%") == "sql" {
			return nil, usage("UNSUPPORTED_CELL", s.position(marker.Offset), "this cell's SQL is hidden in -- MAGIC comments").
				WithNext("remove -- MAGIC from its lines")
		}
		return nil, usage("UNSUPPORTED_CELL", s.position(marker.Offset), "a %.40s cell cannot run here: lakesql runs only SQL", name).
			WithNext("remove the cell, or write it in SQL")
	}
	return nil, nil
}

func badConfigure(at fault.Position, problem string) *fault.Error {
	return usage("INVALID_CONFIGURE_CELL", at, "%%%%configure cannot be read: %s", problem).
		WithNext(`write it as %%%%configure {"conf": {"key": "value"}}`)
}

// parseConfigure turns %%configure {"conf": {…}} into SETs. The keys beside conf size
// a Spark session; they become livy.* settings, which draw a notice that they do nothing.
func (s *source) parseConfigure(cell scan.Token) ([]Statement, error) {
	start := strings.IndexByte(cell.Text, '{')
	if start < 0 {
		return nil, badConfigure(s.position(cell.Offset), "no JSON object follows it")
	}
	object := piece{text: cell.Text[start:], offset: cell.Offset + start}
	if err := s.checkSize(object); err != nil {
		return nil, err
	}
	object.text = plainSpaces(object.text)
	if invalid, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(object.text), new(json.RawMessage))); ok {
		wrong := max(int(invalid.Offset)-1, 0)
		at := s.position(object.offset + wrong)
		if strings.IndexAny(object.text[wrong:], curlyQuotes) == 0 {
			return nil, curlyQuote(at, object.text[wrong:])
		}
		return nil, badConfigure(at, "it is not valid JSON").WithCause(invalid)
	}
	return s.configureSettings(object, true)
}

// plainSpaces replaces the no-break spaces between JSON values, keeping every offset.
func plainSpaces(object string) string {
	var plain strings.Builder
	for next := range (piece{text: object}).tokens() {
		if next.Kind == scan.Space {
			next.Text = strings.Repeat(" ", len(next.Text))
		}
		plain.WriteString(next.Text)
	}
	return plain.String()
}

// configureSettings reads the members of a valid JSON object in their order.
func (s *source) configureSettings(object piece, outermost bool) ([]Statement, error) {
	var settings []Statement
	decoder := json.NewDecoder(strings.NewReader(object.text))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		keyOffset := int(decoder.InputOffset())
		keyOffset += strings.IndexByte(object.text[keyOffset:], '"')
		at := inspection(s.locate(object.offset + keyOffset))
		var raw json.RawMessage
		name, keyErr := decoder.Token()
		if err = errors.Join(keyErr, decoder.Decode(&raw)); err != nil {
			break
		}
		key, _ := name.(string)
		value := piece{text: string(raw), offset: object.offset + int(decoder.InputOffset()) - len(raw)}
		switch {
		case outermost && key == "conf" && raw[0] == '{':
			inner, err := s.configureSettings(value, false)
			if err != nil {
				return nil, err
			}
			settings = append(settings, inner...)
			continue
		case outermost && key == "defaultLakehouse":
			return nil, unsupported(at.Pos, "defaultLakehouse").WithNext("remove it, and say where the tables are with --warehouse")
		case key == "" || raw[0] == '{' || raw[0] == 'n' || outermost && key == "conf":
			return nil, badConfigure(at.Pos, ast.QuoteString(key)+" does not hold a setting")
		case outermost:
			key = "livy." + key
		}
		if raw[0] == '"' {
			if err = json.Unmarshal(raw, &value.text); err != nil {
				break
			}
		}
		text, err := scan.Expand(value.text, value.offset+1, s.resolve)
		if err != nil {
			return nil, err
		}
		settings = append(settings, &ast.Set{Inspection: at, Key: key, Value: &text})
	}
	if err != nil {
		return nil, badConfigure(s.position(object.offset), "it is not valid JSON").WithCause(err)
	}
	return settings, nil
}
