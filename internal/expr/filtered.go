package expr

import (
	"slices"

	"github.com/lakesql/lakesql/internal/table"
)

// FilteredPaths returns the columns and struct fields whose bounds could let a
// Pruner rule a predicate out, once for each mention. An expression that is no
// predicate is taken to be compared with a constant.
func FilteredPaths(e Expr, schema table.Schema) []table.Path {
	if e == nil {
		return nil
	}
	if path := pathOf(e, schema); path != nil {
		return []table.Path{path}
	}
	c, ok := e.(*call)
	if !ok || c.volatile {
		return nil
	}
	_, compares := verdicts[c.name]
	switch {
	case c.name == "and" || c.name == "or":
		return slices.Concat(FilteredPaths(c.args[0], schema), FilteredPaths(c.args[1], schema))
	case compares && isLiteral(c.args[0]):
		return FilteredPaths(c.args[1], schema)
	case compares && isLiteral(c.args[1]), c.name == "not", c.name == "isnull", c.name == "in", c.monotone != nil, hasPrefix(c):
		return FilteredPaths(c.args[0], schema)
	default:
		return nil
	}
}

// hasPrefix reports whether a call matches only texts that start in one way.
func hasPrefix(c *call) bool {
	if c.name != "like" && c.name != "startswith" {
		return false
	}
	pattern, _ := AsLiteral(c.args[1])
	if pattern.IsNull() || c.name == "startswith" {
		return !pattern.IsNull()
	}
	pieces, _, err := splitLike(pattern.Str(), c.detail)
	return err == nil && pieces[0] != ""
}
