package shell

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/table"
)

// session is what the shell needs of an engine.Session.
type session interface {
	Check(script []grammar.Statement) error
	Execute(ctx context.Context, statement grammar.Statement) (table.Rows, error)
	Identify(ctx context.Context, name ast.TableName) (fullName, location string)
	IdentifyCall(ctx context.Context, call *ast.CallProcedure) (fullName string, dryRun bool)
	Close()
	TimeZone() *time.Location
	Status(ctx context.Context) (engine.Status, error)
	CheckOutsideTables(ctx context.Context, path string) error
	Names() engine.Names
}
