package expr

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// jsonStep matches .name, ['name'] or [index].
var jsonStep = regexp.MustCompile(`^(?:\.([^.\[*\s][^.\[]*)|\['([^'?*\s][^'?]*)'\]|\[(\d{1,9})\])`)

// jsonAt is get_json_object. Text that is not JSON gives NULL.
func jsonAt(document, path string) (string, error) {
	rest, rooted := strings.CutPrefix(path, "$")
	if !rooted {
		return "", errNull
	}
	var steps [][]string
	for rest != "" {
		step := jsonStep.FindStringSubmatch(rest)
		if step == nil {
			return "", errUnsupported("the JSON path %s", ast.QuoteString(path)).WithNext("after $, use .name, ['name'] and [index], without wildcards")
		}
		steps, rest = append(steps, step), rest[len(step[0]):]
	}
	var whole json.RawMessage
	if err := json.NewDecoder(strings.NewReader(document)).Decode(&whole); err != nil {
		if lenientJSON(document, err) {
			return "", errUnsupported("JSON with single quotes or raw control characters").WithNext("correct the text with replace() first")
		}
		return "", errNull
	}
	found, err := descend(whole, steps)
	if err != nil {
		return "", err
	}
	if found[0] == '"' {
		var text string
		err := json.Unmarshal(found, &text)
		return text, err
	}
	return respellJSON(found)
}

// lenientJSON reports whether the error is at something that Spark's reader lets pass.
func lenientJSON(document string, err error) bool {
	message := err.Error()
	return strings.HasPrefix(message, `invalid character '\''`) || strings.Contains(message, "in string") && strings.ContainsFunc(document, func(r rune) bool { return r < ' ' })
}

// jsonMembers returns the parts of a valid object, with their names, or of an array.
func jsonMembers(value json.RawMessage) (names []string, members []json.RawMessage, err error) {
	decoder := json.NewDecoder(strings.NewReader(string(value)))
	if _, err := decoder.Token(); err != nil {
		return nil, nil, err
	}
	for decoder.More() {
		if value[0] == '{' {
			token, err := decoder.Token()
			if err != nil {
				return nil, nil, err
			}
			name, _ := token.(string)
			names = append(names, name)
		}
		var member json.RawMessage
		if err := decoder.Decode(&member); err != nil {
			return nil, nil, err
		}
		members = append(members, member)
	}
	return names, members, nil
}

// descend follows the steps. Of fields with one name, the first that leads somewhere counts.
func descend(value json.RawMessage, steps [][]string) (json.RawMessage, error) {
	if len(steps) == 0 {
		return value, nil
	}
	name, index := steps[0][1]+steps[0][2], steps[0][3]
	if (value[0] != '{' || name == "") && (value[0] != '[' || index == "") {
		return nil, errNull
	}
	names, members, err := jsonMembers(value)
	if err != nil {
		return nil, err
	}
	if at, err := strconv.Atoi(index); err == nil && at < len(members) {
		return descend(members[at], steps[1:])
	}
	for i := range names {
		if names[i] == name && members[i][0] != 'n' {
			if found, err := descend(members[i], steps[1:]); err == nil {
				return found, nil
			}
		}
	}
	return nil, errNull
}

var jsonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|[^\s"\d-]+`)

// respellJSON writes valid JSON as Spark does: without spaces, and with fractions as doubles.
func respellJSON(value json.RawMessage) (string, error) {
	var out strings.Builder
	for _, token := range jsonToken.FindAllString(string(value), -1) {
		switch {
		case token[0] == '"':
			if err := json.Unmarshal([]byte(token), &token); err != nil {
				return "", err
			}
			token = quoteJSON(token)
		case token == "-0":
			token = "0"
		case strings.ContainsAny(token[:1], "-0123456789") && strings.ContainsAny(token, ".eE"):
			f, err := strconv.ParseFloat(token, 64)
			if err != nil {
				return "", errUnsupported("the JSON number %s", token)
			}
			token = table.FloatValue(f).Text(doubleType, nil)
		}
		out.WriteString(token)
	}
	return out.String(), nil
}

func quoteJSON(text string) string {
	out := []byte{'"'}
	for _, b := range text {
		switch at := strings.IndexRune("\"\\\b\t\n\f\r", b); {
		case at >= 0:
			out = append(out, '\\', `"\btnfr`[at])
		case b < ' ':
			out = fmt.Appendf(out, `\u%04X`, b)
		case b > 0xffff:
			first, second := utf16.EncodeRune(b)
			out = fmt.Appendf(out, `\u%04X\u%04X`, first, second)
		default:
			out = append(out, string(b)...)
		}
	}
	return string(out) + `"`
}
