package expr

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func textFunctions() []definition {
	byteCount := func(unit int64) builder {
		return typed(intType, unary(texts, ints, total(func(text string) int64 { return unit * int64(len(text)) })), stringType)
	}
	replacing := func(change func(text, from, to string) (string, error)) builder {
		return typed(stringType, ternary(texts, texts, texts, texts, change), stringType)
	}
	cutting := func(cut func(text, delimiter string, count int64) (string, error)) builder {
		return typed(stringType, ternary(texts, texts, ints, texts, cut), stringType, stringType, intType)
	}
	return []definition{
		{"replace(text, search[, replacement])", "Replaces, or removes, each occurrence of search.", withDefault(3, stringLiteral(""), replacing(replace))},
		{"translate(text, from, to)", "Replaces each character of from by the one at its place in to, or by none.", replacing(translate)},
		{"instr(text, part)", "Returns where the part first occurs, from 1, or else 0.", func(s site, args []Expr) (Expr, error) {
			return buildLocate(s, []Expr{args[1], args[0], intLiteral(1)})
		}},
		{"locate(part, text[, start])", "Returns where the part first occurs, from 1, or else 0.", withDefault(3, intLiteral(1), buildLocate)},
		{"overlay(text, replacement, start[, length])", "Replaces the characters from start on.", withDefault(4, intLiteral(-1), buildOverlay)},
		{"left(text, length)", "Returns the first characters.", func(s site, args []Expr) (Expr, error) {
			return buildSubstring(s, []Expr{args[0], intLiteral(1), args[1]})
		}},
		{"right(text, length)", "Returns the last characters.", typed(stringType, binary(texts, ints, texts, lastRunes), stringType, intType)},
		{"reverse(value)", "Reverses a string or an array.", buildReverse},
		{"initcap(text)", "Capitalises what follows a space, and puts the rest in lower case.", typed(stringType, unary(texts, texts, total(initialCapitals)), stringType)},
		{"octet_length(text)", "Counts the bytes.", byteCount(1)},
		{"bit_length(text)", "Counts the bits.", byteCount(8)},
		{"space(count)", "Returns that many spaces.", func(s site, args []Expr) (Expr, error) {
			return typed(stringType, binary(texts, ints, texts, repeat), stringType, intType)(s, []Expr{stringLiteral(" "), args[0]})
		}},
		{"split_part(text, delimiter, number)", "Returns one part of the text, counted from 1 or back from -1.", cutting(splitPart)},
		{"substring_index(text, delimiter, count)", "Returns the text before that many delimiters or, if negative, after that many from the end.", cutting(substringIndex)},
		{"concat_ws(separator[, value, ...])", "Joins strings and arrays of strings, skipping NULLs.", buildConcatSeparated},
		{"ascii(text)", "Returns the code point of the first character.", typed(intType, unary(texts, ints, total(firstCodePoint)), stringType)},
		{"chr(code)", "Returns the character whose code is the number modulo 256.", typed(stringType, unary(ints, texts, total(latinCharacter)), longType)},
		{"levenshtein(a, b)", "Counts the edits that turn one string into the other.", typed(intType, binary(texts, texts, ints, func(a, b string) (int64, error) {
			return int64(levenshtein.ComputeDistance(a, b)), nil
		}), stringType)},
	}
}

func stringLiteral(text string) Expr { return Literal(table.StringValue(text), stringType) }

func replace(text, search, replacement string) (string, error) {
	if search == "" {
		return text, nil
	}
	if int64(strings.Count(text, search))*int64(len(replacement)) > math.MaxInt32 {
		return "", errTextTooLong()
	}
	return strings.ReplaceAll(text, search, replacement), nil
}

func translate(text, from, to string) (string, error) {
	sources, targets := []rune(from), []rune(to)
	return strings.Map(func(r rune) rune {
		switch at := slices.Index(sources, r); {
		case at < 0:
			return r
		case at < len(targets) && targets[at] != 0:
			return targets[at]
		default:
			return -1
		}
	}, text), nil
}

// buildLocate gives 0 for a NULL start, as Spark does.
func buildLocate(s site, args []Expr) (Expr, error) {
	return typed(intType, perRow(func(row []table.Value) (table.Value, error) {
		part, text, start := row[0].Str(), row[1].Str(), row[2].Int()
		switch {
		case !row[2].IsNull() && (row[0].IsNull() || row[1].IsNull()):
			return table.Null, nil
		case start < 1:
			return table.IntValue(0), nil
		case part == "":
			return table.IntValue(1), nil
		}
		before, _, found := strings.Cut(text[len(firstRunes(text, start-1)):], part)
		if !found {
			return table.IntValue(0), nil
		}
		return table.IntValue(start + runeCount(before)), nil
	}), stringType, stringType, intType)(s, args)
}

func buildOverlay(s site, args []Expr) (Expr, error) {
	units := unitsOf(args[0])
	return typed(units.textType, strictPerRow(func(row []table.Value) (table.Value, error) {
		text, replacement, start, length := row[0].Str(), row[1].Str(), row[2].Int(), row[3].Int()
		if length < 0 {
			length = units.count(replacement)
		}
		// Spark adds in 32 bits.
		rest := units.substring(text, int64(int32(start+length)), math.MaxInt32)
		return table.StringValue(units.first(text, start-1) + replacement + rest), nil
	}), units.textType, units.textType, intType)(s, args)
}

func lastRunes(text string, count int64) (string, error) {
	return text[len(firstRunes(text, runeCount(text)-count)):], nil
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func buildReverse(s site, args []Expr) (Expr, error) {
	switch kindOf(args[0]) {
	case table.Array:
		return rearranging(reversed[table.Value])(s, args)
	case table.Binary:
		return nil, s.unexpected("a string or an array", args...)
	default:
		return typed(stringType, unary(texts, texts, total(func(text string) string { return string(reversed([]rune(text))) })), stringType)(s, args)
	}
}

func initialCapitals(text string) string {
	words, title := strings.Split(lowerCase(text), " "), cases.Title(language.Und)
	for i, word := range words {
		first := firstRunes(word, 1)
		words[i] = title.String(first) + word[len(first):]
	}
	return strings.Join(words, " ")
}

func errIndexZero() error {
	return fault.New("INVALID_INDEX_OF_ZERO", "there is no position 0").WithNext("count from 1, or back from -1")
}

func splitPart(text, delimiter string, number int64) (string, error) {
	parts := []string{text}
	if delimiter != "" {
		parts = strings.Split(text, delimiter)
	}
	if number == 0 {
		return "", errIndexZero()
	}
	if at, ok := offsetOf(number, len(parts)); ok {
		return parts[at], nil
	}
	return "", nil
}

// offsetOf turns a position that counts from 1, or back from -1, into an index.
func offsetOf(position int64, size int) (int64, bool) {
	if position < 0 {
		position += int64(size) + 1
	}
	return position - 1, position >= 1 && position <= int64(size)
}

// substringIndex counts delimiters that overlap, as Spark does.
func substringIndex(text, delimiter string, count int64) (string, error) {
	if delimiter == "" || count == 0 {
		return "", nil
	}
	var starts []int
	for at := range len(text) {
		if strings.HasPrefix(text[at:], delimiter) {
			starts = append(starts, at)
		}
	}
	switch at, ok := offsetOf(count, len(starts)); {
	case !ok:
		return text, nil
	case count > 0:
		return text[:starts[at]], nil
	default:
		return text[starts[at]+len(delimiter):], nil
	}
}

func buildConcatSeparated(s site, args []Expr) (Expr, error) {
	parameters := slices.Repeat([]table.Type{stringType}, len(args))
	for i := 1; i < len(args); i++ {
		if kindOf(args[i]) == table.Array {
			parameters[i] = table.ArrayOf(stringType)
		}
	}
	return typed(stringType, perRow(func(row []table.Value) (table.Value, error) {
		if row[0].IsNull() {
			return table.Null, nil
		}
		var parts []table.Value
		for i := 1; i < len(row); i++ {
			if parameters[i].Kind == table.Array {
				parts = append(parts, row[i].Items()...)
			} else {
				parts = append(parts, row[i])
			}
		}
		return joinPresent(parts, row[0].Str()), nil
	}), parameters...)(s, args)
}

// joinPresent joins the strings that are not NULL.
func joinPresent(items []table.Value, separator string) table.Value {
	var parts []string
	for _, item := range items {
		if !item.IsNull() {
			parts = append(parts, item.Str())
		}
	}
	return table.StringValue(strings.Join(parts, separator))
}

func firstCodePoint(text string) int64 {
	if text == "" {
		return 0
	}
	first, _ := utf8.DecodeRuneInString(text)
	return int64(first)
}

func latinCharacter(code int64) string {
	if code < 0 {
		return ""
	}
	return string(rune(code % 256))
}
