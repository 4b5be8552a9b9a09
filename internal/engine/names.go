package engine

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// Names answers completion's questions. It writes and reports nothing, and must
// not be used while a statement runs. Names come as they are stored, without quotes.
type Names interface {
	Catalogs(ctx context.Context) ([]string, error)
	// Schemas lists those directly in a catalog or a schema; with no parts, in the current catalog.
	Schemas(ctx context.Context, parent []string) ([]string, error)
	// Tables lists those of a schema; with no parts, of the current one.
	Tables(ctx context.Context, schema []string) ([]string, error)
	Table(ctx context.Context, name ast.TableName) (TableNames, error)
	Tags(ctx context.Context, name ast.TableName) ([]string, error)
	// PropertyValues lists what a table property may be, if that is one of a few words.
	PropertyValues(key string) []string
}

// TableNames are the names inside a table's latest version.
type TableNames struct {
	Format     string
	Columns    table.Schema
	Properties []string
}
