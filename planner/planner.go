// Package planner turns a statement and table metadata into a plan. It reads no
// data file and writes nothing.
package planner

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// planner is the state in which one statement is planned.
type planner struct {
	settings *settings.Values
	// now is fixed for the statement.
	now    time.Time
	notify func(fault.Notice)
}

// openForChange opens the latest version of a table that must allow each access.
func (p *planner) openForChange(ctx context.Context, name ast.TableName, accesses ...table.Access) (plan.Target, error) {
	panic("unfinished")
}

// openForReading opens a table, at a past version if asOf is set.
func (p *planner) openForReading(ctx context.Context, name ast.TableName, asOf *ast.AsOf) (plan.Target, error) {
	panic("unfinished")
}
