package executor

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
)

// withPast makes an enabled table whose first row only a past version holds.
func withPast(t *testing.T, format string) *lake {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT) USING " + format + "; ALTER TABLE t ENABLE PREDICTIVE OPTIMIZATION; INSERT INTO t VALUES (1); INSERT OVERWRITE t VALUES (2)")
	return l
}

func (l *lake) expectAfterMaintain(dataFiles int) {
	l.t.Helper()
	if got := l.run("MAINTAIN"); len(l.dataFiles("t")) != dataFiles {
		l.t.Fatalf("want %d data files, got %q after %q", dataFiles, l.dataFiles("t"), got.lines())
	}
}

func TestMaintainHonoursARetainThatDeletedNothing(t *testing.T) {
	for _, format := range []string{"delta", "iceberg"} {
		l := withPast(t, format)
		l.run("VACUUM t RETAIN 20 DAYS; VACUUM t RETAIN 90 DAYS DRY RUN")
		l.clock.advance(19 * day)
		l.expectAfterMaintain(2)
		l.clock.advance(2 * day)
		l.expectAfterMaintain(1)

		l.run("INSERT OVERWRITE t VALUES (3); VACUUM t RETAIN 7 DAYS")
		l.clock.advance(8 * day)
		l.expectAfterMaintain(1)
	}
}

func TestMaintainRemembersAnotherEnginesRetainOnceTheLogIsCleaned(t *testing.T) {
	l := withPast(t, "delta")
	const commit = "t/_delta_log/00000000000000000004.json"
	l.write(commit, fmt.Sprintf(`{"commitInfo":{"timestamp":%d,"operation":"VACUUM START","operationParameters":{"specifiedRetentionMillis":%d}}}`+"\n",
		l.clock.now().UnixMilli(), (90*day).Milliseconds()))
	l.write("t/_delta_log/00000000000000000005.json", `{"commitInfo":{"operation":"VACUUM END","operationParameters":{"status":"COMPLETED"}}}`+"\n")
	before := l.files("t")
	if l.run("MAINTAIN DRY RUN"); !slices.Equal(before, l.files("t")) {
		t.Errorf("a dry run wrote: %q", l.files("t"))
	}
	l.expectAfterMaintain(2)
	l.run("ALTER TABLE t SET TBLPROPERTIES (a = 1); CHECKPOINT t")
	l.clock.advance(40 * day)
	l.run("ALTER TABLE t SET TBLPROPERTIES (a = 2); CHECKPOINT t")
	if l.exists(commit) {
		t.Fatal("the log was not cleaned")
	}
	l.expectAfterMaintain(2)
	l.clock.advance(51 * day)
	l.expectAfterMaintain(1)
}

func TestMaintainHonoursARetainGivenWhileItRewrites(t *testing.T) {
	l := withPast(t, "delta")
	l.run("INSERT INTO t VALUES (3)")
	l.clock.advance(10 * day)
	var overtake sync.Once
	l.reopen(Config{Progress: func(progress Progress) {
		if progress.Bytes {
			overtake.Do(func() { _, _ = l.try(t.Context(), "VACUUM t RETAIN 20 DAYS") }) // the outcomes tell how it went
		}
	}}, nil).expectOutcomes("MAINTAIN", "t compact done")
	l.expect("SELECT id FROM t VERSION AS OF 2", "1")
}

func TestMaintainDeletesNothingWhileTheRecordOfARetainIsDamaged(t *testing.T) {
	l := withPast(t, "iceberg")
	l.run("VACUUM t RETAIN 20 DAYS")
	l.must(os.Truncate(l.path("t/_lakesql/retain/00000000000000000001.json"), 9))
	l.clock.advance(10 * day)
	if l.fails("MAINTAIN", "MAINTAIN_FAILED"); len(l.dataFiles("t")) != 2 {
		t.Errorf("the files are %q", l.dataFiles("t"))
	}
	l.run("VACUUM t RETAIN 15 DAYS")
	l.expectAfterMaintain(2)
}
