package expr

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/lakesql/lakesql/internal/table"
)

func stringFunctions() []definition {
	mapping := func(change func(string) string) builder {
		return typed(stringType, unary(texts, texts, total(change)), stringType)
	}
	trimming := func(trim func(text, cutset string) string) builder {
		k := binary(texts, texts, texts, func(characters, text string) (string, error) { return trim(text, characters), nil })
		return func(s site, args []Expr) (Expr, error) {
			if len(args) == 1 {
				args = []Expr{Literal(table.StringValue(" "), stringType), args[0]}
			}
			return typed(stringType, k, stringType)(s, args)
		}
	}
	test := func(holds func(text, part string) bool) builder {
		return typed(booleanType, binary(texts, texts, bools, func(a, b string) (bool, error) { return holds(a, b), nil }), stringType)
	}
	substring := withDefault(3, intLiteral(math.MaxInt32), buildSubstring)
	return []definition{
		{"concat([value, ...])", "Joins strings, binaries or arrays.", buildConcat},
		{"length(text)", "Counts the characters of a string, or the bytes of a binary.", buildLength},
		{"lower(text)", "Returns the text in lower case.", mapping(lowerCase)},
		{"upper(text)", "Returns the text in upper case.", mapping(upperCase)},
		{"trim([characters, ]text)", "Removes spaces, or the characters, from both ends.", trimming(strings.Trim)},
		{"btrim(text[, characters])", "Removes spaces, or the characters, from both ends.", func(s site, args []Expr) (Expr, error) { return trimming(strings.Trim)(s, reversed(args)) }},
		{"ltrim([characters, ]text)", "Removes spaces, or the characters, from the start.", trimming(strings.TrimLeft)},
		{"rtrim([characters, ]text)", "Removes spaces, or the characters, from the end.", trimming(strings.TrimRight)},
		{"substring(text, start[, length])", "Returns part of the text; start counts from 1, or back from -1.", substring},
		{"substr(text, start[, length])", "Returns part of the text; start counts from 1, or back from -1.", substring},
		{"lpad(text, length[, padding])", "Pads the text on the left, or cuts it, to the length.", buildPad},
		{"rpad(text, length[, padding])", "Pads the text on the right, or cuts it, to the length.", buildPad},
		{"repeat(text, count)", "Repeats the text.", typed(stringType, binary(texts, ints, texts, repeat), stringType, intType)},
		{"contains(text, part)", "Tells whether the text contains the part.", test(strings.Contains)},
		{"startswith(text, prefix)", "Tells whether the text starts with the prefix.", test(strings.HasPrefix)},
		{"endswith(text, suffix)", "Tells whether the text ends with the suffix.", test(strings.HasSuffix)},
	}
}

func runeCount(text string) int64 { return int64(utf8.RuneCountInString(text)) }

func firstRunes(text string, count int64) string {
	for at := range text {
		if count <= 0 {
			return text[:at]
		}
		count--
	}
	return text
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func lowerCase(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return cases.Lower(language.Und).String(text)
}

func upperCase(text string) string {
	if isASCII(text) {
		return strings.ToUpper(text)
	}
	return cases.Upper(language.Und).String(text)
}

func repeat(text string, count int64) (string, error) {
	if int64(len(text))*count > math.MaxInt32 {
		return "", errTextTooLong()
	}
	return strings.Repeat(text, int(max(count, 0))), nil
}

func buildConcat(s site, args []Expr) (Expr, error) {
	if slices.ContainsFunc(args, func(e Expr) bool { return kindOf(e) == table.Array }) {
		return concatArrays(s, args)
	}
	result := stringType
	if len(args) > 0 && all(args, func(e Expr) bool { return kindOf(e) == table.Binary }) {
		result = binaryType
	}
	return typed(result, func(f frame) (arrow.Array, error) {
		columns, parts := make([][]string, len(f.args)), make([]string, len(f.args))
		for i, arg := range f.args {
			columns[i] = readTexts(arg.array)
		}
		return fill(f, texts, f.present(), func(row int) (string, error) {
			for i, column := range columns {
				parts[i] = column[row&f.args[i].spread()]
			}
			return strings.Join(parts, ""), nil
		})
	}, result)(s, args)
}

// textUnits measures and cuts a string by characters, or a binary by bytes.
type textUnits struct {
	textType table.Type
	count    func(string) int64
	first    func(string, int64) string
}

func unitsOf(text Expr) textUnits {
	if kindOf(text) != table.Binary {
		return textUnits{stringType, runeCount, firstRunes}
	}
	return textUnits{
		binaryType,
		func(text string) int64 { return int64(len(text)) },
		func(text string, count int64) string { return text[:max(min(count, int64(len(text))), 0)] },
	}
}

func (u textUnits) substring(text string, start, length int64) string {
	if start < 0 {
		start += u.count(text)
	} else if start > 0 {
		start--
	}
	text = u.first(text, start+length)
	return text[len(u.first(text, start)):]
}

func buildLength(s site, args []Expr) (Expr, error) {
	units := unitsOf(args[0])
	return typed(intType, unary(texts, ints, total(units.count)), units.textType)(s, args)
}

func buildSubstring(s site, args []Expr) (Expr, error) {
	units := unitsOf(args[0])
	return typed(units.textType, ternary(texts, ints, ints, texts, func(text string, start, length int64) (string, error) {
		return units.substring(text, start, length), nil
	}), units.textType, intType)(s, args)
}

func buildPad(s site, args []Expr) (Expr, error) {
	units, padding := unitsOf(args[0]), Literal(table.StringValue(" "), stringType)
	if len(args) == 3 {
		if padding = args[2]; kindOf(padding) != table.Binary {
			units = unitsOf(padding)
		}
	} else if units.textType.Kind == table.Binary {
		padding = Literal(table.StringValue("\x00"), binaryType)
	}
	return typed(units.textType, ternary(texts, ints, texts, texts, func(text string, length int64, padding string) (string, error) {
		missing := length - units.count(text)
		if missing <= 0 || padding == "" {
			return units.first(text, length), nil
		}
		filler, err := repeat(padding, missing/units.count(padding)+1)
		if s.name == "lpad" {
			return units.first(filler, missing) + text, err
		}
		return text + units.first(filler, missing), err
	}), units.textType, intType, units.textType)(s, []Expr{args[0], args[1], padding})
}
