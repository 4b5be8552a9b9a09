package grammar

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar/scan"
	"github.com/lakesql/lakesql/internal/units"
)

// parameters hands a script's arguments to its markers. The zero value has none.
type parameters struct {
	arguments []Argument
	// taken counts the ? met so far.
	taken int
	// met holds each :name met so far.
	met map[string]bool
}

// bind returns the value of ? or :name.
func (p *parameters) bind(marker string, at fault.Position) (Value, error) {
	name, named := strings.CutPrefix(marker, ":")
	unbound := usage("UNBOUND_SQL_PARAMETER", at, "the parameter %s has no value", marker)
	switch {
	case named && p.taken > 0 || !named && len(p.met) > 0:
		return Value{}, usage("INVALID_QUERY_MIXED_QUERY_PARAMETERS", at, "? and :name cannot be used together").WithNext("keep to one of the two")
	case len(p.arguments) == 0:
		return Value{}, unbound.WithNext("in the shell, write the value itself or a ${variable}; in Go, pass an argument for it")
	case named:
		index := slices.IndexFunc(p.arguments, func(a Argument) bool { return a.Name == name })
		if index < 0 {
			return Value{}, unbound.WithNext("pass sql.Named(%q, value)", name)
		}
		if p.met == nil {
			p.met = map[string]bool{}
		}
		p.met[name] = true
		return p.arguments[index].Value, nil
	case p.taken == len(p.arguments):
		return Value{}, unbound.WithNext("pass an argument for each ?; this is number %d, and the call has %s", p.taken+1, units.Count(p.taken, "argument"))
	case p.arguments[p.taken].Name != "":
		return Value{}, unbound.WithNext("write :%s, or pass that argument without a name", p.arguments[p.taken].Name)
	}
	p.taken++
	return p.arguments[p.taken-1].Value, nil
}

// checkAllUsed refuses an argument that no marker took.
func (p *parameters) checkAllUsed() error {
	seen := map[string]bool{}
	for i, argument := range p.arguments {
		switch name := argument.Name; {
		case name == "" && i >= p.taken:
			return usage("WRONG_NUM_ARGS", fault.Position{}, "argument %d has no ? to fill", i+1).
				WithNext("remove it, or add its marker; inside quotes, a ? is only text")
		case name == "":
		case !p.met[name]:
			return usage("WRONG_NUM_ARGS", fault.Position{}, "the argument %s has no :%[1]s to fill", name).
				WithNext("remove it, or add its marker; inside quotes, a :%s is only text", name)
		case seen[name]:
			return usage("WRONG_NUM_ARGS", fault.Position{}, "the argument %s is given twice", name).WithNext("keep one of the two")
		}
		seen[argument.Name] = true
	}
	return nil
}

// markerFinder spots the markers among a statement's tokens, which it must see in order.
type markerFinder struct {
	// last and beforeLast are not blank.
	last, beforeLast scan.Token
	// angles counts the brackets that are open in a STRUCT<…>.
	angles int
}

// marker returns the ? or :name that next starts in the text, or "".
func (f *markerFinder) marker(text string, next scan.Token) string {
	afterName := f.last.Kind == scan.Word || f.last.Kind == scan.QuotedName || f.last.Kind == scan.Template
	glued := afterName && f.last.Offset+len(f.last.Text) == next.Offset
	afterField := afterName && f.angles > 0 && (f.beforeLast.Is("<") || f.beforeLast.Is(","))
	switch {
	case next.Is("<") && (f.angles > 0 || f.last.Is("STRUCT")):
		f.angles++
	case next.Is(">") && f.angles > 0:
		f.angles--
	}
	f.beforeLast, f.last = f.last, next
	if next.Is(":") && (glued || afterField) {
		return ""
	}
	return markerAt(text, next)
}

func markerAt(text string, t scan.Token) string {
	switch {
	case t.Is("?"):
		return t.Text
	case t.Is(":"):
		scanner := scan.New(text[t.Offset+1:])
		if name := scanner.Next(); name.Kind == scan.Word {
			return t.Text + name.Text
		}
	}
	return ""
}

// isArgument reports whether a token was put in the place of a marker.
func isArgument(t *token) bool {
	at := position(t.Pos)
	line := []rune(at.LineText)
	return t.Type != symbolToken && at.Column >= 1 && at.Column <= len(line) && strings.ContainsRune("?:", line[at.Column-1])
}

// settingArgument returns the text that SET takes from a marker.
func (s *source) settingArgument(marker string, offset int) (string, error) {
	value, err := s.parameters.bind(marker, s.position(offset))
	if err != nil {
		return "", err
	}
	if value.kind != booleanToken && value.kind != doubleToken && argumentTypes[value.kind] != "" {
		return "", usage("INVALID_SQL_ARG", s.position(offset), "a setting cannot take this %s argument", argumentTypes[value.kind]).
			WithNext("pass a string, a number or a boolean")
	}
	return value.text, nil
}

// spellOutIdentifier replaces an IDENTIFIER('a.b') at the end of the tokens with
// the name that it holds. Errors never show the text, which may be anything.
func spellOutIdentifier(tokens []token) ([]token, error) {
	start := len(tokens) - 4
	if start < 0 || !is(&tokens[start], "IDENTIFIER") || !is(&tokens[start+1], "(") {
		return tokens, nil
	}
	given := &tokens[start+2]
	if given.Type != stringToken {
		if isArgument(given) {
			return nil, usage("INVALID_SQL_ARG", position(given.Pos), "IDENTIFIER takes a string").WithNext("pass the name as one")
		}
		return tokens, nil
	}
	name, ok := tokenizeValue(textOf(given))
	if !ok || !isDottedName(name[:len(name)-1]) {
		return nil, usage("INVALID_IDENTIFIER", position(given.Pos), "the string in IDENTIFIER is not a name").
			WithNext("a part with other characters than letters, digits and _ needs backticks, as in sales.`order items`")
	}
	name = sealName(name[:len(name)-1])
	for i := range name {
		name[i].Pos = tokens[start].Pos
	}
	return append(tokens[:start], name...), nil
}
