package shell

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/lakesql/lakesql/grammar"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/units"
)

// Script is SQL text, in any encoding that the grammar takes, and its name in errors.
type Script struct {
	Name string
	Text []byte
}

// RunScripts parses and checks all the scripts, then runs their statements in
// order. It reports errors itself and returns the exit code. SIGINT and SIGTERM
// cancel the running statement.
func (s *Shell) RunScripts(ctx context.Context, scripts []Script) int {
	statements, err := s.prepare(scripts)
	if err != nil {
		return int(s.console.report(err, scripts))
	}
	ctx, release := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer release()
	// A later signal ends the process without waiting for clean-up, which leaves
	// tables whole. The pause is for timeout(1), which signals twice at once.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, release) })()

	var outcome fault.Kind
	for i, statement := range statements {
		_, err := s.execute(ctx, statement)
		if err == nil {
			continue
		}
		rest, closed := statements[i+1:], errors.Is(err, render.ErrClosed)
		if closed && !slices.ContainsFunc(rest, changesData) {
			break // the reader has all it wants, and no work is left undone
		}
		kind := s.console.report(err, scripts)
		switch {
		case ctx.Err() != nil:
			outcome = fault.Interrupted
		case kind == fault.Usage && len(statements) > 1 && (i > 0 || s.config.ContinueOnError):
			outcome = fault.Failed // Usage would promise that nothing ran
		case outcome != 0 && outcome != kind:
			outcome = fault.Failed // no narrower code is true of every failure
		default:
			outcome = kind
		}
		if !s.config.ContinueOnError || closed || outcome == fault.Interrupted {
			s.reportSkipped(rest)
			break
		}
	}
	return int(outcome)
}

// prepare returns the statements of all the scripts, if every one may be run.
func (s *Shell) prepare(scripts []Script) (statements []grammar.Statement, err error) {
	defer fault.Recover(&err)
	for _, script := range scripts {
		parsed, err := grammar.Parse(script.Text, grammar.Options{File: script.Name, Vars: s.config.Vars})
		if err != nil {
			return nil, err
		}
		statements = append(statements, parsed...)
	}
	return statements, s.session.Check(statements)
}

func (s *Shell) reportSkipped(rest []grammar.Statement) {
	if len(rest) > 0 {
		s.console.notify(fault.Noticef("stopped; %s did not run", units.Count(len(rest), "later statement")))
	}
}

func changesData(statement grammar.Statement) bool { return statement.Effect() != ast.Reads }
