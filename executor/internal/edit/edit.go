// Package edit turns deletes, updates and inserts of rows into one change of a
// table's files.
//
// It notes old rows by position, a bitmap for each file, while new rows stream
// into new files. A file that loses every row is removed; one that loses some
// has them marked, or the rest rewritten. A call that fails deletes the files
// that it made. Nothing here commits.
package edit

import (
	"context"

	"github.com/lakesql/lakesql/executor/internal/rewrite"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// Config is what editing needs of a session.
type Config struct {
	Writing   rewrite.Config
	Rewriting rewrite.Options
	Run       func(ctx context.Context, query *plan.Query) table.Batches
	// DryRun has all rows judged and checked, and nothing written.
	DryRun bool
}

// Outcome is what some edits come to.
type Outcome struct {
	// Change lacks its operation and its start. It is empty after a dry run.
	Change table.Change

	Deleted, Updated, Inserted int64
	// Copied counts the unchanged rows that move to new files.
	Copied int64
	// ByClause counts the rows that each of the plan's clauses was applied to.
	ByClause []int64

	// EmptiedFiles lose all their rows. Those that lose some are RewrittenFiles or MarkedFiles.
	EmptiedFiles, RewrittenFiles, MarkedFiles int64
	// A marked file that had a vector before counts as added, removed and updated.
	VectorsAdded, VectorsRemoved, VectorsUpdated int64
}

// Affected counts the rows that are deleted, updated or inserted.
func (o Outcome) Affected() int64 { return o.Deleted + o.Updated + o.Inserted }

// AddedBytes is the size of the new data files.
func (o Outcome) AddedBytes() int64 {
	var bytes int64
	for _, file := range o.Change.Added {
		bytes += file.Size
	}
	return bytes
}

// editor is the state of one Apply.
type editor struct {
	Config
	Outcome
	plan     *plan.Edits
	snapshot *table.Snapshot
	// losses is by index in snapshot.Files.
	losses map[int64]*loss
	// feed is nil unless changes may have to be recorded.
	feed *feed
}

// Apply carries out edits up to the commit.
func Apply(ctx context.Context, config Config, edits *plan.Edits) (Outcome, error) {
	e := &editor{Config: config, plan: edits, snapshot: edits.Target.Snapshot, losses: map[int64]*loss{}}
	e.ByClause, e.Change.Read = make([]int64, len(edits.Clauses)), edits.Read
	if e.snapshot.Layout.RecordsChanges && e.hasClause(plan.DeleteRow, plan.UpdateRow) && !e.DryRun {
		e.Writing.Memory /= 2
		e.feed = newFeed(e.Writing)
		defer e.feed.file.Close()
	}
	if err := e.apply(ctx); err != nil {
		e.Writing.Discard(ctx, e.Change.NewFiles())
		return Outcome{}, err
	}
	return e.Outcome, nil
}

func (e *editor) apply(ctx context.Context) error {
	if err := e.writeNewRows(ctx); err != nil {
		return err
	}
	losses, err := e.measureLosses(ctx)
	if err != nil {
		return err
	}
	change, groups := e.settle(losses)
	if e.DryRun {
		return nil
	}
	e.Change.Removed, e.Change.Thinned = change.Removed, change.Thinned
	outcomes, err := rewrite.Groups(ctx, e.Writing, e.Rewriting, groups)
	if err != nil {
		return err
	}
	e.Change.Added = append(e.Change.Added, rewrite.Sum(outcomes...).Files...)
	if err := table.CheckWritten(e.Change.Added, e.Inserted+e.Updated+e.Copied); err != nil {
		return err
	}
	// Readers of the feed can tell the coming and going of whole files by themselves.
	if e.feed == nil || e.Updated+e.RewrittenFiles+e.MarkedFiles == 0 {
		return nil
	}
	if e.Change.Feed, err = e.feed.write(ctx, losses); err != nil {
		return err
	}
	return table.CheckWritten(e.Change.Feed, e.Affected()+e.Updated)
}
