package expr

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
)

// javaRegexp matches as Java's Pattern does. Where RE2 would read a pattern or
// a text in another way, it gives an error.
type javaRegexp struct {
	source string
	*regexp.Regexp
	// later matches after one character of context, to search from within a text.
	later *regexp.Regexp
	// These name the constructs whose meaning depends on the text.
	dollar, multiline, boundary, folds bool
}

// javaLineEnds are the characters that end a line in Java. RE2 knows only \n.
const javaLineEnds = "\n\r\u0085\u2028\u2029"

var (
	// regexpToken matches a quotation, a property, an escape, a group's flags or a character.
	regexpToken = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\[pP]\{[^}]*\}|\\.|\(\?[a-zA-Z-]+[:)]|&&|\[\^?\]?|.`)
	// generalCategory matches the properties that both dialects name alike.
	generalCategory = regexp.MustCompile(`^\\[pP]\{[LMNPSZ][a-z]?\}$`)
	leadingFlags    = regexp.MustCompile(`^\(\?[ims]+\)`)
)

func errPattern(source string) *fault.Error {
	return fault.New("INVALID_PARAMETER_VALUE.PATTERN", "%s is not a supported regular expression", ast.QuoteString(source)).
		WithNext("do without look-around, back-references, possessive quantifiers, nested classes and flags other than a leading (?ims)")
}

func compileJava(source string) (*javaRegexp, error) {
	flags := leadingFlags.FindString(source)
	r := &javaRegexp{source: source, multiline: strings.Contains(flags, "m"), folds: strings.Contains(flags, "i")}
	body, ok := r.translate(source[len(flags):], strings.Contains(flags, "s"))
	if !ok || r.folds && (strings.Contains(body, `\p`) || strings.Contains(body, `\P`)) {
		return nil, errPattern(source)
	}
	tree, err := syntax.Parse(flags+body, syntax.Perl)
	if err != nil {
		return nil, errPattern(source).WithCause(err)
	}
	if repeatsNothing(tree) {
		return nil, errPattern(source).WithNext("do not repeat a group that can match nothing, as (a*)* does")
	}
	if r.Regexp, err = regexp.Compile(flags + body); err == nil {
		r.later, err = regexp.Compile(flags + `\A(?s:.+?)(` + body + `)`)
	}
	if err != nil {
		return nil, errPattern(source).WithCause(err)
	}
	return r, nil
}

// translate respells a pattern for RE2.
func (r *javaRegexp) translate(source string, dotAll bool) (string, bool) {
	var out strings.Builder
	inClass := false
	for _, token := range regexpToken.FindAllString(source, -1) {
		switch {
		case token[0] == '\\':
			r.boundary = r.boundary || token == `\b` || token == `\B`
			if token = translateEscape(token, inClass); token == "" {
				return "", false
			}
		case inClass && (token[0] == '[' || token == "&&"), !inClass && len(token) > 2 && token[0] == '(':
			return "", false
		case inClass:
			inClass = token != "]"
		case token[0] == '[':
			inClass = true
		case token == "." && !dotAll:
			token = "[^" + javaLineEnds + "]"
		case token == "$":
			r.dollar = true
		}
		out.WriteString(token)
	}
	return out.String(), true
}

// translateEscape returns nothing for an escape that RE2 cannot follow.
func translateEscape(token string, inClass bool) string {
	switch {
	case strings.HasPrefix(token, `\Q`):
		return strings.TrimSuffix(token, `\E`) + `\E`
	case token == `\s` && inClass:
		return `[:space:]`
	case token == `\S` && inClass:
		return `[:^space:]`
	case token == `\s`:
		return `[[:space:]]`
	case token == `\S`:
		return `[[:^space:]]`
	case generalCategory.MatchString(token):
		return token
	case len(token) != 2 || strings.ContainsAny(token[1:], "0123456789vpPC"):
		return ""
	default:
		return token
	}
}

// repeatsNothing finds a loop whose body can be empty, which the dialects leave at different times.
func repeatsNothing(tree *syntax.Regexp) bool {
	loops := tree.Op == syntax.OpStar || tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat
	return loops && canBeEmpty(tree.Sub[0]) || !all(tree.Sub, func(sub *syntax.Regexp) bool { return !repeatsNothing(sub) })
}

func canBeEmpty(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpStar, syntax.OpQuest:
		return true
	case syntax.OpRepeat:
		return tree.Min == 0 || canBeEmpty(tree.Sub[0])
	case syntax.OpAlternate:
		return !all(tree.Sub, func(sub *syntax.Regexp) bool { return !canBeEmpty(sub) })
	default:
		return all(tree.Sub, canBeEmpty)
	}
}

// check refuses a text on which the dialects could disagree.
func (r *javaRegexp) check(text string) error {
	last, _ := utf8.DecodeLastRuneInString(text)
	endsLine := strings.ContainsRune(javaLineEnds, last)
	var what, next string
	switch {
	case r.multiline && (text == "" || endsLine || strings.ContainsAny(text, javaLineEnds[1:])):
		what, next = "(?m) on text that is empty, ends in a line break or has other breaks than \\n", "split the text into lines"
	case r.dollar && endsLine:
		what, next = "$ on text that ends in a line break", `write \z for the very end`
	case r.boundary && strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf && unicode.In(c, unicode.L, unicode.M, unicode.Nd) }):
		what, next = `\b on text with letters outside ASCII`, `write (^|\P{L}) or (\P{L}|$)`
	case r.folds && strings.ContainsFunc(text, r.foldsOutsideASCII):
		what, next = "(?i) on these letters outside ASCII", "match lower(text) instead"
	default:
		return nil
	}
	return errUnsupported("%s, in the pattern %s", what, ast.QuoteString(r.source)).WithNext("%s", next)
}

// foldsOutsideASCII reports whether RE2 might take the character for another, which Java does within ASCII only.
func (r *javaRegexp) foldsOutsideASCII(c rune) bool {
	if !isASCII(r.source) || strings.Contains(r.source, `\x`) {
		return unicode.SimpleFold(c) != c
	}
	return c == '\u017f' || c == '\u212a' // the long s and the kelvin sign
}

// matches returns the bounds of each match and its groups. Unlike Go, Java finds
// an empty match right after another match.
func (r *javaRegexp) matches(text string) [][]int {
	var found [][]int
	for match := r.FindStringSubmatchIndex(text); match != nil; {
		found = append(found, match)
		from := match[1]
		if match[0] == from {
			if from == len(text) {
				break
			}
			from += len(firstRunes(text[from:], 1))
		}
		_, context := utf8.DecodeLastRuneInString(text[:from])
		if match = r.later.FindStringSubmatchIndex(text[from-context:]); match != nil {
			match = match[2:]
		}
		for i := range match {
			if match[i] >= 0 {
				match[i] += from - context
			}
		}
	}
	return found
}
