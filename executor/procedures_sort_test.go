package executor

import (
	"slices"
	"strings"
	"testing"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/settings"
)

func TestSortFollowsDirectionsNullsFieldsAndTransforms(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (id INT, s STRING, r STRUCT<x: DOUBLE>, day DATE) USING iceberg;
		INSERT INTO t VALUES (1, 'b', struct(double('NaN')), DATE '2021-05-01'), (2, NULL, NULL, DATE '2020-01-01');
		INSERT INTO t VALUES (3, 'a', struct(-1.5D), NULL), (4, 'b', struct(2D), DATE '2021-01-01')`)
	for order, want := range map[string]string{
		"s, id":                     "2 3 1 4",
		"S desc, id DESC":           "4 1 3 2",
		"s ASC NULLS LAST, id":      "3 1 4 2",
		"s DESC NULLS FIRST, `id`":  "2 1 4 3",
		"r.x":                       "2 3 4 1",
		"years(day) DESC, id":       "1 4 2 3",
		"truncate(id, 2) DESC, day": "4 3 2 1",
	} {
		l.run(callOnT(rewriteData, "sort_order => '"+order+"'", allFiles))
		if got := strings.Join(l.run("SELECT id FROM t").lines(), " "); got != want {
			t.Errorf("%s gave %s, want %s", order, got, want)
		}
	}
}

func TestSortByTheTablesOrderMovesRowsToTheCurrentSpec(t *testing.T) {
	l, rival := evolvedIceberg(t)
	l.run(callOnT(rewriteData, "'sort'"))
	if slices.ContainsFunc(l.notices, func(notice string) bool { return strings.Contains(notice, "do not follow") }) {
		t.Errorf("the notices are %q", l.notices)
	}
	l.expect("SELECT id FROM t WHERE v = 'v0' AND id < 60 AND id % 2 = 0", "54", "24", "30", "36", "0", "6", "12", "18")
	for _, entry := range rival.live(iceberg.ManifestContentData) {
		if file := entry.DataFile(); file.SpecID() != 1 || (file.SortOrderID() != nil && *file.SortOrderID() == 1) != (file.Count() > 10) {
			t.Errorf("%s has the spec %d and the sort order %v", file.FilePath(), file.SpecID(), file.SortOrderID())
		}
	}
	l.expectCounts(callOnT(rewriteData, callOptions("output-spec-id=0")), "9 3 0 0")
	l.expect("SELECT p, count(*) FROM t WHERE p IN ('a', 'c') GROUP BY p ORDER BY p", "a | 40", "c | 20")
}

func TestASortThatSpillsGivesFilesOfSeparateRanges(t *testing.T) {
	l, _ := icebergWith(t, formatThree)
	l.run("INSERT INTO t SELECT id * 7919 % 60000, md5(string(id)) FROM range(60000)")
	const identities = "SELECT sum(id * _metadata.row_id), count(DISTINCT _metadata.row_id) FROM t"
	before := l.run(identities).lines()
	sort := callOnT(rewriteData, "sort_order => 'id DESC'", callOptions("target-file-size-bytes=300000"))
	l.write("no-directory", "")
	if _, err := l.reopen(Config{MemoryLimit: 4 << 20}, nil).try(t.Context(), "SET "+settings.SpillDirectory.Key+" = '"+l.path("no-directory")+"'; "+sort); err == nil {
		t.Fatal("the sort did not need to spill")
	}
	added := l.reopen(Config{MemoryLimit: 4 << 20}, nil).run(sort).number(t, "added_data_files_count")
	l.expect(identities, before...)
	ranges := l.run("SELECT max(id) - min(id) + 1 = count(*) FROM t GROUP BY _metadata.file_path").lines()
	if added < 3 || len(ranges) != added || slices.Contains(ranges, "false") {
		t.Errorf("of %d files, these hold an unbroken range: %q", added, ranges)
	}
	l.expectCounts(sort, "0 0 0 0")
}

func TestJobOrderAndPartialProgressShapeTheCommits(t *testing.T) {
	l, rival := partitionedIceberg(t, "", "abbbcc")
	plan := strings.Join(l.run("EXPLAIN "+callOnT(rewriteData, callOptions("rewrite-all=true", "rewrite-job-order=FILES-DESC", "max-files-to-rewrite=5"))).lines(), "\n")
	if b, c := strings.Index(plan, "p=b"), strings.Index(plan, "p=c"); b < 0 || c < b || strings.Contains(plan, "p=a") {
		t.Errorf("the plan is\n%s", plan)
	}
	before := rival.version()
	l.expectCounts(callOnT(rewriteData, callOptions("rewrite-all=true", "partial-progress.enabled=true", "partial-progress.max-commits=2",
		"max-concurrent-file-group-rewrites=1")), "6 3 0 0")
	if commits := rival.version() - before; commits != 2 {
		t.Errorf("made %d commits", commits)
	}
}
