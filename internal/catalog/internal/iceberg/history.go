package iceberg

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// History follows the main branch. A rollback shows as RESTORE, with the id that it returned to.
func (t *icebergTable) History(ctx context.Context, limit int) ([]table.Commit, error) {
	loaded, err := t.keeper.Load(ctx)
	if err != nil {
		return nil, err
	}
	commits := mainHistory(loaded.Metadata())
	if slices.Reverse(commits); limit >= 0 {
		commits = commits[:min(limit, len(commits))]
	}
	return commits, nil
}

// mainHistory is the snapshot log, with the ancestors that it leaves out, as
// after a fast-forward or an expiry. It is oldest first.
func mainHistory(metadata icetable.Metadata) []table.Commit {
	unlisted := map[int64]icetable.Snapshot{}
	for _, snapshot := range metadata.Snapshots() {
		unlisted[snapshot.SnapshotID] = snapshot
	}
	log := slices.Collect(metadata.SnapshotLogs())
	if current := metadata.CurrentSnapshot(); current != nil && len(log) == 0 {
		log = append(log, icetable.SnapshotLogEntry{SnapshotID: current.SnapshotID, TimestampMs: current.TimestampMs})
	}
	var commits []table.Commit
	listed := map[int64]bool{}
	for _, entry := range log {
		if listed[entry.SnapshotID] {
			commits = append(commits, table.Commit{
				Version: entry.SnapshotID, Time: time.UnixMilli(entry.TimestampMs), Operation: "RESTORE", ReadVersion: new(commits[len(commits)-1].Version),
				Parameters: map[string]string{"version": strconv.FormatInt(entry.SnapshotID, 10)},
			})
			continue
		}
		start := len(commits)
		for id := &entry.SnapshotID; id != nil; {
			snapshot, ok := unlisted[*id]
			if !ok {
				break
			}
			delete(unlisted, *id)
			commits, listed[*id], id = append(commits, historyEntry(snapshot)), true, snapshot.ParentSnapshotID
		}
		slices.Reverse(commits[start:])
	}
	return commits
}

func historyEntry(snapshot icetable.Snapshot) table.Commit {
	commit := table.Commit{Version: snapshot.SnapshotID, Time: time.UnixMilli(snapshot.TimestampMs), ReadVersion: snapshot.ParentSnapshotID}
	if snapshot.Summary == nil {
		return commit
	}
	summary := snapshot.Summary.Properties
	commit.Operation = cmp.Or(summary["lakesql.operation"], string(snapshot.Summary.Operation))
	commit.UserMetadata = summary["lakesql.user-metadata"]
	commit.Engine = strings.TrimSuffix(summary["engine-name"]+"/"+summary["engine-version"], "/")
	commit.Metrics, commit.Parameters = map[string]string{}, map[string]string{}
	decoded := json.Unmarshal([]byte(summary["lakesql.parameters"]), &commit.Parameters) == nil
	for key, value := range summary {
		_, err := strconv.ParseInt(value, 10, 64)
		switch {
		case key == "lakesql.parameters" && decoded, slices.Contains(shownApart, key):
		case err == nil && !strings.HasSuffix(key, "id") && !strings.HasPrefix(key, "lakesql."):
			commit.Metrics[key] = value
		case !decoded:
			commit.Parameters[key] = value
		}
	}
	return commit
}

// shownApart are the keys of a summary that have columns of their own in the history.
var shownApart = []string{"lakesql.operation", "lakesql.user-metadata", "engine-name", "engine-version"}

func (t *icebergTable) Changes(context.Context, table.AsOf, table.AsOf) (*table.Snapshot, error) {
	return nil, fault.New("ICEBERG_UNSUPPORTED_CHANGE_FEED", "%s is an Iceberg table, which keeps no change feed", t.root).
		WithNext("compare two snapshots: SELECT * FROM t VERSION AS OF later EXCEPT ALL SELECT * FROM t VERSION AS OF earlier")
}

// ChangedSince leaves out equality deletes, which go on applying to rewritten files.
func (t *icebergTable) ChangedSince(ctx context.Context, base *table.Snapshot) (map[string]bool, error) {
	loaded, err := t.keeper.Load(ctx)
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	if current := loaded.CurrentSnapshot(); current != nil && current.SnapshotID == base.Version {
		return changed, nil
	}
	latest, err := t.snapshotOf(ctx, loaded, table.AsOf{CountsOnly: true})
	if err != nil {
		return nil, err
	}
	before := make(map[string]*table.File, len(base.Files))
	for _, file := range base.Files {
		before[file.Location], changed[file.Location] = file, true
	}
	for _, file := range latest.Files {
		if old := before[file.Location]; old != nil && sameDeletes(ctx, old, file, isEquality) {
			delete(changed, file.Location)
		} else {
			changed[file.Location] = true
		}
	}
	return changed, nil
}

// DeletesLocation returns the first, where several files mark deleted rows.
func (t *icebergTable) DeletesLocation(file *table.File) (string, error) {
	if deletes := file.Source.(*fileSource).deletes; len(deletes) > 0 {
		return keeper.Location(deletes[0].DataFile().FilePath())
	}
	return "", nil
}
