// Package engine is the side of an executor.Session that only lakesql's own
// front ends see. It speaks in syntax trees and the table model, which may
// change between releases, so the executor's permanent API cannot name it.
package engine

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// Session runs parsed statements. Its errors are *fault.Error, not yet redacted.
type Session interface {
	// Check refuses a script that ReadOnly or Strict forbids, before any of it runs.
	Check(script []ast.Statement) error
	// Execute runs one statement. Read its result before running the next.
	Execute(ctx context.Context, statement ast.Statement) (table.Rows, error)
	SetHooks(Hooks)
	TimeZone() *time.Location
	Status(ctx context.Context) (Status, error)
	// CheckOutsideTables refuses a path for a user's own file that lies among a table's.
	CheckOutsideTables(ctx context.Context, path string) error
	// Reset undoes every SET, RESET and USE since the session began.
	Reset()
	// HasUnusedChoice reports whether Reset would undo a SET or USE that no statement has acted on.
	HasUnusedChoice() bool
	Close()

	Identify(ctx context.Context, name ast.TableName) (fullName, location string)
	IdentifyCall(ctx context.Context, call *ast.CallProcedure) (fullName string, dryRun bool)

	Names() Names
}

// Status says where a session looks for tables, and where it sends work.
type Status struct {
	Warehouse, Catalog, Schema string
	// Remote is the Spark Connect server, or "".
	Remote string
}
