package executor

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// appendScattered adds files of rows whose x and y are spread over their whole range.
func (l *lake) appendScattered(files, rows int) {
	l.t.Helper()
	for file := range files {
		l.run(fmt.Sprintf("INSERT INTO t SELECT id * id * 7919 %% 1000003, id * id * 104729 %% 999983 FROM range(%d, %d)", file*rows, (file+1)*rows))
	}
}

func (a answer) number(t *testing.T, column string) int {
	t.Helper()
	n, err := strconv.Atoi(a.column(column)[0])
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestOptimizeRecordsDeltasParametersAndMetrics(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT, y BIGINT)")
	l.appendScattered(3, 10)
	result := l.run("OPTIMIZE t WHERE x >= 0 ZORDER BY (Y, x)")
	before, after := result.column("bytes_before")[0], result.column("bytes_after")[0]
	commit := l.run("DESCRIBE HISTORY t LIMIT 1").lines()[0]
	for _, want := range []string{
		"OPTIMIZE", `zOrderBy -> ["y","x"]`, `predicate -> ["(x >= 0)"]`, "auto -> false", "numRemovedFiles -> 3", "numAddedFiles -> 1",
		"numRemovedBytes -> " + before, "numAddedBytes -> " + after, "p50FileSize -> " + after,
	} {
		if !strings.Contains(commit, want) {
			t.Errorf("%s lacks %s", commit, want)
		}
	}
}

func TestRepeatedOptimizeAcrossCheckpointsKeepsEveryRowOnce(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT, y BIGINT) TBLPROPERTIES ('delta.checkpointInterval' = '1')")
	l.appendScattered(4, 1000)
	for _, clause := range []string{"", "ZORDER BY (x, y)", "VORDER"} {
		for run, want := range []int{1, 0} {
			if got := l.run("OPTIMIZE t "+clause).number(t, "added_files"); got != want {
				t.Errorf("run %d of OPTIMIZE %s added %d files, want %d", run+1, clause, got, want)
			}
			l.expect("SELECT count(x), count(DISTINCT x) FROM t", "4000 | 4000")
		}
	}
}

func TestSecondOptimizeCommitsNothingAtAnyTargetSize(t *testing.T) {
	for _, target := range []int{3_000, 9_000, 20_000} {
		for _, clause := range []string{"", "VORDER", "ZORDER BY (x)"} {
			l := newLake(t)
			l.run(fmt.Sprintf("CREATE TABLE t (x BIGINT, y BIGINT); SET spark.databricks.delta.optimize.maxFileSize = %d", target))
			l.appendScattered(24, 60)
			first, second := l.run("OPTIMIZE t "+clause), l.run("OPTIMIZE t "+clause)
			if first.number(t, "files_after") >= 24 || second.number(t, "version") != first.number(t, "version") {
				t.Errorf("OPTIMIZE %s aiming at %d gave %v, then %v", clause, target, first.lines(), second.lines())
			}
		}
	}
}

func TestZOrderAfterASmallAppendTakesOnlyTheNewFile(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (x BIGINT, y BIGINT); SET spark.databricks.delta.optimize.maxFileSize = 20000")
	l.appendScattered(2, 10_000)
	if files := l.run("OPTIMIZE t ZORDER BY (x, y)").number(t, "files_after"); files < 4 {
		t.Fatalf("got %d files", files)
	}
	l.appendScattered(1, 200)
	if removed := l.run("OPTIMIZE t ZORDER BY (x, y)").number(t, "removed_files"); removed != 1 {
		t.Errorf("rewrote %d files, want 1", removed)
	}
}

// rivalOnCreate lets a rival act just before the first data file is begun.
type rivalOnCreate struct {
	storage.Store
	act func()
}

func (s rivalOnCreate) Create(ctx context.Context, location string) (storage.Writer, error) {
	s.act()
	return s.Store.Create(ctx, location)
}

func TestOptimizeThatLosesARaceDiscardsItsFiles(t *testing.T) {
	rival := newLake(t)
	rival.run("CREATE TABLE t (x BIGINT, y BIGINT)")
	rival.appendScattered(2, 10)
	var filesOfRival []string
	var rivalErr error
	l := rival.reopen(Config{}, func(store storage.Store) storage.Store {
		return rivalOnCreate{store, sync.OnceFunc(func() {
			_, rivalErr = rival.try(t.Context(), "INSERT OVERWRITE t VALUES (1, 2)")
			filesOfRival = rival.dataFiles("t")
		})}
	})
	_, err := l.try(t.Context(), "OPTIMIZE t")
	l.must(rivalErr)
	if err == nil || fault.From(err).Kind != fault.Conflict || !slices.Equal(l.dataFiles("t"), filesOfRival) {
		t.Errorf("got %v, and the files %v; want a conflict, and %v", err, l.dataFiles("t"), filesOfRival)
	}
	l.expect("SELECT * FROM t", "1 | 2")
}
