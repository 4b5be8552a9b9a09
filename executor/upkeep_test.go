package executor

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

const analyzeSQL = "ANALYZE TABLE t COMPUTE DELTA STATISTICS"

func (l *lake) commitText(version string) string {
	text, err := os.ReadFile(l.path("t/_delta_log/0000000000000000000" + version + ".json"))
	l.must(err)
	return string(text)
}

// lakeWithoutStats has one file, of version 1, that lacks statistics.
func lakeWithoutStats(t *testing.T) *lake {
	l := newLake(t)
	l.run(`CREATE TABLE t (id BIGINT, s STRING) USING delta TBLPROPERTIES ('delta.enableRowTracking' = 'true');
		INSERT INTO t VALUES (7, 'b'), (3, NULL); INSERT INTO t VALUES (9, 'z')`)
	l.write("t/_delta_log/00000000000000000001.json", regexp.MustCompile(`,"stats":"(\\.|[^"])*"`).ReplaceAllString(l.commitText("1"), ""))
	return l
}

func TestAnalyzeFillsInStatisticsOnce(t *testing.T) {
	l := lakeWithoutStats(t)
	if previewed := l.run(analyzeSQL + " DRY RUN").rows; len(previewed) != 1 {
		t.Errorf("previewed %v, want one file", previewed)
	}
	for _, want := range []string{"1", "0"} {
		if row := l.run(analyzeSQL).rows[0]; row[0] != "3" || row[1] != want {
			t.Errorf("got %v, want version 3 and %s analyzed", row, want)
		}
	}
	committed := strings.ReplaceAll(l.commitText("3"), `\`, "")
	for _, want := range []string{
		`{"numRecords":2,"minValues":{"id":3,"s":"b"},"maxValues":{"id":7,"s":"b"},"nullCount":{"id":0,"s":1}}`,
		`"dataChange":false`, `"baseRowId":0,"defaultRowCommitVersion":1`, `"isBlindAppend":false`,
	} {
		if !strings.Contains(committed, want) {
			t.Errorf("the commit lacks %s:\n%s", want, committed)
		}
	}
	l.expect("SELECT id FROM t WHERE id < 8 ORDER BY id", "3", "7")
}

func TestAnalyzeCountsDeletedRowsAndKeepsThemDeleted(t *testing.T) {
	l := newLake(t)
	l.run(twoFilesWithVectors)
	l.write("t/_delta_log/00000000000000000001.json",
		regexp.MustCompile(`"stats":"(\\.|[^"])*"`).ReplaceAllLiteralString(l.commitText("1"), `"stats":"{\"numRecords\":3}"`))
	before, _ := l.attachVector(3, l.loggedActions(1, "add")[0], 0)
	l.expectCell(analyzeSQL, "analyzed_files", 1)
	after := l.loggedActions(4, "add")[0]
	if got := gjson.Get(after.Get("stats").Str, "[numRecords,minValues.x,maxValues.x,tightBounds]").Raw; got != "[3,1,3,false]" {
		t.Errorf("the count, bounds and tightness are %s", got)
	}
	if after.Get("deletionVector").Raw != before.Get("deletionVector").Raw {
		t.Errorf("%v lost the vector of %v", after, before)
	}
	l.expect("SELECT min(x), count(*) FROM t", "2 | 4")
}

func TestAnalyzeNeverBringsARemovedFileBack(t *testing.T) {
	l := lakeWithoutStats(t)
	slow := l.reopen(Config{}, func(inner storage.Store) storage.Store {
		store := storagetest.Wrap(inner)
		store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Before: func() { l.run("INSERT OVERWRITE t VALUES (1, 'a')") }})
		return store
	})
	slow.fails(analyzeSQL, "DELTA_CONCURRENT_DELETE_DELETE")
	l.expect("SELECT id FROM t", "1")
}

func TestEachFormOfCheckpointReplacesTheExpiredLog(t *testing.T) {
	for properties, lacking := range map[string]string{
		`'k' = 'v'`: "0",
		`'delta.checkpoint.writeStatsAsJson' = 'false'`:                                                  "0",
		`'delta.checkpointPolicy' = 'v2', 'delta.checkpoint.writeStatsAsStruct' = 'true'`:                "0",
		`'delta.checkpoint.writeStatsAsJson' = 'false', 'delta.checkpoint.writeStatsAsStruct' = 'false'`: "2",
	} {
		l := newLake(t)
		l.run(`CREATE TABLE t (id BIGINT, d DECIMAL(5,2), p DATE) USING delta PARTITIONED BY (p) TBLPROPERTIES (` + properties + `);
			INSERT INTO t VALUES (1, 1.25, '2030-01-01'), (2, NULL, NULL)`)
		l.clock.advance(32 * day)
		before := l.files("t")
		l.reopen(Config{DryRun: true}, nil).run("CHECKPOINT t")
		if previewed := l.run("CHECKPOINT t DRY RUN").column("kind"); !slices.Equal(previewed, []string{"commit"}) || !slices.Equal(before, l.files("t")) {
			t.Errorf("%s: previewed %v and left %v", properties, previewed, l.files("t"))
		}
		if row := l.run("CHECKPOINT t").rows[0]; row[1] != "true" || row[2] != "1" || l.exists("t/_delta_log/00000000000000000000.json") {
			t.Errorf("%s: got %v", properties, row)
		}
		l.clock.advance(3 * day)
		l.expect("CHECKPOINT t", "1 | false | 0 | 0 | 1")
		if l.exists("t/_delta_log/_sidecars") != strings.Contains(properties, "v2") {
			t.Errorf("%s: wrote %v", properties, l.files("t"))
		}
		l.expect("SELECT id, p FROM t WHERE d = 1.25", "1 | 2030-01-01")
		if got := l.run(analyzeSQL).rows[0][1]; got != lacking {
			t.Errorf("%s: %s files lacked statistics, want %s", properties, got, lacking)
		}
	}
}
