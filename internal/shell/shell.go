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
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/journal"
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

// Shell is a session and the console that it speaks through.
type Shell struct {
	config  Config
	console *Console
	session session
	// start makes a session that knows nothing of the last.
	start func() (session, error)
	// postpone answers MAINTAIN's question whether to leave a table alone.
	postpone func(table string) string
	// worked is the size of the latest task that counts bytes.
	worked int64
	commandState
}

// New starts a session that reports through console.
func New(config Config, console *Console) (*Shell, error) {
	console.secrets.LearnVariables(config.Vars)
	for key, value := range config.Session.Settings {
		console.secrets.LearnSetting(key, value)
	}
	s := &Shell{config: config, console: console, postpone: func(string) string { return "" }}
	// What the settings have to say is said once, and not for each session.
	restarting := false
	config.Session.Notify = func(notice executor.Notice) {
		if !restarting {
			console.notify(fault.Notice(notice))
		}
	}
	config.Session.Progress = func(progress executor.Progress) {
		if console.showProgress(progress); progress.Bytes {
			s.worked = progress.Total
		}
	}
	s.start = func() (session, error) {
		restarting = s.session != nil
		defer func() { restarting = false }()
		public, err := executor.NewSession(config.Session)
		if err != nil {
			return nil, err
		}
		started := engine.Of(public)
		started.SetHooks(engine.Hooks{
			Postpone: func(table string) string { return s.postpone(table) },
			Confirm:  s.confirm,
		})
		return started, nil
	}
	return s, s.restart()
}

func (s *Shell) restart() error {
	started, err := s.start()
	if err != nil {
		return err
	}
	s.Close()
	s.session = started
	return nil
}

// Close ends the session's connections. A later statement makes new ones.
func (s *Shell) Close() {
	if s.session != nil {
		s.session.Close()
	}
}

// perform runs a statement or an action. The entry may be nil.
func (s *Shell) perform(ctx context.Context, step grammar.Statement, entry *journal.Entry) (err error) {
	if command, ok := step.(*action); ok {
		defer func() { err = fault.Locate(err, step.Position()) }()
		defer fault.Recover(&err)
		if err := ctx.Err(); err != nil {
			return fault.From(err).WithState("it had not started")
		}
		return command.run(ctx)
	}
	started, hadResult := s.console.now(), false
	s.console.paused = 0
	err = s.withResult(func() (err error) {
		hadResult, err = s.execute(ctx, step, entry)
		return err
	})
	if err == nil && !hadResult && s.conversation != nil {
		s.console.aside("OK")
	}
	if err == nil && s.timing {
		s.tell("Time: " + (s.console.now().Sub(started) - s.console.paused).Round(100*time.Microsecond).String())
	}
	return err
}

// execute runs one statement and prints its result, if it has one. The entry may be nil.
func (s *Shell) execute(ctx context.Context, statement grammar.Statement, entry *journal.Entry) (hadResult bool, err error) {
	defer func() { err = fault.Locate(err, statement.Position()) }()
	defer s.console.endStatement()
	defer fault.Recover(&err)
	if err := ctx.Err(); err != nil {
		return false, fault.From(err).WithState("it had not started")
	}
	ctx, release := s.console.untilPagerLeft(ctx)
	defer release()
	result, err := s.session.Execute(ctx, statement)
	if err != nil {
		return false, err
	}
	// The result of a change that has been made is printed even after Ctrl-C.
	if !changesData(statement) && result.Batches != nil {
		result.Batches = untilCancelled(ctx, result.Batches)
	}
	if entry != nil {
		result = entry.Watch(result)
	}
	options := render.Options{Format: s.config.Format, NoHeader: s.config.NoHeader, Zone: s.session.TimeZone()}
	err = s.console.printResult(ctx, result, options, changesData(statement) && !s.config.Session.DryRun)
	if err != nil && !fault.From(err).AfterRows {
		return false, err
	}
	for _, notice := range result.Summary {
		s.console.notify(notice)
	}
	return len(result.Schema) > 0, err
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
