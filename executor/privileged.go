package executor

import (
	"context"
	"strings"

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

func (s privileged) HasUnusedChoice() bool {
	return s.activity.unusedSetting || s.activity.unusedSchema && !s.catalog.UsesDefault()
}

// activity says which of a session's choices no statement has acted on yet.
type activity struct {
	unusedSchema, unusedSetting bool
	// set has the keys of SET and RESET. Choosing one again is taken for tidying up.
	set map[string]bool
}

func (a *activity) note(statement ast.Statement, err error) {
	switch statement := statement.(type) {
	case *ast.Use:
		a.unusedSchema = a.unusedSchema || err == nil
	case *ast.Reset:
		if err == nil && (statement.Key != "" || a.set == nil) {
			a.choose(statement.Key)
		}
	case *ast.Set:
		if err == nil && statement.Value != nil {
			a.choose(statement.Key)
		}
	default:
		a.unusedSchema, a.unusedSetting = false, false
	}
}

func (a *activity) choose(key string) {
	if a.set == nil {
		a.set = map[string]bool{}
	}
	key = strings.ToLower(key)
	a.unusedSetting, a.set[key] = a.unusedSetting || !a.set[key], true
}

func (s privileged) SetHooks(hooks engine.Hooks) { s.hooks = hooks }
