package edit

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lakesql/lakesql/executor/internal/rewrite"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (e *editor) hasClause(kinds ...plan.EditKind) bool {
	return slices.ContainsFunc(e.plan.Clauses, func(clause plan.Edit) bool { return slices.Contains(kinds, clause.Kind) })
}

// writeNewRows reads the sources to their end: it notes the rows that go, and stores those that come.
func (e *editor) writeNewRows(ctx context.Context) (err error) {
	s := &rowStream{editor: e, marks: map[string]int64{}, emit: func(arrow.RecordBatch) error { return nil }}
	e.Change.IdentityMarks = s.marks
	if e.DryRun || e.plan.Appended == nil && !e.hasClause(plan.UpdateRow, plan.InsertRow) {
		return s.run(ctx)
	}
	if e.hasClause(plan.UpdateRow) {
		s.lineage = e.snapshot.Layout.Lineage.Columns()
	}
	s.schema = slices.Concat(e.snapshot.Schema, s.lineage).Arrow()
	e.Change.Added, err = rewrite.WriteWith(ctx, e.Writing, s.lineage, batch.Stream(func(emit batch.Emit) error {
		s.emit = emit
		return s.run(ctx)
	}))
	return err
}

// rowStream applies the clauses, and emits new rows.
type rowStream struct {
	*editor
	// marks are shared, so that no two clauses give out the same identity value.
	marks map[string]int64
	// lineage is empty unless new rows may have to keep an id.
	lineage table.Schema
	// schema is the table's columns, then lineage.
	schema *arrow.Schema
	emit   batch.Emit
}

func (s *rowStream) run(ctx context.Context) (err error) {
	if s.plan.Source != nil {
		err = batch.Each(s.Run(ctx, s.plan.Source), func(rows arrow.RecordBatch) error { return s.judge(ctx, rows) })
	}
	appended := s.plan.Appended
	if err != nil || appended == nil {
		return err
	}
	return batch.Each(s.Run(ctx, appended.Source), func(rows arrow.RecordBatch) error { return s.add(ctx, plan.InsertRow, appended.Recipe, rows) })
}

// judge gives each row to the first clause that wants it.
func (s *rowStream) judge(ctx context.Context, rest arrow.RecordBatch) error {
	for c, clause := range s.plan.Clauses {
		chosen, others, err := split(rest, clause.When)
		if err != nil {
			return err
		}
		count := chosen.NumRows()
		if clause.Kind != plan.InsertRow {
			if count, err = s.lose(chosen, clause.Kind); err != nil {
				return err
			}
		}
		if s.ByClause[c] += count; clause.Recipe != nil && count > 0 {
			if err := s.add(ctx, clause.Kind, clause.Recipe, chosen); err != nil {
				return err
			}
		}
		if rest = others; rest.NumRows() == 0 {
			break
		}
	}
	return nil
}

// split parts the rows for which a condition is true from the others.
func split(rows arrow.RecordBatch, condition expr.Expr) (chosen, others arrow.RecordBatch, err error) {
	if condition == nil {
		return rows, rows.NewSlice(0, 0), nil
	}
	matches, err := expr.Matches(condition, rows)
	if err != nil {
		return nil, nil, err
	}
	if chosen, err = batch.Filter(rows, matches); err != nil {
		return nil, nil, err
	}
	inverse := make([]byte, bitutil.BytesForBits(int64(matches.Len())))
	for row := range matches.Len() {
		bitutil.SetBitTo(inverse, row, !matches.Value(row))
	}
	others, err = batch.Filter(rows, array.NewBoolean(matches.Len(), memory.NewBufferBytes(inverse), nil, 0))
	return chosen, others, err
}

// add makes a new row of each row of a source.
func (s *rowStream) add(ctx context.Context, kind plan.EditKind, recipe *newrows.Recipe, source arrow.RecordBatch) error {
	rows, err := recipe.Continue(s.marks).Make(source)
	if err != nil {
		return err
	}
	if kind == plan.InsertRow {
		s.Inserted += rows.NumRows()
	}
	if s.feed != nil {
		if err := s.feed.keep(ctx, kind, rows); err != nil {
			return err
		}
	}
	if len(s.lineage) > 0 {
		// An updated row keeps its id, and takes its version from the new file.
		unset := table.Repeat(table.Of(table.Long), table.Null, int(rows.NumRows()))
		id := unset
		if kind == plan.UpdateRow {
			id = source.Column(plan.AddressID)
		}
		rows = array.NewRecordBatch(s.schema, append(slices.Clip(rows.Columns()), id, unset), rows.NumRows())
	}
	return s.emit(rows)
}
