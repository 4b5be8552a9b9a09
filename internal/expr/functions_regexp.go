package expr

import (
	"math"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func regexpFunctions() []definition {
	list := table.ArrayOf(stringType)
	return []definition{
		{"regexp_like(text, pattern)", "Tells whether the pattern matches anywhere, as RLIKE does.", buildRegexpLike},
		{"regexp_count(text, pattern)", "Counts the matches.", searching(intType, regexpCount)},
		{"regexp_substr(text, pattern)", "Returns the first match, or NULL.", searching(stringType, regexpSubstring)},
		{"regexp_extract(text, pattern[, group])", "Returns a group, by default 1, of the first match, or ''.", withDefault(3, intLiteral(1), searching(stringType, regexpExtract, intType))},
		{"regexp_extract_all(text, pattern[, group])", "Returns a group, by default 1, of each match.", withDefault(3, intLiteral(1), searching(list, regexpExtractAll, intType))},
		{"regexp_replace(text, pattern, replacement)", "Replaces each match; $1 stands for its first group.", searching(stringType, regexpReplace, stringType)},
		{"split(text, pattern[, limit])", "Splits the text at each match, into at most limit parts.", withDefault(3, intLiteral(-1), searching(list, regexpSplit, intType))},
	}
}

// search computes one row from a text, its pattern and any third argument.
type search func(r *javaRegexp, text string, third table.Value) (table.Value, error)

func searching(result table.Type, compute search, third ...table.Type) builder {
	return func(s site, args []Expr) (Expr, error) {
		args, err := s.expect(args, append([]table.Type{stringType, stringType}, third...)...)
		if err != nil {
			return nil, err
		}
		var fixed *javaRegexp
		if source, ok := AsLiteral(args[1]); ok {
			if fixed, err = compileJava(source.Str()); err != nil {
				return nil, fault.Locate(err, s.pos)
			}
		}
		return s.apply(result, func(f frame) (arrow.Array, error) {
			r := fixed
			return strictPerRow(func(row []table.Value) (_ table.Value, err error) {
				if r == nil || r.source != row[1].Str() {
					if r, err = compileJava(row[1].Str()); err != nil {
						return table.Null, err
					}
				}
				if err := r.check(row[0].Str()); err != nil {
					return table.Null, err
				}
				return compute(r, row[0].Str(), row[len(row)-1])
			})(f)
		}, args...)
	}
}

func buildRegexpLike(s site, args []Expr) (Expr, error) {
	return searching(booleanType, func(r *javaRegexp, text string, _ table.Value) (table.Value, error) {
		return table.BoolValue(r.MatchString(text)), nil
	})(s.named("rlike"), args)
}

func regexpCount(r *javaRegexp, text string, _ table.Value) (table.Value, error) {
	return table.IntValue(int64(len(r.matches(text)))), nil
}

func regexpSubstring(r *javaRegexp, text string, _ table.Value) (table.Value, error) {
	if found := r.FindString(text); found != "" {
		return table.StringValue(found), nil
	}
	return table.Null, nil
}

func groupOf(text string, match []int, group int64) (string, error) {
	switch groups := int64(len(match)/2 - 1); {
	case group < 0 || group > groups:
		return "", fault.New("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "there is no group %d: the pattern has %d", group, groups).
			WithNext("group 0 is the whole match")
	case match[2*group] < 0:
		return "", nil
	default:
		return text[match[2*group]:match[2*group+1]], nil
	}
}

func regexpExtract(r *javaRegexp, text string, group table.Value) (table.Value, error) {
	match := r.FindStringSubmatchIndex(text)
	if match == nil {
		return table.StringValue(""), nil
	}
	found, err := groupOf(text, match, group.Int())
	return table.StringValue(found), err
}

func regexpExtractAll(r *javaRegexp, text string, group table.Value) (table.Value, error) {
	var items []table.Value
	for _, match := range r.matches(text) {
		found, err := groupOf(text, match, group.Int())
		if err != nil {
			return table.Null, err
		}
		items = append(items, table.StringValue(found))
	}
	return table.NestedValue(items...), nil
}

func regexpReplace(r *javaRegexp, text string, replacement table.Value) (table.Value, error) {
	var out strings.Builder
	end := 0
	for _, match := range r.matches(text) {
		out.WriteString(text[end:match[0]])
		if err := expand(&out, replacement.Str(), text, match); err != nil {
			return table.Null, err
		}
		if end = match[1]; out.Len() > math.MaxInt32 {
			return table.Null, errTextTooLong()
		}
	}
	return table.StringValue(out.String() + text[end:]), nil
}

// expand writes a replacement. As in Java, a group's number takes digits while it names a group.
func expand(out *strings.Builder, replacement, text string, match []int) error {
	digitAt := func(i int) bool { return i < len(replacement) && replacement[i] >= '0' && replacement[i] <= '9' }
	for i := 0; i < len(replacement); i++ {
		switch c := replacement[i]; {
		case c == '\\' && i+1 < len(replacement):
			i++
			out.WriteByte(replacement[i])
		case c == '$' && digitAt(i+1):
			i++
			group := int(replacement[i] - '0')
			for ; digitAt(i+1) && group*10+int(replacement[i+1]-'0') < len(match)/2; i++ {
				group = group*10 + int(replacement[i+1]-'0')
			}
			found, err := groupOf(text, match, int64(group))
			if err != nil {
				return err
			}
			out.WriteString(found)
		case c == '$' || c == '\\':
			return fault.New("INVALID_REGEXP_REPLACE", "the replacement %s has a stray %c", ast.QuoteString(replacement), c).
				WithNext("write a group as $1, and put a backslash before a plain $ or backslash")
		default:
			out.WriteByte(c)
		}
	}
	return nil
}

func regexpSplit(r *javaRegexp, text string, limit table.Value) (table.Value, error) {
	var parts []string
	end := 0
	for _, match := range r.matches(text) {
		if int64(len(parts))+1 == limit.Int() || r.source == "" && match[0] == len(text) {
			break
		}
		if match[1] > 0 {
			parts, end = append(parts, text[end:match[0]]), match[1]
		}
	}
	return table.StringsValue(append(parts, text[end:])), nil
}
