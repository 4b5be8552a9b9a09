package iceberg

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/version"
)

// commit is a table.Change on its way into the table.
type commit struct {
	table  *icebergTable
	base   *table.Snapshot
	change table.Change
	guard  table.Guard
	// added are the new data files and delete files, which serve every attempt.
	added []producer.Addition
	// deletesWritten are the delete files among them, spelled as in metadata.
	deletesWritten []string
}

func (t *icebergTable) Commit(ctx context.Context, base *table.Snapshot, change table.Change) (table.Receipt, error) {
	c := &commit{table: t, base: base, change: change}
	if base.Version == table.NotCreated {
		return c.run(ctx, c.create)
	}
	return c.run(ctx, c.extend)
}

// run prepares the new files for publish, and deletes what it made if that surely failed.
func (c *commit) run(ctx context.Context, publish func(context.Context) (*icetable.Table, error)) (table.Receipt, error) {
	var committed *icetable.Table
	err := c.prepare(ctx)
	if err == nil {
		committed, err = publish(ctx)
	}
	if err != nil {
		if fault.ClassOf(err) != table.OutcomeUnknown {
			c.table.discard(ctx, c.deletesWritten)
		}
		return table.Receipt{}, err
	}
	var notices []fault.Notice
	if version := currentVersion(committed.Metadata()); version == c.base.Version || version == noSnapshot {
		notices = unrecordedNote(c.change.Operation.UserMetadata)
	}
	if slices.ContainsFunc(c.change.Added, func(file table.NewFile) bool { return !file.Ordering.TableOrder }) && !committed.SortOrder().IsUnsorted() {
		notices = append(notices, fault.Noticef("the table has a sort order; the new files do not follow it, and do not claim to"))
	}
	return receiptOf(committed, notices...), nil
}

func receiptOf(committed *icetable.Table, notices ...fault.Notice) table.Receipt {
	return table.Receipt{Version: currentVersion(committed.Metadata()), Notices: notices}
}

// unrecordedNote is for a commit that makes no snapshot, and so has no summary.
func unrecordedNote(userMetadata string) []fault.Notice {
	if userMetadata == "" {
		return nil
	}
	return []fault.Notice{fault.Noticef("the user metadata is not recorded: Iceberg makes no snapshot for this change")}
}

func currentVersion(metadata icetable.Metadata) int64 {
	if current := metadata.CurrentSnapshot(); current != nil {
		return current.SnapshotID
	}
	return noSnapshot
}

func (c *commit) takesRows() bool { return len(c.change.Removed)+len(c.change.Thinned) > 0 }

func (c *commit) prepare(ctx context.Context) error {
	s := sourceOf(c.base)
	if len(c.change.Added) > 0 {
		if err := s.Allows(table.RewriteFiles); err != nil {
			return err
		}
	}
	// Rewritten rows are as old as the snapshot that they were read from, so that
	// an equality delete that commits meanwhile still applies to them.
	var sequence *int64
	if c.change.KeepsRows {
		if err := c.change.CheckRowsKept(); err != nil {
			return err
		}
		if s.snapshot != nil && s.loaded.Metadata().Version() > 1 {
			sequence = &s.snapshot.SequenceNumber
		}
	}
	files, err := dataFilesOf(c.base, c.change.Added)
	if err != nil {
		return err
	}
	for _, file := range files {
		c.added = append(c.added, producer.Addition{File: file, Sequence: sequence})
	}
	return c.writeDeletes(ctx)
}

// create stores the draft's metadata, with a first snapshot if there are rows.
func (c *commit) create(ctx context.Context) (_ *icetable.Table, err error) {
	first := sourceOf(c.base).loaded.Metadata()
	attempts := c.table.newAttempts(ctx)
	defer attempts.end(&err)
	if len(c.added) > 0 {
		updates, err := c.snapshotUpdates(ctx, attempts, first, first, nil)
		if err == nil {
			first, err = icetable.UpdateTableMetadata(first, updates, "")
		}
		if err != nil {
			return nil, err
		}
	}
	created, err := c.table.keeper.Create(ctx, first)
	if errors.Is(err, keeper.ErrStale) {
		return nil, conflict(protocolChanged, "another writer has created a table at %s", c.table.root)
	}
	return created, err
}

// extend commits on top of whatever has come since the base, unless that conflicts.
func (c *commit) extend(ctx context.Context) (_ *icetable.Table, err error) {
	attempts := c.table.newAttempts(ctx)
	defer attempts.end(&err)
	return c.table.transact(ctx, sourceOf(c.base).stored(), func(current *icetable.Table) ([]icetable.Update, error) {
		staged, columns, err := sourceOf(c.base).pending.stage(current.Metadata())
		if err != nil {
			return nil, err
		}
		updates, err := c.propertyUpdates(current)
		if updates = slices.Concat(columns, updates); err != nil || len(c.added) == 0 && !c.takesRows() {
			return updates, err
		}
		latest, err := c.rebase(ctx, current)
		if err != nil {
			return nil, err
		}
		var removes func(iceberg.ManifestEntry) bool
		if c.takesRows() {
			if removes, err = c.removals(ctx, latest); err != nil {
				return nil, err
			}
		}
		snapshot, err := c.snapshotUpdates(ctx, attempts, current.Metadata(), staged, removes)
		return append(updates, snapshot...), err
	})
}

// snapshotUpdates writes a snapshot that will follow current once that has the
// schema, spec and format version of staged.
func (c *commit) snapshotUpdates(ctx context.Context, attempts *attempts, current, staged icetable.Metadata, removes func(iceberg.ManifestEntry) bool) ([]icetable.Update, error) {
	next := attempts.begin(staged)
	manifests, err := next.Apply(ctx, producer.Change{Added: c.added, Removes: removes})
	if err != nil {
		return nil, err
	}
	updates, err := next.Finish(manifests, c.operation(removes != nil), summaryNotes(c.change.Operation), producer.NextTime(current, c.table.now()))
	if err == nil {
		err = c.checkNewFilesStay(ctx, current)
	}
	if err == nil && c.guard != nil {
		err = c.guard(ctx)
	}
	return updates, err
}

func (c *commit) operation(removes bool) icetable.Operation {
	switch {
	case c.change.KeepsRows:
		return icetable.OpReplace
	case !removes:
		return icetable.OpAppend
	case len(c.change.Added) == 0:
		return icetable.OpDelete
	default:
		return icetable.OpOverwrite
	}
}

// summaryNotes records in a snapshot which statement made it.
func summaryNotes(operation table.Operation) map[string]string {
	notes := map[string]string{
		"engine-name": "lakesql", "engine-version": version.Number,
		"lakesql.operation": operation.Name, "lakesql.user-metadata": operation.UserMetadata,
	}
	if len(operation.Parameters) > 0 {
		text, _ := json.Marshal(operation.Parameters) // strings always encode
		notes["lakesql.parameters"] = string(text)
	}
	maps.DeleteFunc(notes, func(_, note string) bool { return note == "" })
	return notes
}

func (c *commit) propertyUpdates(current *icetable.Table) ([]icetable.Update, error) {
	before, now := sourceOf(c.base).properties, current.Properties()
	altered, err := alterProperties(current.Metadata(), c.change.Properties)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(c.change.Marks)) {
		if now[markPrefix+name] != before[markPrefix+name] {
			return nil, conflict(concurrentTransaction, "another writer has recorded %s", name)
		}
		altered.setMark(name, c.change.Marks[name])
	}
	return altered.updates(current.Metadata()), nil
}
