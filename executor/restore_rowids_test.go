package executor

import "testing"

func TestRestoreBringsBackRowIDsThatChangedWhileTrackingWasOff(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT); INSERT INTO t VALUES (1), (2); " + startTracking + "; INSERT OVERWRITE t VALUES (3)")
	l.run("RESTORE t TO VERSION AS OF 1")
	l.expectNotice("turns row tracking off")
	l.run("RESTORE t TO VERSION AS OF 2")
	l.expectLineage("1:0@2 2:1@2")
	if tag := l.loggedActions(5, "commitInfo")[0].Get(`tags.delta\.rowTracking\.preserved`).Str; tag != "false" {
		t.Errorf("a commit that changes ids is tagged %q", tag)
	}
	if add := l.loggedActions(5, "add")[0]; add.Get("dataChange").Bool() {
		t.Errorf("%v claims to change rows", add)
	}
	l.run("INSERT INTO t VALUES (4)")
	l.expectLineage("1:0@2 2:1@2 4:5@6")
}

func TestRestoreRaisesAHighWaterMarkThatHasFallen(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT) TBLPROPERTIES (" + trackRows + "); INSERT INTO t VALUES (1), (2)")
	l.commitByHand("t", l.removeAction(l.loggedActions(1, "add")[0].Get("path").Str),
		`{"domainMetadata":{"domain":"delta.rowTracking","configuration":"{}","removed":true}}`)
	l.run("RESTORE t TO VERSION AS OF 1; INSERT INTO t VALUES (3)")
	l.expectLineage("1:0@1 2:1@1 3:2@4")
}

func TestARestoreThatCannotNumberItsRowsFailsInAPreviewToo(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT); INSERT INTO t VALUES (1)")
	file := l.dataFiles("t")[0]
	l.commitByHand("t", l.addAction(file[len("t/"):], file))
	l.run("INSERT OVERWRITE t VALUES (2); " + startTracking)
	for _, suffix := range []string{" DRY RUN", ""} {
		l.fails("RESTORE t TO VERSION AS OF 2"+suffix, "DELTA_ROW_ID_ASSIGNMENT_WITHOUT_STATS")
	}
}
