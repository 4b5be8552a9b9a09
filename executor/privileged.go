package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/table"
)

// Session and Result embed what they hide under these names, which are not exported.
type (
	handle  = engine.Hidden[engine.Session]
	columns = engine.Hidden[table.Schema]
)

// privileged is a Session as an engine.Session. Methods that only the front ends need
// go on this type, where they are no part of the permanent API.
type privileged struct{ *Session }

func (s privileged) Check(script []ast.Statement) error { return s.check(script) }

func (s privileged) Execute(ctx context.Context, statement ast.Statement) (table.Rows, error) {
	return s.execute(ctx, statement)
}

func (s privileged) Reset() {
	*s.settings = s.configured
	s.catalog.UseDefault()
	s.activity = activity{}
}

func (s privileged) OnlyChose() bool { return s.activity.chose && !s.activity.worked }

// activity says what kinds of statement a session has run.
type activity struct{ chose, worked bool }

func (a *activity) note(statement ast.Statement, err error) {
	switch statement := statement.(type) {
	case *ast.Use, *ast.Reset:
		a.chose = a.chose || err == nil
	case *ast.Set:
		a.chose = a.chose || err == nil && statement.Value != nil
	default:
		a.worked = true
	}
}

func (s privileged) SetHooks(hooks engine.Hooks) { s.hooks = hooks }
