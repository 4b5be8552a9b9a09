package executor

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
)

// Scripts may match on these.
const (
	noAction         = "none"
	checkpointAction = "checkpoint"
	vacuumAction     = "vacuum"
	cleanLogAction   = "clean log"

	doneOutcome    = "done"
	plannedOutcome = "planned"
	skippedOutcome = "skipped"
	failedOutcome  = "failed"
)

var maintainColumns = table.Schema{
	table.Column("table", table.Of(table.String)),
	table.Column("action", table.Of(table.String)),
	table.Column("outcome", table.Of(table.String)),
	table.Column("reason", table.Of(table.String)),
	table.Column("files", table.Of(table.Long)),
	table.SizeColumn("size_bytes"),
	table.Column("detail", table.Of(table.String)),
}

// maintainRow is one action on one table.
type maintainRow struct {
	table, action, outcome, reason string
	// tally counts the files rewritten or deleted, or is nil.
	tally   *catalog.Tally
	details []string
}

func (r *maintainRow) note(detail string) {
	if detail != "" {
		r.details = append(r.details, detail)
	}
}

func (r *maintainRow) values() []table.Value {
	files, size := table.Null, table.Null
	if r.tally != nil {
		files, size = table.IntValue(r.tally.Files), table.IntValue(r.tally.Bytes)
	}
	return []table.Value{
		table.StringValue(r.table), table.StringValue(r.action), table.StringValue(r.outcome), table.StringValue(r.reason),
		files, size, table.OptionalString(strings.Join(r.details, "; ")),
	}
}

// maintainReport gathers the result of a MAINTAIN.
type maintainReport struct {
	dryRun bool
	rows   []maintainRow
	// disabled counts the tables that get no row because they are not enabled.
	disabled int
	// failure is the kind that all failures share, or else Failed. It is 0 if there are none.
	failure fault.Kind
}

func (r *maintainReport) success() string {
	if r.dryRun {
		return plannedOutcome
	}
	return doneOutcome
}

// add passes over a row without an outcome.
func (r *maintainReport) add(row maintainRow) {
	if row.outcome != "" {
		r.rows = append(r.rows, row)
	}
}

func (r *maintainReport) skip(name, action, reason string) {
	r.add(maintainRow{table: name, action: action, outcome: skippedOutcome, reason: reason})
}

func (r *maintainReport) fail(row maintainRow, err error) {
	failure := fault.From(err)
	row.outcome, row.reason = failedOutcome, failure.Message
	details := strings.Join(strings.Fields(strings.Join(failure.Details(), "; ")), " ")
	row.details = []string{strings.TrimSpace("[" + failure.Class + "] " + details)}
	r.add(row)
	if kind := failure.Kind; (kind == fault.Conflict || kind == fault.Refused) && cmp.Or(r.failure, kind) == kind {
		r.failure = kind
	} else {
		r.failure = fault.Failed
	}
}

// result has every row, and after them the error if anything failed.
func (r *maintainReport) result(interrupted bool) table.Rows {
	values := make([][]table.Value, len(r.rows))
	for i := range r.rows {
		values[i] = r.rows[i].values()
	}
	result := table.RowsOf(maintainColumns, values...)
	result.Fit = table.Fit{Wrap: []string{"reason"}, Below: "detail", Spare: []string{"files"}}
	verdict := r.verdict(interrupted)
	if verdict == nil {
		result.Summary = r.summary()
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

func (r *maintainReport) verdict(interrupted bool) *fault.Error {
	if interrupted {
		return fault.From(context.Canceled).WithState("the rows tell how far it came, and every table is whole")
	}
	if r.failure == 0 {
		return nil
	}
	failed := r.tables(failedOutcome)
	names := strings.Join(failed[:min(len(failed), 3)], ", ")
	if len(failed) > 3 {
		names += ", …"
	}
	next := "the failed rows give each cause and what to do about it"
	if r.failure == fault.Conflict {
		next = "another writer was first; it is safe to run MAINTAIN again"
	}
	return fault.New("MAINTAIN_FAILED", "MAINTAIN failed on %d of %s: %s", len(failed), units.Count(len(r.tables("")), "table"), names).
		WithKind(r.failure).WithState("every other row holds as shown").WithNext("%s", next)
}

// tables lists those that have a row of an outcome, or any row if it is "".
func (r *maintainReport) tables(outcome string) []string {
	var names []string
	for _, row := range r.rows {
		if (outcome == "" || row.outcome == outcome) && (names == nil || names[len(names)-1] != row.table) {
			names = append(names, row.table)
		}
	}
	return names
}

func (r *maintainReport) summary() []fault.Notice {
	const enable = "ALTER CATALOG, SCHEMA or TABLE … ENABLE PREDICTIVE OPTIMIZATION enables tables, and MAINTAIN TABLE takes any"
	switch {
	case len(r.rows) == 0 && r.disabled == 0:
		return []fault.Notice{fault.Noticef("there are no tables to maintain")}
	case len(r.rows) == 0:
		return []fault.Notice{fault.Noticef("nothing was maintained: of %s, none is enabled; %s", units.Count(r.disabled, "table"), enable)}
	}
	var rewritten, deleted int64
	for _, row := range r.rows {
		switch {
		case row.outcome != r.success() || row.tally == nil:
		case row.action == vacuumAction || row.action == cleanLogAction:
			deleted += row.tally.Bytes
		default:
			rewritten += row.tally.Bytes
		}
	}
	format := "worked on %d of %s: rewrote %s and deleted %s"
	if r.dryRun {
		format = "would work on %d of %s: rewrite %s and delete %s"
	}
	text := fmt.Sprintf(format, len(r.tables(r.success())), units.Count(len(r.tables("")), "table"), units.Bytes(rewritten), units.Bytes(deleted))
	if r.disabled > 0 {
		text += "; not enabled: " + units.Count(r.disabled, "more table")
	}
	return []fault.Notice{fault.Noticef("%s", text)}
}
