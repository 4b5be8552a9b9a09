package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Column is a column that names can refer to.
type Column struct {
	// Qualifier is the table's alias or dotted name. Any tail of it qualifies the column.
	Qualifier []string
	table.Field
	// Hidden leaves the column out of *, and lets any other of its name go first.
	Hidden bool
	// Merged marks a hidden key of a USING join, which table.* still shows.
	Merged bool
}

// QualifiedBy reports whether the names, which may be none, qualify the column.
func (c Column) QualifiedBy(names []string) bool {
	skipped := len(c.Qualifier) - len(names)
	return skipped >= 0 && slices.EqualFunc(c.Qualifier[skipped:], names, strings.EqualFold)
}

// Scope lists the columns of the batches that an expression will run on.
type Scope []Column

// ScopeOf returns the scope of one table's columns.
func ScopeOf(schema table.Schema, qualifier ...string) Scope {
	scope := make(Scope, len(schema))
	for i, field := range schema {
		scope[i] = Column{Qualifier: qualifier, Field: field}
	}
	return scope
}

// Resolve finds the column that a name starts with, in any letter case, and
// returns its index and the struct fields that follow. The longest qualifier wins.
func (s Scope) Resolve(name ast.Name) (index int, fields []string, err error) {
	for at, part := range slices.Backward(name.Parts) {
		hidden := false
		matches := func(c Column) bool {
			return c.Hidden == hidden && strings.EqualFold(c.Name, part) && c.QualifiedBy(name.Parts[:at])
		}
		hidden = !slices.ContainsFunc(s, matches)
		if index = slices.IndexFunc(s, matches); index < 0 {
			continue
		}
		if slices.ContainsFunc(s[index+1:], matches) {
			return 0, nil, fault.New("AMBIGUOUS_REFERENCE", "%s names more than one column", name).At(name.Pos).
				WithNext("qualify it with its table, or rename one of the columns with AS")
		}
		return index, name.Parts[at+1:], nil
	}
	return 0, nil, s.unresolved(name)
}

func (s Scope) unresolved(name ast.Name) error {
	err := fault.New("UNRESOLVED_COLUMN", "there is no column %s", name).At(name.Pos)
	if len(s) == 0 {
		return err.WithNext("no columns can be used here; put text in single quotes")
	}
	var names []string
	for _, column := range s {
		if !column.Hidden {
			names = append(names, table.QuoteName(column.Name))
		}
	}
	const mostListed = 12
	listed := strings.Join(names[:min(len(names), mostListed)], ", ")
	if len(names) > mostListed {
		listed += ", ..."
	}
	return err.WithNext("the columns are %s", listed).Suggest(name.Parts[len(name.Parts)-1], names)
}
