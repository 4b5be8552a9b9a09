// Package shell runs SQL for a person or a scheduler: as scripts, or in a REPL.
//
// Rows go to standard output and all else to standard error. Nothing that comes
// from a table or a script reaches a terminal as a control code, and text that
// may hold a secret is neither echoed in an error nor saved to history.
package shell

import (
	"context"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/grammar"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/table"
)

// Config describes a shell.
type Config struct {
	// Session's Notify and Progress are supplied by the shell.
	Session executor.Config
	Format  render.Format
	// NoHeader leaves out the column names.
	NoHeader bool
	// Vars are the values of ${name}.
	Vars map[string]string
	// ContinueOnError lets a script go on after a statement fails.
	ContinueOnError bool
}

// session is what the shell needs of an *executor.Session.
type session interface {
	Check(script []grammar.Statement) error
	Execute(ctx context.Context, statement grammar.Statement) (executor.Result, error)
	TimeZone() *time.Location
	TableNames(ctx context.Context) []string
	ColumnNames(ctx context.Context, tableName string) []string
}

// Shell is a session and the console that it speaks through.
type Shell struct {
	config  Config
	console *Console
	session session
}

// New starts a session that reports through console.
func New(config Config, console *Console) (*Shell, error) {
	config.Session.Notify, config.Session.Progress = console.notify, console.showProgress
	started, err := executor.NewSession(config.Session)
	if err != nil {
		return nil, err
	}
	return &Shell{config: config, console: console, session: started}, nil
}

// execute runs one statement and prints its result, if it has one.
func (s *Shell) execute(ctx context.Context, statement grammar.Statement) (hadResult bool, err error) {
	defer func() { err = fault.Locate(err, statement.Position()) }()
	defer s.console.endStatement()
	defer fault.Recover(&err)
	if err := ctx.Err(); err != nil {
		return false, fault.From(err).WithState("it had not started")
	}
	result, err := s.session.Execute(ctx, statement)
	if err != nil {
		return false, err
	}
	// The result of a change that has been made is printed even after Ctrl-C.
	if !changesData(statement) && result.Batches != nil {
		result.Batches = untilCancelled(ctx, result.Batches)
	}
	err = render.Write(s.console.results(), result, render.Options{
		Format:   s.config.Format,
		NoHeader: s.config.NoHeader,
		Zone:     s.session.TimeZone(),
		Terminal: s.console.out.Terminal,
		Width:    s.console.out.columns(),
		Color:    s.console.out.Color,
	})
	if err != nil {
		return false, err
	}
	for _, notice := range result.Summary {
		s.console.notify(notice)
	}
	return len(result.Schema) > 0, nil
}

func untilCancelled(ctx context.Context, batches table.Batches) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for batch, err := range batches {
			if err == nil {
				err = ctx.Err()
			}
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}
