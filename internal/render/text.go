package render

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/table"
)

// Printable spells out, as \n or \x1b, whatever in text could move a terminal's
// cursor, start an escape code or reorder a line, and bytes that are not UTF-8.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, steersTerminal) {
		return text
	}
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&safe, `\x%02x`, text[0])
		case steersTerminal(r):
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			safe.WriteString(text[:size])
		}
		text = text[size:]
	}
	return safe.String()
}

func steersTerminal(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// valueText spells a value as Spark's CAST to STRING does, but binary as hex.
func valueText(value table.Value, valueType table.Type, zone *time.Location) string {
	if valueType.Contains(table.Binary) {
		value = withHex(value, valueType)
	}
	return value.Text(valueType, zone)
}

// withHex replaces each binary in a value by its hex digits.
func withHex(value table.Value, valueType table.Type) table.Value {
	switch {
	case value.IsNull():
		return value
	case valueType.Kind == table.Binary:
		return table.StringValue("0x" + hex.EncodeToString([]byte(value.Str())))
	case !valueType.Kind.Nested():
		return value
	}
	items := make([]table.Value, len(value.Items()))
	for i, item := range value.Items() {
		switch valueType.Kind {
		case table.Array:
			items[i] = withHex(item, valueType.Fields[0].Type)
		case table.Map:
			items[i] = withHex(item, table.StructOf(valueType.Fields...))
		default:
			items[i] = withHex(item, valueType.Fields[i].Type)
		}
	}
	return table.NestedValue(items...)
}

// humanText spells a cell for people, on one line. Sizes are rounded only at a terminal.
func humanText(value table.Value, column table.Field, options Options, spell sizeSpelling) string {
	if value.IsNull() {
		return "NULL"
	}
	if options.Terminal && holdsSizes(column) {
		value, column.Type = spellSizes(value, column, spell), withSizesAsText(column)
	}
	return Printable(valueText(value, column.Type, options.Zone))
}

// dimmed paints text that is no value of the result.
func dimmed(text string, options Options) string {
	if !options.Color {
		return text
	}
	return "\x1b[2m" + text + "\x1b[0m"
}

// breakerFor says where a value of a type is best wrapped.
func breakerFor(valueType table.Type) breaker {
	if valueType.Kind.Nested() {
		return betweenItems
	}
	return anySpace
}
