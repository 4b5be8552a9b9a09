package schema

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/table"
)

// Dependent is a field whose metadata holds an expression over columns.
type Dependent struct {
	Column     table.Path
	Expression string
	// Generated tells a generation expression from an invariant.
	Generated bool
}

// Dependents lists the generated columns and the invariants.
func (d *Document) Dependents() []Dependent {
	var dependents []Dependent
	for path, field := range d.fields() {
		if text := field.get(ruleGeneration).Str; text != "" {
			dependents = append(dependents, Dependent{Column: path, Expression: text, Generated: true})
		}
		if text := gjson.Get(field.get(ruleInvariant).String(), "expression.expression").Str; text != "" {
			dependents = append(dependents, Dependent{Column: path, Expression: text})
		}
	}
	return dependents
}

const (
	namePattern   = "`(?:[^`]|``)*`|[\\pL\\pN_]+"
	stringPattern = `[rR]'[^']*'|[rR]"[^"]*"|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`
)

var (
	sqlName = regexp.MustCompile(namePattern)
	// sqlToken matches a string, a comment, or a dotted name and the bracket that would make it a function.
	sqlToken = regexp.MustCompile(`(?s)` + stringPattern + `|--[^\n]*|/\*.*?\*/|((?:` + namePattern + `)(?:\s*\.\s*(?:` + namePattern + `))*)(\()?`)
)

// Mentions reports whether a SQL expression may read a field, a part of it or a
// struct around it. It goes by words alone, so that it also judges expressions
// that only Spark can parse, and errs towards yes.
func Mentions(expression string, field table.Path) bool {
	for _, token := range sqlToken.FindAllStringSubmatch(expression, -1) {
		if token[1] == "" || token[2] != "" {
			continue
		}
		var named table.Path
		for _, name := range sqlName.FindAllString(token[1], -1) {
			if name[0] == '`' {
				name = strings.ReplaceAll(name[1:len(name)-1], "``", "`")
			}
			named = append(named, name)
		}
		if Within(named, field) || Within(field, named) {
			return true
		}
	}
	return false
}

// Within reports whether a path is, or lies inside, another in any letter case.
func Within(path, outer table.Path) bool {
	if len(path) < len(outer) {
		return false
	}
	for i, name := range outer {
		if !strings.EqualFold(name, path[i]) {
			return false
		}
	}
	return true
}
