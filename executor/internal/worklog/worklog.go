// Package worklog gathers the rows of a MAINTAIN, and draws from them its summary
// or its error. A failure on one table is a row, so the result always has them all.
package worklog

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
	"github.com/lakesql/lakesql/internal/upkeep"
)

// NoAction is the action of a row about a whole table. Package upkeep has the others.
const NoAction = "none"

// The outcomes. Scripts may match on them.
const (
	done    = "done"
	planned = "planned"
	Skipped = "skipped"
	failed  = "failed"
)

var columns = table.Schema{
	table.Column("table", table.Of(table.String)),
	table.Column("action", table.Of(table.String)),
	table.Column("outcome", table.Of(table.String)),
	table.Column("reason", table.Of(table.String)),
	table.Column("files", table.Of(table.Long)),
	table.SizeColumn("size_bytes"),
	table.Column("detail", table.Of(table.String)),
}

// Row is one action on one table.
type Row struct {
	Table, Action, Outcome, Reason string
	// Tally counts the files rewritten or deleted, or is nil.
	Tally   *catalog.Tally
	details []string
}

// Note adds details, but no empty one.
func (r *Row) Note(details ...string) {
	for _, detail := range details {
		if detail != "" {
			r.details = append(r.details, detail)
		}
	}
}

func (r *Row) values() []table.Value {
	files, size := table.Null, table.Null
	if r.Tally != nil {
		files, size = table.IntValue(r.Tally.Files), table.IntValue(r.Tally.Bytes)
	}
	return []table.Value{
		table.StringValue(r.Table), table.StringValue(r.Action), table.StringValue(r.Outcome), table.StringValue(r.Reason),
		files, size, table.OptionalString(strings.Join(r.details, "; ")),
	}
}

// Log gathers the result of a MAINTAIN.
type Log struct {
	DryRun bool
	// Disabled counts the tables that get no row because they are not enabled.
	Disabled int

	rows []Row
	// failure is the kind that all failures share, or else Failed. It is 0 if there are none.
	failure fault.Kind
}

// Success returns the outcome of an action that went well.
func (l *Log) Success() string {
	if l.DryRun {
		return planned
	}
	return done
}

// Len counts the rows.
func (l *Log) Len() int { return len(l.rows) }

// Add passes over a row without an outcome.
func (l *Log) Add(row Row) {
	if row.Outcome != "" {
		l.rows = append(l.rows, row)
	}
}

// Skip adds the row of an action that was not taken.
func (l *Log) Skip(name, action, reason string) {
	l.Add(Row{Table: name, Action: action, Outcome: Skipped, Reason: reason})
}

// Fail adds a row as that of a failure.
func (l *Log) Fail(row Row, err error) {
	failure := fault.From(err)
	row.Outcome, row.Reason = failed, failure.Message
	details := strings.Join(strings.Fields(strings.Join(failure.Details(), "; ")), " ")
	row.details = []string{strings.TrimSpace("[" + failure.Class + "] " + details)}
	l.Add(row)
	if kind := failure.Kind; (kind == fault.Conflict || kind == fault.Refused) && cmp.Or(l.failure, kind) == kind {
		l.failure = kind
	} else {
		l.failure = fault.Failed
	}
}

// Result has every row, and after them the error if anything failed.
func (l *Log) Result(interrupted bool) table.Rows {
	values := make([][]table.Value, len(l.rows))
	for i := range l.rows {
		values[i] = l.rows[i].values()
	}
	result := table.RowsOf(columns, values...)
	result.Fit = table.Fit{Wrap: []string{"reason"}, Below: "detail", Spare: []string{"files"}}
	verdict := l.verdict(interrupted)
	if verdict == nil {
		result.Summary = l.summary()
		return result
	}
	verdict.AfterRows = true
	rows := result.Batches
	result.Batches = func(yield func(arrow.RecordBatch, error) bool) {
		for batch, err := range rows {
			if !yield(batch, err) {
				return
			}
		}
		yield(nil, verdict)
	}
	return result
}

func (l *Log) verdict(interrupted bool) *fault.Error {
	if interrupted {
		return fault.From(context.Canceled).WithState("the rows tell how far it came, and every table is whole")
	}
	if l.failure == 0 {
		return nil
	}
	broken := l.tables(failed)
	names := strings.Join(broken[:min(len(broken), 3)], ", ")
	if len(broken) > 3 {
		names += ", …"
	}
	next := "the failed rows give each cause and what to do about it"
	if l.failure == fault.Conflict {
		next = "another writer was first; it is safe to run MAINTAIN again"
	}
	return fault.New("MAINTAIN_FAILED", "MAINTAIN failed on %d of %s: %s", len(broken), units.Count(len(l.tables("")), "table"), names).
		WithKind(l.failure).WithState("every other row holds as shown").WithNext("%s", next)
}

// tables lists those that have a row of an outcome, or any row if it is "".
func (l *Log) tables(outcome string) []string {
	var names []string
	for _, row := range l.rows {
		if (outcome == "" || row.Outcome == outcome) && (names == nil || names[len(names)-1] != row.Table) {
			names = append(names, row.Table)
		}
	}
	return names
}

func (l *Log) summary() []fault.Notice {
	const enable = "ALTER CATALOG, SCHEMA or TABLE … ENABLE PREDICTIVE OPTIMIZATION enables tables, and MAINTAIN TABLE takes any"
	switch {
	case len(l.rows) == 0 && l.Disabled == 0:
		return []fault.Notice{fault.Noticef("there are no tables to maintain")}
	case len(l.rows) == 0:
		return []fault.Notice{fault.Noticef("nothing was maintained: of %s, none is enabled; %s", units.Count(l.Disabled, "table"), enable)}
	}
	var rewritten, deleted int64
	for _, row := range l.rows {
		switch {
		case row.Outcome != l.Success() || row.Tally == nil:
		case upkeep.Deletes(row.Action):
			deleted += row.Tally.Bytes
		default:
			rewritten += row.Tally.Bytes
		}
	}
	format := "worked on %d of %s: rewrote %s and deleted %s"
	if l.DryRun {
		format = "would work on %d of %s: rewrite %s and delete %s"
	}
	text := fmt.Sprintf(format, len(l.tables(l.Success())), units.Count(len(l.tables("")), "table"), units.Bytes(rewritten), units.Bytes(deleted))
	if l.Disabled > 0 {
		text += "; not enabled: " + units.Count(l.Disabled, "more table")
	}
	return []fault.Notice{fault.Noticef("%s", text)}
}
