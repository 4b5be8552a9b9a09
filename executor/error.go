package executor

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// Kind says how a failure should be acted on. Its value is the shell's exit code.
type Kind int

// The kinds of failure.
const (
	Failed      Kind = 1   // a statement failed
	Usage       Kind = 2   // bad syntax, arguments or configuration; nothing ran
	Refused     Kind = 3   // a safety check said no
	Conflict    Kind = 4   // the statement lost a commit race, and is safe to run again
	Interrupted Kind = 130 // the context ended
)

var kindNames = map[Kind]string{Failed: "failed", Usage: "usage", Refused: "refused", Conflict: "conflict", Interrupted: "interrupted"}

// String returns the kind's name in lower case.
func (k Kind) String() string { return cmp.Or(kindNames[k], fmt.Sprintf("Kind(%d)", int(k))) }

// Error is a failure explained for a person. Passwords, keys and tokens are
// struck out of its text. Only Kind, Class and Message are always set.
type Error struct {
	Kind Kind
	// Class names the failure. Up to its first dot, it is the same in every release.
	Class string
	// File is the script's name. Line and Column count from 1, Column in
	// characters, and are 0 for a failure that has no place in the SQL.
	File         string
	Line, Column int
	Message      string
	// Cause is the failure underneath, State what it left behind, and Next what can be done.
	Cause, State, Next string

	under error
}

// Error returns a headline, then one indented line for each of Cause, State and Next.
func (e *Error) Error() string {
	explained := fault.Error{
		Class: e.Class, Position: fault.Position{File: e.File, Line: e.Line, Column: e.Column},
		Message: e.Message, State: e.State, Next: e.Next,
	}
	if e.Cause != "" {
		explained.Cause = errors.New(e.Cause)
	}
	return explained.Error()
}

// Unwrap lets [errors.Is] find what lies under the failure, such as
// [context.Canceled], [context.DeadlineExceeded] or [io/fs.ErrPermission].
func (e *Error) Unwrap() error { return e.under }

// sealed is a cause that errors.Is can see into, but whose own text, which may
// hold a secret, cannot be reached.
type sealed struct {
	text  string
	cause error
}

func (s *sealed) Error() string { return s.text }

// Is hides a SQL catalog's ErrBadConn, on which database/sql would run the
// statement again although it may have been committed.
func (s *sealed) Is(target error) bool {
	return !errors.Is(target, driver.ErrBadConn) && errors.Is(s.cause, target)
}

// publish turns any error of a script into an *Error. Nil stays nil.
func (s *Session) publish(ctx context.Context, err error, script string) error {
	if err == nil {
		return nil
	}
	failure, _ := s.secrets.Censor(err, script)
	var text string
	if failure.Cause != nil {
		text = s.secrets.Redact(fault.Brief(failure.Cause))
	}
	if crash, ok := errors.AsType[*fault.Panic](failure); ok {
		text += "\n\n" + strings.TrimSpace(crash.Stack)
	}
	switch {
	case failure.Kind == fault.Interrupted:
		ended := cmp.Or(ctx.Err(), context.Canceled)
		text = ended.Error()
		failure.Cause = &sealed{text, errors.Join(ended, context.Cause(ctx))}
	case failure.Cause != nil:
		failure.Cause = &sealed{text, failure.Cause}
	}
	failure.Position.LineText = ""
	return &Error{
		Kind: Kind(failure.Kind), Class: failure.Class,
		File: failure.Position.File, Line: failure.Position.Line, Column: failure.Position.Column,
		Message: failure.Message, Cause: text, State: failure.State, Next: failure.Next,
		under: failure,
	}
}
