package grammar

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decode returns a script as UTF-8 with \n line endings. It guesses no legacy
// code page, since a wrong guess would change names and values.
func decode(script []byte, file string) (string, error) {
	if order := utf16Order(script); order != nil {
		script = fromUTF16(script, order)
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(script), "\uFEFF"), "\r\n", "\n")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	for offset, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)) {
			at := newSource(text, file).position(offset)
			at.LineText = strings.ToValidUTF8(strings.ReplaceAll(at.LineText, "\x00", "?"), "?")
			return "", usage("INVALID_SCRIPT_ENCODING", at, "the script is not UTF-8 or UTF-16 text").
				WithNext("save it as UTF-8")
		}
	}
	return text, nil
}

// utf16Order goes by the byte order mark, or by the zero half of a first ASCII character.
func utf16Order(script []byte) binary.ByteOrder {
	switch {
	case len(script) < 2:
		return nil
	case bytes.HasPrefix(script, []byte{0xFF, 0xFE}), script[1] == 0:
		return binary.LittleEndian
	case bytes.HasPrefix(script, []byte{0xFE, 0xFF}), script[0] == 0:
		return binary.BigEndian
	}
	return nil
}

// fromUTF16 converts to UTF-8, and leaves an invalid byte where the input is broken.
func fromUTF16(script []byte, order binary.ByteOrder) []byte {
	const invalid = 0xFF
	text := make([]byte, 0, len(script)/2)
	for ; len(script) >= 2; script = script[2:] {
		r := rune(order.Uint16(script))
		if utf16.IsSurrogate(r) {
			if len(script) < 4 {
				break
			}
			script = script[2:]
			if r = utf16.DecodeRune(r, rune(order.Uint16(script))); r == utf8.RuneError {
				break
			}
		}
		text = utf8.AppendRune(text, r)
	}
	if len(script) > 0 {
		text = append(text, invalid)
	}
	return text
}
