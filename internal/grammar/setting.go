package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// setKeywords are the words after SET that start another statement than SET key = value.
var setKeywords = []string{"TIME", "CATALOG", "VAR", "VARIABLE"}

type setTimeZone struct {
	Pos   lexer.Position
	Local bool `parser:"'SET' 'TIME' 'ZONE' ( @'LOCAL'"`
	Zone  text `parser:"| @@ )"`
}

func (s *setTimeZone) statement() (ast.Statement, error) {
	zone := s.Zone.value
	if s.Local {
		zone = "Local"
	}
	return &ast.Set{Inspection: inspection(s.Pos), Key: "spark.sql.session.timeZone", Value: &zone}, nil
}

// parseSetting reads what follows SET or RESET. It has no rule, because as in
// Spark a key and a value are raw text rather than tokens.
func (s *source) parseSetting(verb scan.Token, rest piece) (Statement, error) {
	start := inspection(s.locate(verb.Offset))
	if verb.Is("SET") && strings.EqualFold(rest.text, "-v") {
		return &ast.Set{Inspection: start, All: true}, nil
	}
	if err := s.checkRawText(rest); err != nil {
		return nil, err
	}
	key, rest, err := s.settingKey(rest)
	switch {
	case err != nil:
		return nil, err
	case rest.text == "" && verb.Is("RESET"):
		return &ast.Reset{Inspection: start, Key: key}, nil
	case rest.text == "":
		return &ast.Set{Inspection: start, Key: key}, nil
	case verb.Is("RESET"):
		return nil, usage("INVALID_RESET_COMMAND_FORMAT", s.position(rest.offset), "expected the end of the statement").
			WithNext("write RESET key; or RESET;")
	case key == "" || !rest.first().Is("="):
		return nil, usage("INVALID_SET_SYNTAX", s.position(rest.offset), "expected a setting's key, then '=' and its value").
			WithNext("write SET key = value; or SET key; or SET -v;")
	}
	value, err := s.settingValue(rest.after(rest.first()))
	return &ast.Set{Inspection: start, Key: key, Value: &value}, err
}

func (s *source) checkRawText(p piece) error {
	if err := s.checkSize(p); err != nil {
		return err
	}
	for next := range p.tokens() {
		if err := s.checkToken(next); err != nil {
			return err
		}
	}
	return nil
}

// settingKey returns the key that p starts with, if any, and what follows it.
func (s *source) settingKey(p piece) (string, piece, error) {
	if first := p.first(); first.Kind == scan.QuotedName || first.Kind == scan.String {
		key, err := scan.Unquote(first, s.resolve)
		if err == nil && key == "" {
			err = usage("INVALID_SET_SYNTAX", s.position(p.offset), "a setting's key cannot be empty")
		}
		return key, p.after(first), err
	}
	var last scan.Token
	for next := range p.tokens() {
		separator := last.Kind != scan.End && (next.Is(".") || next.Is("-") || next.Is(":"))
		if !separator && next.Kind != scan.Word && next.Kind != scan.Number && next.Kind != scan.Template {
			break
		}
		last = next
	}
	if last.Kind == scan.End {
		return "", p, nil
	}
	key, err := scan.Expand(s.text[p.offset:last.Offset+len(last.Text)], p.offset, s.resolve)
	if err == nil && key == "" {
		err = usage("INVALID_VARIABLE_VALUE", s.position(p.offset), "a setting's key cannot be empty")
	}
	return key, p.after(last), err
}

// settingValue returns p's text as it is, or unquoted if all of it is in quotes.
func (s *source) settingValue(p piece) (string, error) {
	if marker := markerAt(s.text, p.first()); marker != "" && marker == p.text {
		return s.settingArgument(marker, p.offset)
	}
	if first := p.first(); first.Text == p.text && (first.Kind == scan.String || first.Kind == scan.QuotedName) {
		return scan.Unquote(first, s.resolve)
	}
	// Raw text would swallow the next statement, or lose the part that looks like a comment.
	for next := range p.tokens() {
		if next.Blank() && strings.ContainsAny(next.Text, "\r\n") {
			return "", usage("INVALID_SET_SYNTAX", s.position(p.after(next).offset), "the value of SET runs on to this line").
				WithNext("end the SET with a semicolon, or put its value in quotes")
		}
	}
	end := p.offset + len(p.text)
	after := s.text[end:]
	if p.text != "" && strings.HasPrefix(after, "--") && !strings.HasPrefix(after, "-- ") {
		return "", s.commentInValue(end)
	}
	for next := range p.tokens() {
		if next.Kind == scan.Comment {
			return "", s.commentInValue(next.Offset)
		}
	}
	return scan.Expand(p.text, p.offset, s.resolve)
}

func (s *source) commentInValue(offset int) error {
	return usage("INVALID_SET_SYNTAX", s.position(offset), "this may be a comment or a part of the value").
		WithNext("put the value in quotes")
}
