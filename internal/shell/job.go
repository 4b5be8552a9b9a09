package shell

import (
	"context"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/fleet"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/schedule"
	"github.com/lakesql/lakesql/internal/units"
)

// Job is scripts, and how to run them with nobody watching.
type Job struct {
	Scripts []Script
	// Fleet is a CSV file, for each of whose rows the scripts are run. It may be nil.
	Fleet *Script
	// Every is the interval between runs. Zero means one run.
	Every time.Duration
	// Clock stands in for the system's.
	Clock schedule.Clock
	// Survey ends each run by measuring the storage and health of the lake.
	Survey bool
	// Publishers are given each run in turn, even one that could not start. The failure of one fails the run.
	Publishers []func(*journal.Run) error
}

// pass is the statements that one session runs: the scripts, with the variables of a row if there is a fleet.
type pass struct {
	row        *fleet.Row
	statements []grammar.Statement
}

// suspect is what can keep failing. One field is set.
type suspect struct {
	table     string
	row       *fleet.Row
	statement grammar.Statement
}

func (p *pass) suspect(statement grammar.Statement) suspect {
	if p.row != nil {
		return suspect{row: p.row}
	}
	return suspect{statement: statement}
}

// runner is a shell at work on a job.
type runner struct {
	*Shell
	job     Job
	passes  []*pass
	backoff *schedule.Backoff[suspect]
	run     *journal.Run
	// outputClosed says that the reader of the rows has gone.
	outputClosed bool
}

// Run parses and checks all the scripts, for every row of a fleet, and then runs
// them. It reports errors itself and returns the exit code. SIGINT and SIGTERM
// cancel the running statement, and are the normal end of a repeating job.
func (s *Shell) Run(ctx context.Context, job Job) int {
	if job.Clock == nil {
		job.Clock = schedule.System{}
	}
	r := &runner{Shell: s, job: job, backoff: schedule.NewBackoff[suspect](job.Every)}
	s.postpone, s.fleet = r.postponeTable, job.Fleet != nil
	for _, script := range job.Scripts {
		s.inputs = append(s.inputs, script.Name)
	}
	if s.fleet {
		s.inputs = append(s.inputs, job.Fleet.Name)
	}
	r.begin(1)
	if kind := r.prepareJob(ctx); kind != 0 {
		return r.end(kind)
	}
	ctx, release := untilSignal(ctx, os.Interrupt, syscall.SIGTERM)
	defer release()

	for first := r.run.Started; ; r.begin(r.run.Number + 1) {
		code := r.runOnce(ctx)
		if job.Every == 0 || r.outputClosed {
			return code
		}
		if r.wait(ctx, first); ctx.Err() != nil {
			s.console.announce(event{Event: "stopped", Message: "stopped by a signal after " + units.Count(r.run.Number, "run")})
			return 0
		}
	}
}

func (r *runner) begin(number int) {
	r.run, r.console.run = journal.NewRun(number, r.job.Clock.Now()), number
	r.run.DryRun = r.config.Session.DryRun
}

// prepareJob fills in the passes, or reports why nothing may run.
func (r *runner) prepareJob(ctx context.Context) fault.Kind {
	if r.job.Fleet != nil {
		return r.prepareFleet(ctx)
	}
	statements, err := r.prepare(r.job.Scripts, r.config.Vars)
	if r.passes = []*pass{{statements: statements}}; err != nil {
		return r.fail(r.passes[0], err)
	}
	return 0
}

func (r *runner) runOnce(ctx context.Context) int {
	r.tell(event{Event: "run_started", Message: fmt.Sprintf("run %d started at %s", r.run.Number, units.Instant(r.run.Started, time.UTC))})
	var outcome fault.Kind
	if r.job.Fleet != nil {
		outcome = r.runFleet(ctx)
	} else {
		outcome = r.runScript(ctx, r.passes[0])
	}
	defer r.Close() // no connection is held between runs
	r.backoff.EndRun()
	if r.job.Survey && outcome != fault.Interrupted {
		if err := r.survey(ctx); err != nil {
			outcome = worse(outcome, r.failAfterRun(err))
		}
	}
	return r.end(outcome)
}

// end publishes the run, and returns its exit code.
func (r *runner) end(outcome fault.Kind) int {
	run := r.run
	run.Ended, run.ExitCode = r.job.Clock.Now(), int(outcome)
	for _, publish := range r.job.Publishers {
		if err := publish(run); err != nil {
			outcome = worse(outcome, r.failAfterRun(err))
			run.ExitCode = int(outcome)
		}
	}
	took := run.Ended.Sub(run.Started)
	message := fmt.Sprintf("run %d ended after %s with code %d", run.Number, took.Round(time.Millisecond), run.ExitCode)
	if run.Postponed > 0 {
		message += fmt.Sprintf(", and %d postponed", run.Postponed)
	}
	r.tell(event{
		Event: "run_finished", Message: message, Outcome: run.Outcome(), ExitCode: &run.ExitCode, Seconds: new(took.Seconds()),
		Statements: run.Statements, Rows: run.Rows,
	})
	return run.ExitCode
}

// tell logs an event of a run, which as text is news only if there are several.
func (r *runner) tell(e event) {
	if r.job.Every > 0 {
		r.console.announce(e)
	} else {
		r.console.log(e)
	}
}

func (r *runner) wait(ctx context.Context, first time.Time) {
	if ctx.Err() != nil {
		return
	}
	if took := r.run.Ended.Sub(r.run.Started); took > r.job.Every {
		r.console.notify(fault.Warningf("the run took longer than the interval of %s; runs that fell due meanwhile are left out", units.Period(r.job.Every)))
	}
	next := schedule.Next(r.job.Clock, first, r.job.Every)
	r.console.announce(event{Event: "waiting", Message: "the next run is at " + units.Instant(next, time.UTC), NextRun: timestamp(next)})
	r.job.Clock.Sleep(ctx, next.Sub(r.job.Clock.Now()))
}

// fail reports and records an error of a pass, which may be nil, and returns its kind.
func (r *runner) fail(p *pass, err error) fault.Kind {
	failure, _ := r.console.censor(err, r.withIncluded(r.job.Scripts...))
	problem := journal.Problem{Outcome: outcomeOf(failure.Kind), Class: failure.Class}
	if p != nil && p.row != nil {
		err = p.row.Explain(err)
		failure, _ = r.console.censor(p.row.Explain(failure), nil)
	}
	if problem.Message, problem.Next = failure.Message, failure.Next; failure.Position.Known() {
		problem.Place = r.console.secrets.Redact(failure.Position.String())
	}
	r.run.Problems = append(r.run.Problems, problem)
	return r.console.report(err, r.withIncluded(r.job.Scripts...))
}

// failAfterRun is fail for work that follows the statements, where no code but 1 and 130 is true.
func (r *runner) failAfterRun(err error) fault.Kind {
	if r.fail(nil, err) == fault.Interrupted {
		return fault.Interrupted
	}
	return fault.Failed
}

func (r *runner) postponeTable(name string) string {
	reason := r.backoff.Postponed(suspect{table: name})
	if reason != "" {
		r.notePostponed(name, reason, event{Event: "table", Table: name})
	}
	return reason
}

func (r *runner) notePostponed(what, reason string, e event) {
	r.run.Postponed++
	r.run.Problems = append(r.run.Problems, journal.Problem{Outcome: journal.Postponed, Place: r.console.secrets.Redact(what), Message: reason})
	e.Outcome, e.Reason, e.Message = journal.Postponed, reason, what+" is "+reason
	r.console.announce(e)
}
