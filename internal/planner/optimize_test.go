package planner

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// optimizable is a table that aims at files of 100 bytes.
type optimizable struct{ table.SnapshotSource }

func (optimizable) TargetFileSize() (int64, error) { return 100, nil }
func (optimizable) HasStats(path table.Path) bool  { return path[0] != "unindexed" }

// boundsOnX is statistics with bounds for the column x alone.
type boundsOnX struct {
	table.FileSource
	low, high table.Value
}

func (b boundsOnX) Stats() table.Stats { return b }

func (b boundsOnX) Column(path table.Path) table.ColumnStats {
	stats := table.NoStats
	if path[0] == "x" {
		stats.Min, stats.Max = b.low, b.high
	}
	return stats
}

// candidate describes a file. It lies in partition 0 unless told otherwise.
type candidate struct {
	name          string
	size, deleted int64
	partition     float64
	x             []int64
	// run makes it a file that is clustered by x.
	run    string
	vOrder bool
	// provider makes the run a cube, and by names a column in place of x.
	provider, by string
}

func optimizeTarget(candidates []candidate) plan.Target {
	long, partition := table.Of(table.Long), table.Column("p", table.Of(table.Double))
	snapshot := &table.Snapshot{Source: optimizable{}, PartitionColumns: table.Schema{partition}, Schema: table.Schema{
		table.Column("x", long), partition, table.Column("amount", long), table.Column("unindexed", long),
		table.Column("s", table.StructOf(table.Column("Inner", long))),
	}}
	for _, c := range candidates {
		file := &table.File{
			Location: c.name, Size: c.size, Rows: 100, DeletedRows: c.deleted, Partition: []table.Value{table.FloatValue(c.partition)},
			Source: boundsOnX{}, Ordering: table.Ordering{Run: c.run, VOrder: c.vOrder, Provider: c.provider},
		}
		if c.run != "" {
			file.Ordering.ZOrderBy = []table.Path{{cmp.Or(c.by, "x")}}
		}
		if c.x != nil {
			file.Source = boundsOnX{low: table.IntValue(c.x[0]), high: table.IntValue(c.x[1])}
		}
		snapshot.Files = append(snapshot.Files, file)
	}
	return plan.Target{Name: "t", Snapshot: snapshot}
}

func planClauses(t *testing.T, target plan.Target, clauses string, values *settings.Values) (*plan.Optimize, error) {
	t.Helper()
	script, err := grammar.Parse([]byte("OPTIMIZE t "+clauses), grammar.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return planOptimize(target, script[0].(*ast.Optimize), bind.Env{}, values)
}

func spellGroups(work *plan.Optimize) string {
	var groups []string
	for _, group := range work.Groups {
		var names []string
		for _, file := range group.Files {
			names = append(names, file.Location)
		}
		groups = append(groups, fmt.Sprint(group.Action(), " ", names))
	}
	return strings.Join(groups, "; ")
}

func TestOptimizeChoosesFiles(t *testing.T) {
	for _, test := range []struct {
		name, clauses string
		files         []candidate
		want          string
	}{
		{"no files", "", nil, ""},
		{"small files merge, in their order", "", []candidate{{name: "b", size: 49}, {name: "big", size: 50}, {name: "a", size: 1}}, "compact [b a]"},
		{"a lone small file stays", "", []candidate{{name: "a", size: 1}, {name: "big", size: 60}}, ""},
		{"partitions stay apart", "", []candidate{{name: "a", partition: 2}, {name: "b"}, {name: "c", partition: 2}, {name: "d"}, {name: "e", partition: 1}},
			"compact [b d]; compact [a c]"},
		{"negative zero is its own partition", "", []candidate{{name: "a"}, {name: "b", partition: math.Copysign(0, -1)}}, ""},
		{"many deleted rows condemn a lone large file", "", []candidate{{name: "a", size: 90, deleted: 6}, {name: "b", size: 90, deleted: 5}},
			"drop deleted rows [a]"},
		{"compaction keeps a Z-order", "", []candidate{{name: "z1", run: "r"}, {name: "z2", run: "r", deleted: 50}, {name: "a"}, {name: "b"}},
			"compact [a b]; drop deleted rows [z2]"},
		{"compaction keeps a VORDER", "", []candidate{{name: "v", size: 40, vOrder: true}, {name: "a", size: 1}}, "compact, vorder [v a]"},
		{"VORDER takes files of any size, once", "VORDER", []candidate{{name: "a", size: 90}, {name: "v", size: 90, vOrder: true}}, "vorder [a]"},
		{"VORDER keeps a Z-order", "VORDER", []candidate{{name: "z1", run: "r"}, {name: "z2", run: "r"}}, "vorder [z1]; vorder [z2]"},
		{"ZORDER takes a lone large file", "ZORDER BY X", []candidate{{name: "a", size: 500}}, "zorder by (x) [a]"},
		{"ZORDER without new files does nothing", "ZORDER BY (x)", []candidate{{name: "z1", run: "r"}, {name: "z2", run: "s"}}, ""},
		{"ZORDER by other columns starts over", "ZORDER BY (x, s.inner)", []candidate{{name: "z", size: 90, run: "r"}}, "zorder by (x, s.Inner) [z]"},
		{"ZORDER leaves partitions without new files", "ZORDER BY (x)", []candidate{{name: "z1", run: "r"}, {name: "z2", run: "s", partition: 1}, {name: "a"}},
			"zorder by (x) [z1 a]"},
		{"a small append leaves a large run", "ZORDER BY (x)", []candidate{{name: "z1", size: 90, run: "r"}, {name: "z2", size: 90, run: "r"}, {name: "a", size: 60}},
			"zorder by (x) [a]"},
		{"overlapping runs of like size merge", "ZORDER BY (x)", []candidate{
			{name: "z1", size: 200, run: "r", x: []int64{0, 9}}, {name: "z2", size: 60, run: "s", x: []int64{0, 9}}, {name: "a", size: 40, x: []int64{9, 12}},
		}, "zorder by (x) [z1 z2 a]"},
		{"runs that do not overlap stay", "ZORDER BY (x)", []candidate{{name: "z", size: 90, run: "r", x: []int64{0, 9}}, {name: "a", size: 90, x: []int64{10, 19}}},
			"zorder by (x) [a]"},
		{"WHERE on a partition is exact", "WHERE p % 2 = 1", []candidate{{name: "a"}, {name: "b"}, {name: "c", partition: 1}, {name: "d", partition: 1}},
			"compact [c d]"},
		{"WHERE on data takes whole files that may match", "WHERE x > 5 AND p = 0", []candidate{
			{name: "a", x: []int64{0, 5}}, {name: "b", x: []int64{0, 6}}, {name: "unknown"}, {name: "c", partition: 1}, {name: "d", partition: 1},
		}, "compact [b unknown]"},
		{"WHERE NULL takes nothing", "WHERE p = NULL", []candidate{{name: "a"}, {name: "b"}}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			work, err := planClauses(t, optimizeTarget(test.files), test.clauses, &settings.Values{})
			if err != nil {
				t.Fatal(err)
			}
			if got := spellGroups(work); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestOptimizeChoosesCubes(t *testing.T) {
	const gib = 1 << 30
	cube := func(name string, size int64) candidate {
		return candidate{name: name, size: size, run: name, provider: table.Liquid}
	}
	others := []candidate{{name: "old", run: "r", provider: table.Liquid, by: "amount", deleted: 50}, {name: "alien", provider: "acme"}, {name: "a"}}
	for _, test := range []struct {
		name, clauses string
		files         []candidate
		want          string
	}{
		{"a lone new file is clustered", "", []candidate{{name: "a", size: 500}}, "cluster by (x) [a]"},
		{"a Z-order is no cube", "", []candidate{{name: "z", size: 500, run: "r"}}, "cluster by (x) [z]"},
		{"cubes alone stay", "", []candidate{cube("c", 1), cube("d", 1)}, ""},
		{"a small cube joins new files", "", []candidate{cube("c", 10), cube("d", 900), {name: "a", size: 5}}, "cluster by (x) [c a]"},
		{"a stable cube stays", "FULL", []candidate{cube("c", 100*gib), {name: "a", size: 50 * gib}}, "cluster by (x) [a]"},
		{"no cube outgrows the limit", "", []candidate{{name: "a", size: 90 * gib}, {name: "b", size: 90 * gib}}, "cluster by (x) [a]; cluster by (x) [b]"},
		{"other columns and providers are left alone", "", others, "cluster by (x) [a]"},
		{"FULL takes them", "FULL", others, "cluster by (x) [old alien a]"},
		{"FULL merges cubes", "FULL", []candidate{cube("c", 900), cube("d", 900)}, "cluster by (x) [c d]"},
		{"FULL leaves a lone cube", "FULL", []candidate{cube("c", 900)}, ""},
	} {
		target := optimizeTarget(test.files)
		target.Snapshot.ClusteringColumns = []table.Path{{"x"}}
		work, err := planClauses(t, target, test.clauses, &settings.Values{})
		if err != nil {
			t.Fatal(err)
		}
		if got := spellGroups(work); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestOneLargeCompactionIsCutIntoEvenBatches(t *testing.T) {
	values := &settings.Values{}
	if _, err := values.Set(settings.BatchSize.Key, "500"); err != nil {
		t.Fatal(err)
	}
	work, err := planClauses(t, optimizeTarget(slices.Repeat([]candidate{{size: 40}}, 27)), "", values)
	if err != nil {
		t.Fatal(err)
	}
	var counts []int
	for _, batch := range work.Batches() {
		counts = append(counts, len(batch), len(batch[0].Files))
	}
	if !slices.Equal(counts, []int{1, 9, 1, 9, 1, 9}) {
		t.Errorf("got groups and files %v, want three batches of one group of 9", counts)
	}
}

func TestOptimizeSizesFollowTheSession(t *testing.T) {
	values := &settings.Values{}
	for _, test := range []struct {
		key, value string
		want       []int64
	}{
		{settings.MaxFileSize.Key, "1000", []int64{1000, 500}},
		{settings.MinFileSize.Key, "10", []int64{1000, 10}},
		// Files of the target size must not count as small, or each run would redo the last.
		{settings.MinFileSize.Key, "5000", []int64{1000, 1000}},
	} {
		if _, err := values.Set(test.key, test.value); err != nil {
			t.Fatal(err)
		}
		work, err := planClauses(t, optimizeTarget(nil), "", values)
		if err != nil || !slices.Equal([]int64{work.TargetSize, work.MinSize}, test.want) {
			t.Errorf("with %s = %s: got %+v, %v; want %v", test.key, test.value, work, err, test.want)
		}
	}
}

func TestOptimizeRefuses(t *testing.T) {
	plain, clustered := optimizeTarget(nil), optimizeTarget(nil)
	clustered.Snapshot.ClusteringColumns = []table.Path{{"x"}}
	for _, test := range []struct {
		target         plan.Target
		clauses, class string
	}{
		{plain, "ZORDER BY (amuont)", "DELTA_ZORDERING_COLUMN_DOES_NOT_EXIST"},
		{plain, "ZORDER BY (x.y)", "DELTA_ZORDERING_COLUMN_DOES_NOT_EXIST"},
		{plain, "ZORDER BY (P)", "DELTA_ZORDERING_ON_PARTITION_COLUMN"},
		{plain, "ZORDER BY (unindexed)", "DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS"},
		{plain, "ZORDER BY (s)", "DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS"},
		{plain, "ZORDER BY (x, X)", "COLUMN_ALREADY_EXISTS"},
		{plain, "WHERE rand() < 0.5", "DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED"},
		{clustered, "ZORDER BY (x)", "DELTA_CLUSTERING_WITH_ZORDER_BY"},
		{clustered, "WHERE x = 1", "DELTA_CLUSTERING_WITH_PARTITION_PREDICATE"},
		{plain, "FULL", "DELTA_OPTIMIZE_FULL_NOT_SUPPORTED"},
	} {
		if _, err := planClauses(t, test.target, test.clauses, &settings.Values{}); fault.ClassOf(err) != test.class {
			t.Errorf("%s: got %v, want %s", test.clauses, err, test.class)
		}
	}
}
