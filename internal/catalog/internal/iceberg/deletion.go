package iceberg

import (
	"context"
	"errors"
	"slices"
	"strconv"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// orphanCutoffProperty tells writers that files which they have not committed may be gone.
const orphanCutoffProperty = "lakesql.orphans.cutoff-ms"

// BeginDeletion commits the run's expiry. After that no commit can come to need
// an expired snapshot, so the table as it then is settles which files stay.
func (t *icebergTable) BeginDeletion(ctx context.Context, base *table.Snapshot, run table.Deletion) (map[string]bool, []fault.Notice, error) {
	planned := sourceOf(base)
	e, _ := run.Expiry.(*expiry)
	if e != nil && len(e.planned.Versions) > 0 {
		if err := t.writeJournal(ctx, run, e); err != nil {
			return nil, nil, err
		}
	}
	current, err := t.keeper.Load(ctx)
	if err == nil {
		current, err = t.transact(ctx, current, func(current *icetable.Table) (updates []icetable.Update, err error) {
			if err := checkSameRules(planned.loaded, current); err != nil {
				return nil, err
			}
			if e != nil {
				updates, err = e.updates(current)
			}
			return append(updates, t.announceOrphans(current, run)...), err
		})
	}
	if err != nil {
		if kind := fault.From(err).Kind; kind == fault.Conflict || kind == fault.Refused { // after any other failure the commit may exist
			err = errors.Join(err, t.dropJournals(ctx, t.journalOf(run)))
		}
		return nil, nil, err
	}
	var notices []fault.Notice
	judged := map[int64]bool{}
	for _, snapshot := range planned.loaded.Metadata().Snapshots() {
		judged[snapshot.SnapshotID] = true
	}
	if e != nil {
		spared := 0
		for _, id := range e.planned.Versions {
			if judged[id] = false; current.SnapshotByID(id) != nil {
				spared++
			}
		}
		if spared > 0 {
			notices = append(notices, fault.Noticef("keeping %s that a commit has come to need since the plan was made", units.Count(spared, "snapshot")))
		}
		if e.report.Descriptions < e.planned.Descriptions {
			notices = append(notices, fault.Noticef("keeping the unused schemas and partition specs, since the table has changed; run it again to drop them"))
		}
	}
	needed, err := t.neededBeyond(ctx, current, judged)
	return needed, notices, err
}

// checkSameRules refuses a plan that was made under other rules than the table has now.
func checkSameRules(planned, current *icetable.Table) error {
	if planned.Metadata().TableUUID() != current.Metadata().TableUUID() || planned.Location() != current.Location() {
		return conflict(metadataChanged, "the table was replaced or moved since the plan was made")
	}
	for _, key := range []string{snapshotAgeProperty, snapshotCountProperty, refAgeProperty, gcProperty} {
		if planned.Properties()[key] != current.Properties()[key] {
			return conflict(metadataChanged, "the table's property %s has changed since the plan was made", key)
		}
	}
	return table.CheckVacuumEnabled(current.Location(), current.Properties())
}

// announceOrphans sets the property by which writers learn that a run may take their files.
func (t *icebergTable) announceOrphans(current *icetable.Table, run table.Deletion) []icetable.Update {
	if !run.OrphanCutoff.After(t.now().Add(-table.OrphanFloor)) {
		return nil
	}
	// Writers look for a change, so it always grows.
	earlier, _ := strconv.ParseInt(current.Properties()[orphanCutoffProperty], 10, 64)
	cutoff := strconv.FormatInt(max(run.OrphanCutoff.UnixMilli(), earlier+1), 10)
	return []icetable.Update{icetable.NewSetPropertiesUpdate(map[string]string{orphanCutoffProperty: cutoff})}
}

// neededBeyond returns the files that a table needs, leaving out those of the
// snapshots whose needs the plan has already met.
func (t *icebergTable) neededBeyond(ctx context.Context, current *icetable.Table, judged map[int64]bool) (map[string]bool, error) {
	reached := newReach(t)
	unjudged := slices.DeleteFunc(inCommitOrder(current.Metadata()), func(snapshot icetable.Snapshot) bool { return judged[snapshot.SnapshotID] })
	if err := reached.addSnapshots(ctx, unjudged); err != nil {
		return nil, t.unlessOvertaken(ctx, current, err)
	}
	uris := metadataFiles(current)
	for uri := range statisticsFiles(current.Metadata()) {
		uris = append(uris, uri)
	}
	for _, uri := range uris {
		if err := reached.add(ctx, uri, table.Reference{}); err != nil {
			return nil, err
		}
	}
	needed := make(map[string]bool, len(reached.files))
	for location := range reached.files {
		needed[location] = true
	}
	for uri := range reached.astray {
		needed[uri] = true
	}
	return needed, nil
}

func (t *icebergTable) EndDeletion(ctx context.Context, _ *table.Snapshot, run table.Deletion, outcome table.DeletionOutcome) (table.Receipt, error) {
	e, _ := run.Expiry.(*expiry)
	if e == nil || !outcome.Completed {
		return table.Receipt{}, nil
	}
	spent := e.journals
	if len(e.planned.Versions) > 0 {
		spent = append(spent, t.journalOf(run))
	}
	return table.Receipt{}, t.dropJournals(ctx, spent...)
}

// OpenDeletions finds none that matter: a run takes snapshots out of the table
// before it deletes their files, so one that is still there is whole.
func (*icebergTable) OpenDeletions(context.Context, *table.Snapshot) ([]table.OpenDeletion, error) {
	return nil, nil
}
