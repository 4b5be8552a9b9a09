package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/planner"
)

// Identify returns the one name by which monitoring should know a table, however
// a statement spelled it: catalog.schema.table, or else its location. A name that
// does not resolve comes back as it is, with no location.
func (s privileged) Identify(ctx context.Context, name ast.TableName) (fullName, location string) {
	entry, err := s.catalog.Find(ctx, name)
	switch {
	case err != nil:
		return name.String(), ""
	case entry.FullName == nil:
		return ast.QuoteString(entry.Location), entry.Location
	default:
		return entry.FullName.String(), entry.Location
	}
}

// IdentifyCall returns the name that Identify gives the table of a CALL, or "" if
// its arguments are in error, and whether the call is a dry run.
func (s privileged) IdentifyCall(ctx context.Context, call *ast.CallProcedure) (fullName string, dryRun bool) {
	name, dryRun, err := planner.Called(ctx, planner.Session{Catalog: s.catalog, Settings: s.settings, Now: s.config.Now()}, call)
	if err != nil {
		return "", false
	}
	fullName, _ = s.Identify(ctx, name)
	return fullName, dryRun
}
