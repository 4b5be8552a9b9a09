// Package fault holds what every layer tells the user: errors with a place, a
// stable class, a cause and a next step, and notices that stop nothing.
package fault

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Kind says how a failure should be acted on. Its value is the exit code.
type Kind int

// The kinds of failure.
const (
	Failed      Kind = 1   // a statement failed
	Usage       Kind = 2   // bad flags or syntax; nothing ran
	Refused     Kind = 3   // a safety check said no
	Conflict    Kind = 4   // lost a commit race; safe to run again
	Interrupted Kind = 130 // cancelled
)

// Position is a place in SQL text. Line and Column count from 1, Column in
// characters. The zero value is no place.
type Position struct {
	File   string
	Line   int
	Column int
	// LineText is the whole line, to be shown above a caret.
	LineText string
}

// Known reports whether p is a place.
func (p Position) Known() bool { return p.Line > 0 }

func (p Position) String() string {
	if p.File == "" {
		return fmt.Sprintf("%d:%d", p.Line, p.Column)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Error is a failure explained for the user. Only Kind, Class and Message are
// always set.
type Error struct {
	Kind Kind
	// Class is stable across releases: Delta's or Spark's own where one exists.
	Class    string
	Position Position
	Message  string
	// Cause is the failure underneath.
	Cause error
	// State says what the failure left behind.
	State string
	// Next says what the user can do about it.
	Next string
	// AfterRows marks an error that follows the last row of a complete result, as
	// when the rows tell which parts of a statement failed.
	AfterRows bool
}

// New returns an error of kind Failed.
func New(class, format string, args ...any) *Error {
	return &Error{Kind: Failed, Class: class, Message: fmt.Sprintf(format, args...)}
}

// WithKind sets the kind.
func (e *Error) WithKind(kind Kind) *Error {
	e.Kind = kind
	return e
}

// At sets the position.
func (e *Error) At(position Position) *Error {
	e.Position = position
	return e
}

// WithCause sets the failure underneath.
func (e *Error) WithCause(cause error) *Error {
	e.Cause = cause
	return e
}

// WithState says what the failure left behind.
func (e *Error) WithState(format string, args ...any) *Error {
	e.State = fmt.Sprintf(format, args...)
	return e
}

// WithNext says what the user can do.
func (e *Error) WithNext(format string, args ...any) *Error {
	e.Next = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Unwrap() error { return e.Cause }

// Error returns a headline, then one indented line per detail.
func (e *Error) Error() string {
	var text strings.Builder
	if e.Position.Known() {
		fmt.Fprintf(&text, "%s: ", e.Position)
	}
	fmt.Fprintf(&text, "[%s] %s", e.Class, e.Message)
	for _, detail := range e.Details() {
		text.WriteString("\n  " + detail)
	}
	return text.String()
}

// Details returns the labelled cause, state and next step, where present.
func (e *Error) Details() []string {
	var details []string
	if e.Cause != nil {
		details = append(details, "cause: "+Brief(e.Cause))
	}
	if e.State != "" {
		details = append(details, "state: "+e.State)
	}
	if e.Next != "" {
		details = append(details, "next:  "+e.Next)
	}
	return details
}

// Brief puts a chain of explained errors on one line.
func Brief(cause error) string {
	inner, ok := errors.AsType[*Error](cause)
	if !ok {
		return cause.Error()
	}
	if inner.Cause == nil {
		return inner.Message
	}
	return inner.Message + ": " + Brief(inner.Cause)
}

// From returns a copy of the *Error in err's chain, or classifies err when it
// holds none. The result may be changed freely.
func From(err error) *Error {
	explained, ok := errors.AsType[*Error](err)
	if errors.Is(err, context.Canceled) {
		interrupted := New("INTERRUPTED", "the statement was interrupted").WithKind(Interrupted)
		if ok {
			interrupted.Position, interrupted.State = explained.Position, explained.State
		}
		return interrupted
	}
	if !ok {
		return New("STATEMENT_FAILED", "the statement failed").WithCause(err)
	}
	copied := *explained
	if root := storageFailure(copied.Cause); root != nil && root.Class != copied.Class {
		copied.Kind, copied.Class, copied.Next = root.Kind, root.Class, root.Next
	}
	return &copied
}

// storageFailure finds an object store's refusal among the causes. Whatever it
// stopped, its class and its remedy are the ones that help.
func storageFailure(cause error) *Error {
	for {
		inner, ok := errors.AsType[*Error](cause)
		if !ok || strings.HasPrefix(inner.Class, "STORAGE_") {
			return inner
		}
		cause = inner.Cause
	}
}

// Locate gives err a position unless it has a more exact one. Nil stays nil.
func Locate(err error, position Position) error {
	if err == nil {
		return nil
	}
	located := From(err)
	if !located.Position.Known() {
		located.Position = position
	}
	return located
}

// ClassOf returns the class of the *Error in err's chain, or "".
func ClassOf(err error) string {
	if explained, ok := errors.AsType[*Error](err); ok {
		return explained.Class
	}
	return ""
}
