package executor

import (
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/procedure"
)

// check refuses a script that ReadOnly or Strict forbids, before any of it runs.
func (s *Session) check(script []ast.Statement) error {
	for _, statement := range script {
		if err := s.checkStatement(statement); err != nil {
			return fault.From(err).WithState("nothing ran")
		}
	}
	return nil
}

func (s *Session) checkStatement(statement ast.Statement) error {
	refuse := func(class, message, next string) error {
		return fault.New(class, "%s", message).WithKind(fault.Refused).At(statement.Position()).WithNext("%s", next)
	}
	effect := statement.Effect()
	if s.config.DryRun {
		effect = ast.Reads
	}
	if s.config.ReadOnly && effect != ast.Reads {
		return refuse("READ_ONLY", "this statement writes, and --read-only forbids that", "add --dry-run to see its plan, or drop --read-only")
	}
	if !s.config.Strict {
		return nil
	}
	if vacuum, ok := statement.(*ast.Vacuum); ok && vacuum.Retain == nil {
		return refuse("STRICT_NEEDS_RETENTION", "under --strict, VACUUM needs an explicit retention", "add one, such as RETAIN 168 HOURS")
	}
	if call, ok := statement.(*ast.CallProcedure); ok && call.Procedure.Takes(procedure.OlderThan) && call.Arguments[procedure.OlderThan] == nil {
		return refuse("STRICT_NEEDS_RETENTION", "under --strict, "+call.Procedure.Name+" needs an explicit retention",
			"add one, such as "+procedure.OlderThan+" => now() - INTERVAL 168 HOURS")
	}
	if deletion, ok := statement.(*ast.Delete); ok && deletion.Where == nil {
		return refuse("STRICT_NEEDS_WHERE", "under --strict, DELETE needs a WHERE", "add one, or empty the table with TRUNCATE TABLE")
	}
	if effect == ast.Deletes && !s.config.AcknowledgeDestructive {
		return refuse("STRICT_NEEDS_ACKNOWLEDGEMENT", "this statement deletes rows or files, which --strict does not allow unasked",
			"preview it with --dry-run, then pass --acknowledge-destructive")
	}
	return nil
}
