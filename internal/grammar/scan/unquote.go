package scan

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Resolver returns the value of the ${name} that lies at an offset of the text.
type Resolver func(name string, offset int) (string, error)

// Unquote decodes a String or QuotedName. A variable's value is put in as it
// is, never decoded; with a nil resolver ${name} is plain text.
func Unquote(token Token, resolve Resolver) (string, error) {
	start, decode := 1, undouble(token.Text[0])
	switch {
	case isRawString(token.Text):
		start, decode = 2, verbatim
	case token.Kind == String:
		undoubled := decode
		decode = func(text string) (string, int) {
			if text[0] == '\\' {
				return unescape(text)
			}
			return undoubled(text)
		}
	}
	return rewrite(token.Text[start:len(token.Text)-1], token.Offset+start, decode, resolve)
}

// Expand replaces the variables in text, which lies at offset.
func Expand(text string, offset int, resolve Resolver) (string, error) {
	return rewrite(text, offset, verbatim, resolve)
}

// decoder returns what the start of text stands for, and how long that start is.
type decoder func(text string) (string, int)

func verbatim(text string) (string, int) { return text[:1], 1 }

func undouble(quote byte) decoder {
	return func(text string) (string, int) {
		if text[0] == quote {
			return text[:1], 2
		}
		return text[:1], 1
	}
}

func rewrite(text string, offset int, decode decoder, resolve Resolver) (string, error) {
	if !strings.ContainsAny(text, "\\'\"`$") {
		return text, nil
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		piece, size := decode(text[i:])
		if variable := VariableLength(text[i:]); variable > 0 && resolve != nil {
			value, err := resolve(text[i+2:i+variable-1], offset+i)
			if err != nil {
				return "", err
			}
			piece, size = value, variable
		}
		out.WriteString(piece)
		i += size
	}
	return out.String(), nil
}

// \% and \_ keep their backslash, for LIKE to read.
var escapes = map[byte]string{'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`}

// unescape decodes the backslash escape that text starts with.
func unescape(text string) (string, int) {
	if r, ok := codePoint(text, `\u`, 4, 16); ok {
		if low, ok := codePoint(text[6:], `\u`, 4, 16); ok {
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				return string(pair), 12
			}
		}
		return string(r), 6
	}
	if r, ok := codePoint(text, `\U`, 8, 16); ok {
		return string(r), 10
	}
	if r, ok := codePoint(text, `\`, 3, 8); ok && r < utf8.RuneSelf {
		return string(r), 4
	}
	if meaning, ok := escapes[text[1]]; ok {
		return meaning, 2
	}
	return text[1:2], 2
}

func codePoint(text, prefix string, digits, base int) (rune, bool) {
	rest, ok := strings.CutPrefix(text, prefix)
	if !ok || len(rest) < digits {
		return 0, false
	}
	value, err := strconv.ParseUint(rest[:digits], base, 31)
	return rune(value), err == nil
}

// Inline respells a String so that it has the same value and no line break.
func Inline(token Token) string {
	if !strings.ContainsAny(token.Text, "\r\n") {
		return token.Text
	}
	if isRawString(token.Text) {
		return strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(token.Text[1:])
	}
	return strings.NewReplacer(`\\`, `\\`, "\\\n", `\n`, "\\\r", `\r`, "\n", `\n`, "\r", `\r`).Replace(token.Text)
}
