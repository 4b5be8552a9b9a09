package journal

import (
	"cmp"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/upkeep"
)

// Entry gathers what one statement adds to a run, from the rows of its result.
type Entry struct {
	run       *Run
	statement ast.Statement
	redact    func(string) string
	// table is the name of the table that the statement names, if it is one that TableOf knows.
	table    string
	actions  []Action
	findings []Finding
	sums     Action
	// idle says that CHECKPOINT found one in place.
	idle bool
	// DryRun is to be set for a CALL that is one, which takes evaluating its arguments.
	DryRun bool
	// FailedTables maps MAINTAIN's own name for each table that it failed on to the reason.
	FailedTables map[string]string
}

// TableOf returns the one table whose maintenance or health a statement is about.
// That of a CALL is not written in it as a name.
func TableOf(statement ast.Statement) (ast.TableName, bool) {
	if health, ok := statement.(*ast.DescribeHealth); ok {
		return health.Table, true
	}
	name, kind, _ := actionOf(statement)
	_, isCall := statement.(*ast.CallProcedure)
	return name, kind != "" && !isCall
}

func actionOf(statement ast.Statement) (name ast.TableName, kind string, dryRun bool) {
	switch statement := statement.(type) {
	case *ast.Optimize:
		if statement.ZOrderBy != nil || statement.Full {
			return statement.Table, upkeep.Cluster, statement.DryRun
		}
		return statement.Table, upkeep.Compact, statement.DryRun
	case *ast.Reorg:
		return statement.Table, upkeep.Purge, statement.DryRun
	case *ast.Vacuum:
		return statement.Table, upkeep.Vacuum, statement.DryRun
	case *ast.Checkpoint:
		return statement.Table, upkeep.Checkpoint, statement.DryRun
	case *ast.Expire:
		return statement.Table, upkeep.Vacuum, statement.DryRun
	case *ast.RewriteManifests:
		return statement.Table, upkeep.Checkpoint, statement.DryRun
	case *ast.CallProcedure:
		return ast.TableName{}, procedureKinds[statement.Procedure], false
	default:
		return ast.TableName{}, "", false
	}
}

// procedureKinds gives each procedure that maintains a table MAINTAIN's word for such work.
var procedureKinds = map[*procedure.Procedure]string{
	procedure.ExpireSnapshots: upkeep.Vacuum, procedure.RemoveOrphanFiles: upkeep.Vacuum, procedure.RewriteManifests: upkeep.Checkpoint,
	procedure.RewriteDataFiles: upkeep.Compact, procedure.RewritePositionDeleteFiles: upkeep.Purge,
}

// Begin starts the entry of a statement. TableName stands for the table that TableOf gives.
func (r *Run) Begin(statement ast.Statement, tableName string, redact func(string) string) *Entry {
	return &Entry{run: r, statement: statement, table: redact(tableName), redact: redact, FailedTables: map[string]string{}}
}

// Watch returns the same rows, and notes them as they are read.
func (e *Entry) Watch(result table.Rows) table.Rows {
	note, batches := e.noter(), result.Batches
	if note == nil || batches == nil {
		return result
	}
	schema := result.Schema
	e.sums.Bytes += result.DeletedBytes
	result.Batches = func(yield func(arrow.RecordBatch, error) bool) {
		for batch, err := range batches {
			for r := 0; err == nil && r < int(batch.NumRows()); r++ {
				note(row{schema, batch, r, e.redact})
			}
			if !yield(batch, err) {
				return
			}
		}
	}
	return result
}

func (e *Entry) noter() func(row) {
	switch e.statement.(type) {
	case *ast.Maintain:
		return e.noteMaintenance
	case *ast.ShowStorage:
		return e.noteStorage
	case *ast.Checkpoint:
		return e.noteCheckpoint
	case *ast.DescribeHealth:
		return func(r row) {
			e.findings = append(e.findings, Finding{r.text("check"), r.text("subject"), r.text("status"), r.text("detail"), r.text("fix")})
		}
	}
	if _, kind, _ := actionOf(e.statement); kind != "" {
		return e.noteSums
	}
	return nil
}

func (e *Entry) noteMaintenance(r row) {
	action := Action{
		Table: r.text("table"), Kind: r.text("action"), Outcome: Outcome(r.text("outcome")), Reason: r.text("reason"),
		Files: r.number("files"), Bytes: r.number("size_bytes"), Detail: r.text("detail"),
	}
	if e.actions = append(e.actions, action); action.Outcome == Failed {
		e.FailedTables[r.exact("table")] = action.Reason
	}
}

func (e *Entry) noteStorage(r row) {
	storage := Storage{Format: r.text("format"), Total: r.number("total_bytes"), Files: r.number("total_files"), Error: r.text("error")}
	for i, part := range Parts {
		storage.Bytes[i] = r.number(part + "_bytes")
	}
	storage.MonthlyCost, _ = strconv.ParseFloat(r.exact("monthly_cost"), 64) // NULL costs nothing
	e.run.Storage[r.text("table")] = storage
}

func (e *Entry) noteCheckpoint(r row) {
	e.idle = r.exact("checkpoint_written") == "false"
	if files := r.number("deleted_log_files"); files > 0 {
		e.actions = append(e.actions, Action{Table: e.table, Kind: upkeep.CleanLog, Outcome: Done, Reason: e.reason(), Files: files, Bytes: r.number("deleted_log_bytes")})
	}
}

func (e *Entry) reason() string {
	return "the statement at " + e.redact(e.statement.Position().String())
}

// noteSums reads any result of an action, real or previewed: each has some of these columns.
func (e *Entry) noteSums(r row) {
	for c, column := range r.schema {
		switch column.Name {
		case "removed_files", "deleted_files", "files", "rewritten_data_files_count", "rewritten_delete_files_count", "rewritten_manifests_count",
			"deleted_data_files_count", "deleted_position_delete_files_count", "deleted_equality_delete_files_count",
			"deleted_manifest_files_count", "deleted_manifest_lists_count", "deleted_statistics_files_count":
			e.sums.Files += r.numberAt(c)
		case "deleted_bytes", "size_bytes", "rewritten_bytes_count":
			e.sums.Bytes += r.numberAt(c)
		case "since", "orphan_file_location":
			e.sums.Files++ // these results have a row for each file
		}
	}
}

// End adds the entry to its run, and returns its actions. Worked is the size of
// the files that the statement went through, which OPTIMIZE's result does not give.
func (e *Entry) End(worked int64, err error) []Action {
	if _, isHealth := e.statement.(*ast.DescribeHealth); isHealth && err == nil {
		e.run.Health[e.table] = e.findings
	}
	// A CALL whose arguments are in error has no table.
	if _, kind, dryRun := actionOf(e.statement); kind != "" && e.table != "" {
		action := Action{Table: e.table, Kind: kind, Outcome: Done, Reason: e.reason()}
		_, checkpoints := e.statement.(*ast.Checkpoint)
		switch {
		case err != nil:
			failure := fault.From(err)
			if action.Outcome, action.Detail = Failed, e.redact("["+failure.Class+"] "+failure.Message); failure.Kind == fault.Interrupted {
				action.Outcome = Interrupted
			}
		case e.idle, !checkpoints && e.sums.Files == 0:
			action.Outcome, action.Detail = Skipped, "nothing to do"
		case dryRun || e.DryRun || e.run.DryRun:
			action.Outcome, action.Files, action.Bytes = Planned, e.sums.Files, e.sums.Bytes
		default:
			action.Files, action.Bytes = e.sums.Files, cmp.Or(e.sums.Bytes, worked)
		}
		e.actions = append([]Action{action}, e.actions...)
	}
	e.run.Actions = append(e.run.Actions, e.actions...)
	return e.actions
}

// row reads cells by their column's name. One that is NULL or absent is "" or 0.
type row struct {
	schema table.Schema
	batch  arrow.RecordBatch
	index  int
	redact func(string) string
}

func (r row) exact(name string) string {
	c := r.schema.Index(name)
	if c < 0 || r.batch.Column(c).IsNull(r.index) {
		return ""
	}
	return table.ValueAt(r.batch.Column(c), r.index).Text(r.schema[c].Type, time.UTC)
}

func (r row) text(name string) string { return r.redact(r.exact(name)) }

func (r row) number(name string) int64 { return r.numberAt(r.schema.Index(name)) }

func (r row) numberAt(c int) int64 {
	if c < 0 || r.batch.Column(c).IsNull(r.index) {
		return 0
	}
	return table.ValueAt(r.batch.Column(c), r.index).Int()
}
