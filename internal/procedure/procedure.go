// Package procedure lists what CALL can run. The one list serves parsing,
// the checks made before a script starts, planning, completion and the manual.
package procedure

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// The format whose procedures these are, and the namespace in which Spark has them.
const (
	Format    = "iceberg"
	Namespace = "system"
)

// The parameters that mean the same to every procedure that has them.
const (
	Table     = "table"
	DryRun    = "dry_run"
	OlderThan = "older_than"
)

// Procedure is the signature of one procedure.
type Procedure struct {
	Name string
	// Parameters are in positional order.
	Parameters []Parameter
	Result     table.Schema
	// Deletes says that it takes away rows, files or versions.
	Deletes bool
	// Instead is the statement that does the job for any table, with %s for its name.
	Instead string
}

// Parameter is one parameter of a procedure.
type Parameter struct {
	Name     string
	Type     table.Type
	Required bool
}

// Find returns the procedure of a name in any letter case, or nil.
func Find(name string) *Procedure {
	if i := slices.IndexFunc(all, func(p *Procedure) bool { return strings.EqualFold(p.Name, name) }); i >= 0 {
		return all[i]
	}
	return nil
}

// Names lists the procedures in order of name.
func Names() []string {
	names := make([]string, len(all))
	for i, p := range all {
		names[i] = p.Name
	}
	return names
}

// ParameterNames lists the parameters in positional order.
func (p *Procedure) ParameterNames() []string {
	names := make([]string, len(p.Parameters))
	for i, parameter := range p.Parameters {
		names[i] = parameter.Name
	}
	return names
}

// Takes reports whether the procedure has a parameter.
func (p *Procedure) Takes(name string) bool { return slices.Contains(p.ParameterNames(), name) }
