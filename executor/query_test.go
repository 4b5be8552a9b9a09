package executor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// openCounter counts the data files that are opened, and closed again.
type openCounter struct {
	storage.Store
	opened, closed atomic.Int64
}

type countedReader struct {
	storage.Reader
	closed *atomic.Int64
}

func (c *openCounter) wrap(store storage.Store) storage.Store {
	c.Store = store
	return c
}

func (c *openCounter) Open(ctx context.Context, location string) (storage.Reader, error) {
	reader, err := c.Store.Open(ctx, location)
	if err != nil || strings.Contains(location, "/_delta_log/") {
		return reader, err
	}
	c.opened.Add(1)
	return countedReader{reader, &c.closed}, nil
}

func (r countedReader) Close() error {
	r.closed.Add(1)
	return r.Reader.Close()
}

// newFortyFiles makes table t with the ids 0 to 399, ten to a file.
func newFortyFiles(t *testing.T) *lake {
	l := newLake(t)
	l.run("CREATE TABLE t PARTITIONED BY (part) AS SELECT id, id DIV 10 AS part FROM range(400)")
	return l
}

func TestQueryOpensOnlyTheFilesThatItNeedsAndClosesThem(t *testing.T) {
	l := newFortyFiles(t)
	for query, most := range map[string]int64{
		"SELECT count(*) FROM t WHERE part > 5":       0,
		"SELECT * FROM t LIMIT 0":                     0,
		"SELECT * FROM t WHERE id = 123":              1,
		"SELECT * FROM t WHERE part IN (1, 2)":        2,
		"SELECT * FROM t LIMIT 15":                    2,
		"SELECT * FROM t WHERE id % 2 = 0 LIMIT 1":    8,
		"SELECT DISTINCT id % 2 FROM t LIMIT 2":       8,
		"SELECT max(id) FROM t WHERE id % 2 = id % 3": 40,
	} {
		var counter openCounter
		l.reopen(Config{Threads: 2}, counter.wrap).run(query)
		if opened, closed := counter.opened.Load(), counter.closed.Load(); opened > most || closed != opened {
			t.Errorf("%s: opened %d files and closed %d, want at most %d", query, opened, closed, most)
		}
	}
}

func TestRowOrderDoesNotDependOnThreads(t *testing.T) {
	l := newFortyFiles(t)
	for _, query := range []string{"SELECT * FROM t", "SELECT id % 7, sum(id / 3) FROM t GROUP BY 1", "SELECT id FROM t ORDER BY id % 3 LIMIT 50"} {
		l.reopen(Config{Threads: 8}, nil).expect(query, l.reopen(Config{Threads: 1}, nil).run(query).lines()...)
	}
}

func TestQueryFailsBeforeItsFirstRowIfAFileIsMissing(t *testing.T) {
	l := newFortyFiles(t)
	l.must(os.Remove(l.path(l.dataFiles("t/part=39")[0])))
	statements, err := grammar.Parse([]byte("SELECT * FROM t"), grammar.Options{})
	l.must(err)
	result, err := l.session.execute(t.Context(), statements[0])
	l.must(err)
	for _, err := range result.Batches {
		if fault.ClassOf(err) != "FAILED_READ_FILE.FILE_NOT_EXIST" {
			t.Fatalf("got %v", err)
		}
	}
	if failure := l.fails("SELECT sum(id) FROM t", "FAILED_READ_FILE.FILE_NOT_EXIST"); !strings.Contains(failure.Message, "part=39") {
		t.Errorf("%v does not name the file", failure)
	}
	l.expect("SELECT sum(id) FROM t WHERE part = 0", "45")
}

func TestRowGroupsAreSkippedInAFileWithoutStatisticsInTheLog(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT)")
	schema := table.Schema{table.Column("id", table.Of(table.Long))}
	layout, err := datafile.NewLayout(schema)
	l.must(err)
	encoder, err := datafile.NewEncoder(layout, datafile.Compression{})
	l.must(err)
	writer, err := datafile.Create(t.Context(), l.session.store, l.path("t/groups.parquet"), layout)
	l.must(err)
	for group := range int64(3) {
		l.must(encoder.Append(table.NewBatch(schema, []table.Value{table.IntValue(group * 10)}, []table.Value{table.IntValue(group*10 + 5)})))
		l.must(writer.Append(encoder.Finish()))
	}
	_, err = writer.Close(t.Context())
	l.must(err)
	l.commitByHand("t", l.addAction("groups.parquet", "t/groups.parquet"))

	l.expect("SELECT count(*) FROM t", "6")
	l.expect("SELECT id FROM t LIMIT 3", "0", "5", "10")
	l.expect("SELECT id FROM t WHERE id BETWEEN 12 AND 19", "15")
	explained := l.run("EXPLAIN SELECT id FROM t WHERE id BETWEEN 12 AND 19").lines()
	if !slices.ContainsFunc(explained, func(line string) bool { return strings.Contains(line, "1 of 3 read, 2 skipped") }) {
		t.Errorf("got %q", explained)
	}
}

func TestChainedAliasesAreEachComputedOnce(t *testing.T) {
	items := []string{"id AS a0"}
	for i := range 60 {
		items = append(items, fmt.Sprintf("a%d + a%d AS a%d", i, i, i+1))
	}
	newLake(t).expect("SELECT a60 FROM (SELECT "+strings.Join(items, ", ")+" FROM range(1, 2))", fmt.Sprint(int64(1)<<60))
}

func TestCharColumnsMatchUnpaddedText(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (n INT, c CHAR(5), p CHAR(3)) PARTITIONED BY (p); INSERT INTO t VALUES (1, 'ab', 'x'), (2, 'cd', 'y')")
	l.expect("SELECT n FROM t WHERE c = 'ab'", "1")
	l.expect("SELECT n FROM t AS other WHERE p IN ('y')", "2")
	l.expect("SELECT n FROM (SELECT n, c AS x FROM t) WHERE x = 'ab'", "1")
	l.expect("SELECT max(n) FROM t GROUP BY c HAVING c = 'cd'", "2")
	l.expect("SELECT DISTINCT c FROM t ORDER BY c DESC", "cd   ", "ab   ")
	l.expect("SELECT * FROM t GROUP BY ALL ORDER BY t.c LIMIT 1", "1 | ab    | x  ")
}

func TestCallsWithKeywordsAnswerAsInSpark(t *testing.T) {
	l := newLake(t)
	l.expect("SELECT trim(BOTH FROM ' a '), trim(TRAILING 'x' FROM 'xax'), substring('hello' FROM 2 FOR 2)", "a | xa | el")
	l.expect("SELECT position('l' IN 'hello'), overlay('hello' PLACING 'x' FROM 2)", "3 | hxllo")
}
