package render

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/table"
)

// jsonPrinter writes one line: an array with an object for each row.
type jsonPrinter struct {
	out     *sink
	rowType table.Type
	zone    *time.Location
	started bool
	buffer  []byte
}

func newJSONPrinter(out *sink, schema table.Schema, zone *time.Location) *jsonPrinter {
	return &jsonPrinter{out: out, rowType: withDistinctNames(table.StructOf(schema...)), zone: zone}
}

func (p *jsonPrinter) begin() { p.out.print("[") }

func (p *jsonPrinter) row(values []table.Value) {
	if p.started {
		p.out.print(",")
	}
	p.started = true
	p.buffer = appendJSON(p.buffer[:0], table.NestedValue(values...), p.rowType, p.zone)
	_, _ = p.out.Write(p.buffer) // the destination keeps the error
}

func (p *jsonPrinter) end() { p.out.print("]\n") }

// abandon leaves the array open, so that the line does not parse.
func (p *jsonPrinter) abandon() { p.out.print("\n") }

// JSONEncoder returns a function that spells values of a type as the JSON format does.
func JSONEncoder(valueType table.Type, zone *time.Location) func(table.Value) []byte {
	valueType = withDistinctNames(valueType)
	return func(value table.Value) []byte { return appendJSON(nil, value, valueType, zone) }
}

// withDistinctNames renames a second field a to a_2, at any depth, because JSON
// readers keep only one value for a key.
func withDistinctNames(valueType table.Type) table.Type {
	taken, seen := map[string]bool{}, map[string]bool{}
	for _, field := range valueType.Fields {
		taken[field.Name] = true
	}
	valueType.Fields = slices.Clone(valueType.Fields)
	for i, field := range valueType.Fields {
		name := field.Name
		for n := 2; seen[field.Name] && taken[name]; n++ {
			name = field.Name + "_" + strconv.Itoa(n)
		}
		taken[name], seen[field.Name] = true, true
		valueType.Fields[i] = table.Column(name, withDistinctNames(field.Type))
	}
	return valueType
}

func appendJSON(out []byte, value table.Value, valueType table.Type, zone *time.Location) []byte {
	switch kind := valueType.Kind; {
	case value.IsNull():
		return append(out, "null"...)
	case kind.Nested():
		return appendNestedJSON(out, value.Items(), valueType, zone)
	case kind.Integral():
		return strconv.AppendInt(out, value.Int(), 10)
	case kind == table.Boolean, kind.Floating() && !math.IsNaN(value.Float()) && !math.IsInf(value.Float(), 0):
		return append(out, value.Text(valueType, zone)...)
	default:
		return appendJSONString(out, jsonText(value, valueType, zone))
	}
}

func appendNestedJSON(out []byte, items []table.Value, valueType table.Type, zone *time.Location) []byte {
	fields, brackets := valueType.Fields, "{}"
	if valueType.Kind == table.Array {
		brackets = "[]"
	}
	out = append(out, brackets[0])
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		switch valueType.Kind {
		case table.Array:
			out = appendJSON(out, item, fields[0].Type, zone)
		case table.Map:
			out = append(appendJSONString(out, jsonText(item.Items()[0], fields[0].Type, zone)), ':')
			out = appendJSON(out, item.Items()[1], fields[1].Type, zone)
		default:
			out = append(appendJSONString(out, fields[i].Name), ':')
			out = appendJSON(out, item, fields[i].Type, zone)
		}
	}
	return append(out, brackets[1])
}

// jsonText spells a value that goes in a JSON string, as every map key does.
func jsonText(value table.Value, valueType table.Type, zone *time.Location) string {
	switch kind := valueType.Kind; {
	case kind.Nested():
		return string(appendJSON(nil, value, valueType, zone))
	case kind == table.Binary:
		return base64.StdEncoding.EncodeToString([]byte(value.Str()))
	case kind == table.TimestampNTZ:
		return strings.Replace(value.Text(valueType, zone), " ", "T", 1)
	case kind == table.Timestamp:
		instant := time.UnixMicro(value.Int()).In(zone)
		if _, offset := instant.Zone(); offset%60 != 0 {
			instant = instant.UTC() // RFC 3339 cannot spell the local mean time of old dates
		}
		return strings.Replace(value.Text(valueType, instant.Location()), " ", "T", 1) + instant.Format("Z07:00")
	default:
		return value.Text(valueType, zone)
	}
}

// appendJSONString differs from encoding/json in escaping all that could steer a
// terminal. Like it, it writes U+FFFD for a byte that is not UTF-8.
func appendJSONString(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case steersTerminal(r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}
