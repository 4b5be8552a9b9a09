package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/units"
)

// Script is SQL text, in any encoding that the grammar takes, and its name in errors.
type Script struct {
	Name string
	Text []byte
}

// runScript runs a pass's statements in order, in a fresh session, and returns the exit code.
func (r *runner) runScript(ctx context.Context, p *pass) (outcome fault.Kind) {
	if err := r.restart(); err != nil {
		r.fail(p, err)
		return fault.Failed
	}
	defer r.keepSwitches()()
	defer func() {
		if err := r.closeOutputs(); err != nil {
			outcome = worse(outcome, r.fail(p, err))
		}
	}()
	for i, statement := range p.statements {
		rest := p.statements[i+1:]
		if r.postponeStatement(statement) {
			// What would not have run after its failure does not run without it.
			if r.config.ContinueOnError {
				continue
			}
			r.skip(rest)
			break
		}
		err := r.runStatement(ctx, p, statement)
		if err == nil {
			continue
		}
		closed := errors.Is(err, render.ErrClosed)
		r.outputClosed = r.outputClosed || closed
		if closed && p.row == nil && r.job.Every == 0 && !slices.ContainsFunc(rest, changesData) {
			break // the reader has all it wants, and no work is left undone
		}
		kind := r.fail(p, err)
		if kind == fault.Usage && len(p.statements) > 1 && (i > 0 || r.config.ContinueOnError) {
			kind = fault.Failed // Usage would promise that nothing ran
		}
		if outcome = worse(outcome, kind); ctx.Err() != nil {
			outcome = fault.Interrupted
		}
		if !r.config.ContinueOnError || closed || outcome == fault.Interrupted {
			r.skip(rest)
			break
		}
	}
	return outcome
}

// worse returns the exit code of two outcomes together.
func worse(a, b fault.Kind) fault.Kind {
	switch {
	case a == 0 || b == 0 || a == b || a == fault.Interrupted || b == fault.Interrupted:
		return max(a, b)
	default:
		return fault.Failed // no narrower code is true of every failure
	}
}

// runStatement runs a statement and records what it did.
func (r *runner) runStatement(ctx context.Context, p *pass, statement grammar.Statement) error {
	if isAction(statement) {
		return r.perform(ctx, statement, nil)
	}
	var tableName string
	var dryRun bool
	if call, ok := statement.(*ast.CallProcedure); ok {
		tableName, dryRun = r.session.IdentifyCall(ctx, call)
	} else if name, ok := journal.TableOf(statement); ok {
		tableName, _ = r.session.Identify(ctx, name)
	}
	started, entry := r.console.now(), r.run.Begin(statement, tableName, r.console.secrets.Redact)
	r.worked, entry.DryRun = 0, dryRun
	err := r.perform(ctx, statement, entry)
	for _, action := range entry.End(r.worked, err) {
		r.console.logAction(action)
	}
	for name, reason := range entry.FailedTables {
		r.backoff.Fail(suspect{table: name}, reason)
	}
	outcome := journal.Done
	if err != nil {
		kind := fault.From(err).Kind
		// A lost race says nothing against the next try, and MAINTAIN's tables answer for themselves.
		if outcome = outcomeOf(kind); kind != fault.Conflict && len(entry.FailedTables) == 0 {
			r.backoff.Fail(p.suspect(statement), fault.From(err).Class)
		}
	}
	r.run.Statements[outcome]++
	if r.console.JSON {
		verb := verbOf(statement)
		r.console.log(event{
			Event: "statement", Message: fmt.Sprintf("%s %s", verb, outcome), Statement: verb, Table: tableName, Outcome: outcome,
			Seconds: new(r.console.now().Sub(started).Seconds()),
		}.at(statement.Position()))
	}
	return err
}

func (r *runner) postponeStatement(statement grammar.Statement) bool {
	reason := r.backoff.Postponed(suspect{statement: statement})
	if reason == "" {
		return false
	}
	r.run.Statements[journal.Postponed]++
	r.notePostponed(statement.Position().String(), reason, event{Event: "statement", Statement: verbOf(statement)}.at(statement.Position()))
	return true
}

func outcomeOf(kind fault.Kind) journal.Outcome {
	switch kind {
	case 0:
		return journal.Done
	case fault.Interrupted:
		return journal.Interrupted
	default:
		return journal.Failed
	}
}

// verbOf returns a statement's first keyword. The rest of its text may hold a secret.
func verbOf(statement grammar.Statement) string {
	if _, isSet := statement.(*ast.Set); isSet {
		return "SET" // even as %%configure
	}
	var verb []rune
	position, column := statement.Position(), 0
	for _, r := range position.LineText {
		if column++; column >= position.Column && unicode.IsLetter(r) {
			verb = append(verb, r)
		} else if verb != nil {
			break
		}
	}
	return strings.ToUpper(string(verb))
}

func (r *runner) skip(rest []grammar.Statement) {
	r.reportSkipped(rest)
	if count := len(withoutActions(rest)); count > 0 {
		r.run.Statements[journal.Skipped] += count
	}
}

func (s *Shell) reportSkipped(rest []grammar.Statement) {
	if count := len(withoutActions(rest)); count > 0 {
		s.console.notify(fault.Noticef("stopped; %s did not run", units.Count(count, "later statement")))
	} else if len(rest) > 0 {
		s.console.notify(fault.Noticef("stopped; the later commands did not run"))
	}
}

func changesData(statement grammar.Statement) bool { return statement.Effect() != ast.Reads }
