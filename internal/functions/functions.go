// Package functions lists every SQL function, so that SHOW FUNCTIONS, completion
// and the manual name exactly those that a query can call.
package functions

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/aggregate"
	"github.com/lakesql/lakesql/internal/expr"
)

// Function describes a function of the kind "scalar", "aggregate", "window" or "generator".
type Function struct {
	Name, Kind, Signature, Description string
}

// All lists the functions by name.
func All() []Function {
	all := slices.Clone(relational)
	for _, f := range expr.Functions() {
		all = append(all, Function{f.Name, "scalar", f.Signature, f.Doc})
	}
	for _, f := range aggregate.Functions() {
		all = append(all, Function{f.Name, "aggregate", f.Usage, f.Doc})
	}
	for _, f := range aggregate.WindowFunctions() {
		all = append(all, Function{f.Name, "window", f.Usage, f.Doc})
	}
	slices.SortStableFunc(all, func(a, b Function) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Names lists the functions' names in order.
func Names() []string {
	var names []string
	for _, f := range All() {
		names = append(names, f.Name)
	}
	return names
}
