package executor

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// overtakenStore lets a rival commit just before the session's first attempt.
type overtakenStore struct {
	storage.Store
	rival func()
}

func (s overtakenStore) PutIfAbsent(ctx context.Context, location string, data []byte) error {
	s.rival()
	return s.Store.PutIfAbsent(ctx, location, data)
}

func TestInsertConflictsOnlyWithChangesToWhatItRead(t *testing.T) {
	const dynamic = "SET spark.sql.sources.partitionOverwriteMode = dynamic; "
	for statement, conflicts := range map[string]bool{
		"INSERT INTO t VALUES (9, 'a')":                                       false,
		"INSERT INTO t SELECT n, 'a' FROM t WHERE part = 'b'":                 false,
		"INSERT INTO t SELECT n, 'b' FROM t WHERE part = 'a'":                 true,
		"INSERT INTO t SELECT count(*), 'b' FROM t":                           true,
		"INSERT OVERWRITE t VALUES (9, 'b')":                                  true,
		"INSERT OVERWRITE t PARTITION (part = 'a') VALUES (9)":                true,
		"INSERT OVERWRITE t PARTITION (part = 'b') VALUES (9)":                false,
		"INSERT OVERWRITE t PARTITION (part = 'b') SELECT max(n) FROM t":      true,
		dynamic + "INSERT OVERWRITE t VALUES (9, 'a')":                        true,
		dynamic + "INSERT OVERWRITE t VALUES (9, 'b')":                        false,
		dynamic + "INSERT OVERWRITE t SELECT n, 'b' FROM t WHERE part <= 'a'": true,
	} {
		l := newLake(t)
		l.run("CREATE TABLE t (n INT, part STRING) PARTITIONED BY (part); INSERT INTO t VALUES (1, 'a'), (2, 'b')")
		rival := sync.OnceFunc(func() { l.run("INSERT INTO t VALUES (3, 'a')") })
		_, err := l.reopen(Config{}, func(store storage.Store) storage.Store { return overtakenStore{store, rival} }).try(t.Context(), statement)
		switch {
		case !conflicts && err != nil, conflicts && (err == nil || fault.From(err).Kind != fault.Conflict):
			t.Errorf("%s: got %v, want a conflict: %t", statement, err, conflicts)
		case conflicts && len(l.dataFiles("t")) != 3:
			t.Errorf("%s: left %q", statement, l.dataFiles("t"))
		}
		l.expect("SELECT count(*) FROM t WHERE n = 3", "1")
	}
}

func TestFailedInsertLeavesNoFile(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (n BIGINT NOT NULL); INSERT INTO t VALUES (1)")
	before := l.files("t")
	failure := l.fails("INSERT OVERWRITE t SELECT nullif(id, 299999) FROM range(300000)", "DELTA_NOT_NULL_CONSTRAINT_VIOLATED")
	if failure.State != "nothing was committed" {
		t.Errorf("got the state %q", failure.State)
	}
	if after := l.files("t"); !slices.Equal(before, after) {
		t.Errorf("got %q, want %q", after, before)
	}
}

func TestInsertShowsInTheHistoryAsSparksDoes(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t PARTITIONED BY (part) AS SELECT id, 'a' AS part FROM range(3)")
	l.run("INSERT INTO t VALUES (3, 'b'); INSERT OVERWRITE t PARTITION (part = 'a') VALUES (4), (5)")
	history := l.run("DESCRIBE HISTORY t").lines()
	for i, wants := range [][]string{
		{"WRITE", "mode -> Overwrite", "predicate -> (part <=> 'a')", "numOutputRows -> 2", "numRemovedFiles -> 1"},
		{"WRITE", "mode -> Append", "numFiles -> 1", "numOutputRows -> 1"},
		{"CREATE TABLE AS SELECT", `partitionBy -> ["part"]`, "numOutputRows -> 3"},
	} {
		for _, want := range wants {
			if !strings.Contains(history[i], want) {
				t.Errorf("%s lacks %s", history[i], want)
			}
		}
	}
}

func TestOverwriteReplacesACharPartitionThatSparkStoredShort(t *testing.T) {
	for _, overwrite := range []string{
		"INSERT OVERWRITE t PARTITION (p = 'x') VALUES (3)",
		"SET spark.sql.sources.partitionOverwriteMode = dynamic; INSERT OVERWRITE t VALUES (3, 'x')",
	} {
		l := newLake(t)
		l.run("CREATE TABLE t (n INT, p CHAR(3)) PARTITIONED BY (p); INSERT INTO t VALUES (1, 'x'), (2, 'y')")
		const commit = "t/_delta_log/00000000000000000001.json"
		padded, err := os.ReadFile(l.path(commit))
		l.must(err)
		short := strings.Replace(string(padded), `"p":"x  "`, `"p":"x"`, 1)
		if short == string(padded) {
			t.Fatalf("no padded partition value in %s", padded)
		}
		l.write(commit, short)
		l.expect("SELECT n, length(p) FROM t WHERE p = 'x'", "1 | 3")
		l.expect(overwrite+"; SELECT n FROM t ORDER BY n", "2", "3")
	}
}
