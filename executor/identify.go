package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
)

// Identify returns the one name by which monitoring should know a table, however
// a statement spelled it: catalog.schema.table, or else its location. A name that
// does not resolve comes back as it is, with no location.
func (s *Session) Identify(ctx context.Context, name ast.TableName) (fullName, location string) {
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
