package executor

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	trackRows     = "'delta.enableRowTracking' = 'true'"
	startTracking = "ALTER TABLE t SET TBLPROPERTIES (" + trackRows + ")"
)

func (l *lake) latestSnapshot() *table.Snapshot {
	l.t.Helper()
	source, err := l.session.catalog.Open(l.t.Context(), catalog.Entry{Name: "t", Location: l.path("t"), Exists: true})
	l.must(err)
	snapshot, err := source.Snapshot(l.t.Context(), table.Latest)
	l.must(err)
	return snapshot
}

// expectLineage checks the rows of the table t, each as "x:id@version", in order of x.
func (l *lake) expectLineage(want string) {
	l.t.Helper()
	snapshot := l.latestSnapshot()
	selection := datafile.Selection{Columns: append(snapshot.Schema[:1:1], snapshot.Layout.Lineage.Columns()...)}
	var got []string
	for _, file := range snapshot.Files {
		rows, err := table.Collect(datafile.Scan(l.t.Context(), &storage.Local{}, snapshot, file, selection))
		l.must(err)
		for _, row := range rows {
			got = append(got, fmt.Sprintf("%d:%d@%d", row[0].Int(), row[1].Int(), row[2].Int()))
		}
	}
	if slices.Sort(got); strings.Join(got, " ") != want {
		l.t.Errorf("got %v, want %s", got, want)
	}
}

func TestRewritesKeepRowIDsAndCommitVersions(t *testing.T) {
	for _, more := range []string{"'a' = 'b'", "'delta.columnMapping.mode' = 'id'", "'delta.columnMapping.mode' = 'id', 'delta.enableIcebergCompatV3' = 'true'"} {
		l := newLake(t)
		l.run("CREATE TABLE t (x BIGINT, y BIGINT) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', " + trackRows + ", " + more + `);
			INSERT INTO t VALUES (5, 0), (1, 0), (3, 0); INSERT INTO t VALUES (4, 1), (2, 1)`)
		l.attachVector(3, l.loggedActions(1, "add")[0], 1)
		l.run("OPTIMIZE t")
		l.expectLineage("2:4@2 3:2@1 4:3@2 5:0@1")
		if tag := l.loggedActions(4, "commitInfo")[0].Get(`tags.delta\.rowTracking\.preserved`).Str; tag != "true" {
			t.Errorf("the commit is tagged %q", tag)
		}
		// The compacted file took the ids 5 to 8.
		l.run("INSERT INTO t VALUES (6, 2); OPTIMIZE t ZORDER BY (x, y)")
		l.expectLineage("2:4@2 3:2@1 4:3@2 5:0@1 6:9@5")
	}
}

func TestRowGroupsAreCopiedOnlyIfTheyStoreTheirIDs(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT) TBLPROPERTIES (" + trackRows + "); INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); OPTIMIZE t; INSERT INTO t VALUES (3)")
	snapshot := l.latestSnapshot()
	for i, want := range []bool{true, false} {
		file, err := datafile.OpenTableFile(t.Context(), &storage.Local{}, snapshot, snapshot.Files[i])
		l.must(err)
		if layout, ok := file.Layout(); (ok && file.CanCopy(0, layout)) != want {
			t.Errorf("file %d: want CanCopy to be %v", i, want)
		}
		file.Close()
	}
}

func TestRowIDsAreReassignedAfterALostRace(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT) TBLPROPERTIES (" + trackRows + ")")
	l.beforeCommit(func() { l.run("INSERT INTO t VALUES (1), (2)") }).run("INSERT INTO t VALUES (3)")
	l.run("INSERT INTO t VALUES (4)")
	l.expectLineage("1:0@1 2:1@1 3:2@2 4:3@3")
}

func TestTurningRowTrackingOnNumbersExistingRows(t *testing.T) {
	l := newLake(t)
	l.run(twoFilesWithVectors)
	l.attachVector(3, l.loggedActions(2, "add")[0], 0)
	l.run(startTracking + "; INSERT INTO t VALUES (6)")
	l.expectLineage("1:0@4 2:1@4 3:2@4 5:4@4 6:5@5")
	for _, add := range l.loggedActions(4, "add") {
		if add.Get("dataChange").Bool() {
			t.Errorf("%v claims to change rows", add)
		}
	}
}

func TestTurningRowTrackingOnYieldsToOtherWriters(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT)")
	l.beforeCommit(func() { l.run("INSERT INTO t VALUES (1)") }).fails(startTracking, "DELTA_CONCURRENT_WRITE")
	l.beforeCommit(func() { l.run("INSERT OVERWRITE t VALUES (2)") }).fails(startTracking, "DELTA_CONCURRENT_WRITE")
	l.run(startTracking)
	l.expectLineage("2:0@3")
}

func TestRowTrackingNeedsRowCounts(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT)")
	l.write("t/_delta_log/00000000000000000001.json", `{"add":{"path":"a.parquet","partitionValues":{},"size":9,"modificationTime":1,"dataChange":true}}`)
	l.fails(startTracking, "DELTA_ROW_ID_ASSIGNMENT_WITHOUT_STATS")
}

func TestASupportedFeatureGivesIDsUnlessSuspended(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (x BIGINT) TBLPROPERTIES ('delta.feature.rowTracking' = 'supported'); INSERT INTO t VALUES (1);
		ALTER TABLE t SET TBLPROPERTIES ('delta.rowTrackingSuspended' = 'true'); INSERT INTO t VALUES (2);
		ALTER TABLE t SET TBLPROPERTIES ('delta.rowTrackingSuspended' = 'false', ` + trackRows + ")")
	l.expectLineage("1:0@1 2:1@4")
}

func TestAnUnreadableHighWaterMarkStopsNewFiles(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT) TBLPROPERTIES (" + trackRows + ")")
	l.write("t/_delta_log/00000000000000000001.json", `{"domainMetadata":{"domain":"delta.rowTracking","configuration":"{}","removed":false}}`)
	l.fails("INSERT INTO t VALUES (1)", table.InvalidRowTracking)
}
