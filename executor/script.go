package executor

import (
	"context"
	"errors"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/units"
)

// Script is SQL text, with all that a file given to the shell may hold except meta-commands.
type Script struct {
	// Name becomes the File of errors.
	Name string
	Text string
	// Vars are the values of ${name}.
	Vars map[string]string
	// Args are the values of ? or :name, across all the statements.
	Args []any
}

// Query runs exactly one statement, of any kind, and returns its result.
//
// A statement that changes something has finished when Query returns. If it
// failed only in part, as MAINTAIN may, the result that says where comes with
// the error. A statement that only reads does its work as the result is read,
// and ctx governs that too.
func (s *Session) Query(ctx context.Context, sql string, args ...any) (*Result, error) {
	statements, err := s.prepare(Script{Text: sql, Args: args})
	if err == nil && len(statements) != 1 {
		err = fault.New("PARSE_SYNTAX_ERROR", "Query takes one statement, and the text has %s", units.Count(len(statements), "statement")).
			WithKind(fault.Usage).WithNext("run a script with Exec")
	}
	if err != nil {
		return nil, s.publish(ctx, err, sql)
	}
	return s.start(ctx, statements[0], sql)
}

// Exec runs statements as [Session.RunScript] does, and drops their results. It
// returns how many rows they inserted, updated and deleted, up to any error.
func (s *Session) Exec(ctx context.Context, sql string, args ...any) (rowsAffected int64, err error) {
	err = s.RunScript(ctx, Script{Text: sql, Args: args}, func(result *Result) error {
		rowsAffected += result.affected
		return nil
	})
	return rowsAffected, err
}

// RunScript parses a whole script and checks it against ReadOnly and Strict, and
// only then runs its statements in order. Each commits on its own. The script
// stops at the first error, be it a statement's or one that each returns.
//
// Unless it is nil, each is given every statement's result. A result that it does
// not read is computed all the same, since a query may be there to fail.
func (s *Session) RunScript(ctx context.Context, script Script, each func(*Result) error) error {
	statements, err := s.prepare(script)
	if err != nil {
		return s.publish(ctx, err, script.Text)
	}
	for i, statement := range statements {
		result, err := s.start(ctx, statement, script.Text)
		if result != nil && each != nil {
			if stop := each(result); stop != nil && err == nil {
				return stop
			}
		}
		if err == nil {
			err = result.finish()
		}
		if failure, ok := errors.AsType[*Error](err); ok && failure.Kind == Usage && i > 0 {
			failure.Kind = Failed // Usage would promise that nothing ran
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prepare returns a script's statements, if every one may be run.
func (s *Session) prepare(script Script) (statements []ast.Statement, err error) {
	defer fault.Recover(&err)
	s.secrets.LearnVariables(script.Vars)
	arguments, err := argumentsOf(script.Args)
	if err != nil {
		return nil, err
	}
	statements, err = grammar.Parse([]byte(script.Text), grammar.Options{File: script.Name, Vars: script.Vars, Arguments: arguments})
	if err != nil {
		return nil, err
	}
	for _, statement := range statements {
		s.secrets.LearnStatement(statement)
	}
	return statements, s.check(statements)
}

// claim takes the session for one piece of work, which must then clear busy.
func (s *Session) claim() error {
	if s.busy.CompareAndSwap(false, true) {
		return nil
	}
	return fault.New("SESSION_BUSY", "the session is running another statement, or a result is being read").
		WithKind(fault.Usage).WithNext("finish that first, or open a second session")
}
