package shell

import (
	"context"
	"fmt"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/fleet"
	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/units"
)

// mostRowErrors keeps a mistake in the script from being told once for each row.
const mostRowErrors = 5

// prepareFleet parses and checks the scripts for every row.
func (r *runner) prepareFleet(ctx context.Context) (outcome fault.Kind) {
	var texts [][]byte
	for _, script := range r.job.Scripts {
		texts = append(texts, script.Text)
	}
	rows, notices, err := fleet.Parse(ctx, r.job.Fleet.Name, string(r.job.Fleet.Text), texts, r.config.Vars)
	if err != nil {
		return r.fail(nil, err)
	}
	for _, notice := range notices {
		r.console.notify(notice)
	}
	bad := 0
	for i := range rows {
		p := &pass{row: &rows[i]}
		r.console.secrets.LearnVariables(p.row.Vars)
		if p.statements, err = r.prepare(r.job.Scripts, p.row.Vars); err == nil {
			r.passes = append(r.passes, p)
			continue
		}
		if bad++; bad <= mostRowErrors {
			r.console.row = p.row.Place
			r.fail(p, err)
			r.console.row = ""
		}
		if outcome != fault.Usage {
			outcome = fault.From(err).Kind
		}
	}
	if bad > 0 {
		r.console.notify(fault.Warningf("nothing ran: the script is not valid for %d of %s of %s", bad, units.Count(len(rows), "row"), r.job.Fleet.Name))
	}
	return outcome
}

// runFleet runs every row, whatever becomes of the others, and sums up.
func (r *runner) runFleet(ctx context.Context) (outcome fault.Kind) {
	var failures []string
	for i, p := range r.passes {
		if ctx.Err() != nil {
			outcome = fault.Interrupted
		}
		if outcome == fault.Interrupted || r.outputClosed {
			r.run.Rows[journal.Skipped]++
			continue
		}
		earlier := len(r.run.Problems)
		kind := r.runRow(ctx, i, p)
		if kind == fault.Usage && len(r.passes) > 1 {
			kind = fault.Failed // Usage would promise that nothing ran
		}
		if outcome = worse(outcome, kind); outcomeOf(kind) == journal.Failed {
			failures = append(failures, fmt.Sprintf("%s failed%s", p.row, firstError(r.run.Problems[earlier:])))
		}
	}
	var counts []string
	for _, kind := range []journal.Outcome{journal.Done, journal.Failed, journal.Postponed, journal.Interrupted, journal.Skipped} {
		if count := r.run.Rows[kind]; count > 0 || kind == journal.Done || kind == journal.Failed {
			counts = append(counts, fmt.Sprint(count, " ", kind))
		}
	}
	r.console.notify(fault.Notice{
		Warning: r.run.Rows[journal.Done] < len(r.passes),
		Message: fmt.Sprintf("%s of %s: %s", units.Count(len(r.passes), "row"), r.job.Fleet.Name, strings.Join(counts, ", ")),
	})
	for _, failure := range failures {
		r.console.notify(fault.Warningf("%s", failure))
	}
	return outcome
}

func (r *runner) runRow(ctx context.Context, index int, p *pass) fault.Kind {
	r.console.row = p.row.Place
	defer func() { r.console.row = "" }()
	if reason := r.backoff.Postponed(suspect{row: p.row}); reason != "" {
		r.run.Rows[journal.Postponed]++
		r.notePostponed(p.row.String(), reason, event{Event: "row"})
		return 0
	}
	r.console.notify(fault.Noticef("row %d of %d: %s", index+1, len(r.passes), p.row))
	started := r.console.now()
	kind := r.runScript(ctx, p)
	r.run.Rows[outcomeOf(kind)]++
	r.console.log(event{
		Event: "row", Message: fmt.Sprintf("%s %s", p.row, outcomeOf(kind)), Outcome: outcomeOf(kind), ExitCode: new(int(kind)),
		Seconds: new(r.console.now().Sub(started).Seconds()),
	})
	return kind
}

func firstError(problems []journal.Problem) string {
	for _, problem := range problems {
		if problem.Class != "" {
			return strings.TrimSuffix(" with "+problem.Class+" at "+problem.Place, " at ")
		}
	}
	return ""
}
