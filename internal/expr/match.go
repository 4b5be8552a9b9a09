package expr

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
)

// Match applies LIKE, ILIKE or RLIKE. An empty escape means a backslash.
func Match(env Env, pos fault.Position, op ast.Operator, text, pattern Expr, escape string) (Expr, error) {
	s := siteOf(env, pos, strings.ToLower(string(op)))
	escape = cmp.Or(escape, `\`)
	if utf8.RuneCountInString(escape) != 1 {
		return nil, fault.New("INVALID_ESC", "ESCAPE takes one character, not %s", ast.QuoteString(escape)).At(pos)
	}
	args, err := s.expect([]Expr{text, pattern}, stringType)
	if err != nil {
		return nil, err
	}
	if op == ast.RLike {
		return buildRegexpLike(s, args)
	}
	var fixed matcher
	if value, ok := AsLiteral(args[1]); ok && !value.IsNull() {
		if fixed, err = compileMatcher(op, value.Str(), escape); err != nil {
			return nil, fault.Locate(err, pos)
		}
	}
	c := s.node(booleanType, func(f frame) (arrow.Array, error) {
		matches, compiled := fixed, ""
		return binary(texts, texts, bools, func(text, pattern string) (matched bool, err error) {
			if fixed == nil && (matches == nil || pattern != compiled) {
				if matches, err = compileMatcher(op, pattern, escape); err != nil {
					return false, err
				}
				compiled = pattern
			}
			return matches(text), nil
		})(f)
	}, args...)
	c.detail = escape
	return fold(c), nil
}

type matcher func(text string) bool

func compileMatcher(op ast.Operator, pattern, escape string) (matcher, error) {
	if op == ast.ILike {
		matches, err := compileMatcher(ast.Like, lowerCase(pattern), escape)
		return func(text string) bool { return matches(lowerCase(text)) }, err
	}
	pieces, wildcards, err := splitLike(pattern, escape)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(wildcards, "_") {
		return func(text string) bool { return containsInOrder(text, pieces) }, nil
	}
	source := []string{`(?s)\A`, regexp.QuoteMeta(pieces[0])}
	for i, wildcard := range wildcards {
		source = append(source, map[rune]string{'%': ".*", '_': "."}[wildcard], regexp.QuoteMeta(pieces[i+1]))
	}
	return compileRegexp(strings.Join(source, "") + `\z`)
}

func compileRegexp(source string) (matcher, error) {
	compiled, err := regexp.Compile(source)
	if err != nil {
		return nil, errPattern(source).WithCause(err)
	}
	return compiled.MatchString, nil
}

// splitLike returns a pattern's wildcards and the plain text around them.
func splitLike(pattern, escape string) (pieces []string, wildcards string, err error) {
	pieces, escaped := []string{""}, false
	for _, r := range pattern {
		isWildcard, isEscape := r == '%' || r == '_', string(r) == escape
		switch {
		case escaped && !isWildcard && !isEscape:
			return nil, "", errEscape("ESC_IN_THE_MIDDLE", pattern)
		case isEscape && !escaped:
			escaped = true
		case isWildcard && !escaped:
			pieces, wildcards = append(pieces, ""), wildcards+string(r)
		default:
			pieces[len(pieces)-1] += string(r)
			escaped = false
		}
	}
	if escaped {
		return nil, "", errEscape("ESC_AT_THE_END", pattern)
	}
	return pieces, wildcards, nil
}

func errEscape(subclass, pattern string) error {
	return fault.New("INVALID_FORMAT."+subclass, "the pattern %s misplaces its escape character", ast.QuoteString(pattern)).
		WithNext("put it only before %%, _ or itself")
}

// containsInOrder matches pieces that were separated by % alone.
func containsInOrder(text string, pieces []string) bool {
	if len(pieces) == 1 {
		return text == pieces[0]
	}
	text, ok := strings.CutPrefix(text, pieces[0])
	for i := 1; ok && i < len(pieces)-1; i++ {
		_, text, ok = strings.Cut(text, pieces[i])
	}
	return ok && strings.HasSuffix(text, pieces[len(pieces)-1])
}
