package upkeep

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const day = 24 * time.Hour

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func filesOf(age time.Duration, sizes ...int64) []*table.File {
	files := make([]*table.File, len(sizes))
	for i, size := range sizes {
		files[i] = &table.File{Size: size, Rows: 100, Modified: now.Add(-age), Partition: []table.Value{table.IntValue(1)}}
	}
	return files
}

func sizesOf(files []*table.File) (sizes []int64) {
	for _, file := range files {
		sizes = append(sizes, file.Size)
	}
	return sizes
}

func deleting(rows int64, files []*table.File) []*table.File {
	for _, file := range files {
		file.DeletedRows = rows
	}
	return files
}

func orderedAs(run string, files []*table.File) []*table.File {
	for _, file := range files {
		file.Ordering = table.Ordering{ZOrderBy: []table.Path{{"k"}}, Run: run}
	}
	return files
}

func TestChoose(t *testing.T) {
	type sizes struct {
		Fresh, Runs, Purge []int64
		Waiting            bool
	}
	tens := func(count int) []int64 { return slices.Repeat([]int64{10}, count) }
	streaming := Habits{LastWrite: now, Gap: time.Minute}
	for name, test := range map[string]struct {
		habits  Habits
		ordered bool
		files   []*table.File
		want    sizes
	}{
		"a file that dwarfs the rest stays":  {files: filesOf(day, 900, 10, 10), want: sizes{Fresh: tens(2)}},
		"many small files take a larger one": {files: filesOf(day, 1, 60, 60, 900), want: sizes{Fresh: []int64{1, 60, 60, 900}}},
		"tiers stay apart":                   {files: filesOf(day, 900, 90, 9, 5000)},
		"a stream waits for a third file":    {habits: streaming, files: filesOf(day, 10, 10)},
		"few deleted rows stay":              {files: deleting(9, filesOf(day, 5000))},
		"a small file rides with a purge":    {files: append(deleting(10, filesOf(day, 5000)), filesOf(day, 900)...), want: sizes{Purge: []int64{5000, 900}}},
		"a fresh file holds the partition":   {files: append(filesOf(9*day, 10, 10), filesOf(time.Minute, 10)...), want: sizes{Fresh: tens(3), Waiting: true}},
		"a busy day is not a backlog":        {files: append(filesOf(day, tens(20)...), filesOf(0, 10)...), want: sizes{Fresh: tens(21), Waiting: true}},
		"a partition that never rests":       {files: append(filesOf(3*day, tens(20)...), filesOf(0, 10)...), want: sizes{Fresh: tens(20)}},
		"compaction keeps an order":          {files: append(orderedAs("a", filesOf(day, 10)), filesOf(day, 10)...)},
		"runs are tiered too": {
			ordered: true, want: sizes{Fresh: tens(2), Runs: []int64{50, 5000}},
			files: slices.Concat(orderedAs("a", filesOf(day, 5000)), orderedAs("b", filesOf(day, 900)), orderedAs("c", filesOf(day, 50)), filesOf(day, 10, 10)),
		},
		"another engine's order is not redone": {
			ordered: true, habits: Habits{OrderedElsewhere: now.Add(-2 * day)},
			files: append(filesOf(3*day, 5000), filesOf(day, 2000)...), want: sizes{Fresh: []int64{2000}},
		},
	} {
		policy := Policy{Now: now, Habits: test.habits, Quiet: time.Hour, MinSize: 1000}
		if test.ordered {
			policy.Arranged = func(file *table.File) bool { return file.Ordering.Clustered() }
		}
		choice := policy.Choose(test.files)
		if diff := cmp.Diff(test.want, sizes{sizesOf(choice.Fresh), sizesOf(choice.Runs), sizesOf(choice.Purge), choice.Waiting}); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// However often it runs, tiering must keep both the files and the rewriting low.
func TestAYearOfHourlyMerges(t *testing.T) {
	const hours, filesPerHour, size = 365 * 24, 4, 1000
	policy := Policy{Now: now, Habits: Habits{LastWrite: now}, MinSize: 1 << 40}
	var files []*table.File
	var rewritten int64
	for range hours {
		files = append(files, filesOf(0, slices.Repeat([]int64{size}, filesPerHour)...)...)
		merged := policy.Choose(files).Fresh
		rewritten += table.TotalSize(merged)
		files = append(slices.DeleteFunc(files, func(file *table.File) bool { return slices.Contains(merged, file) }), filesOf(0, table.TotalSize(merged))...)
		if again := policy.Choose(files).Fresh; len(files) > 5 || again != nil {
			t.Fatalf("it left %d, and would go on to merge %d", sizesOf(files), sizesOf(again))
		}
	}
	if times := rewritten / (hours * filesPerHour * size); times > 25 {
		t.Errorf("each byte was rewritten %d times", times)
	}
}

func TestHabitsOf(t *testing.T) {
	commit := func(age time.Duration, operation, engine, key, value string) table.Commit {
		return table.Commit{Time: now.Add(-age), Operation: operation, Engine: engine, Parameters: map[string]string{key: value}}
	}
	habits := HabitsOf([]table.Commit{
		commit(0, "OPTIMIZE", "lakesql", "zOrderBy", "[]"),
		commit(time.Minute, "VACUUM END", "", "status", "COMPLETED"),
		commit(time.Minute, "VACUUM START", "", "defaultRetentionMillis", "1"),
		commit(time.Hour, "WRITE", "", "", ""),
		commit(2*time.Hour, "STREAMING UPDATE", "", "", ""),
		commit(2*time.Hour, "OPTIMIZE", "lakesql", "zOrderBy", `["k"]`),
		commit(3*time.Hour, "MERGE", "", "", ""),
		commit(day, "VACUUM START", "", "specifiedRetentionMillis", "864000000"),
		commit(2*day, "OPTIMIZE", "Apache-Spark/4.1.0", "zOrderBy", `["K"]`),
		commit(3*day, "VACUUM START", "", "specifiedRetentionMillis", "1728000000"),
		commit(4*day, "OPTIMIZE", "Apache-Spark/4.1.0", "zOrderBy", `["id"]`),
		commit(9*day, "WRITE", "", "", ""),
	})
	if habits.Quiet() != 2*time.Hour || !habits.Streaming(now) || habits.Streaming(now.Add(time.Hour)) ||
		!slices.Equal(habits.ZOrderBy, []string{"k"}) || !habits.OrderedElsewhere.Equal(now.Add(-2*day)) {
		t.Errorf("got %+v", habits)
	}
	if habits.WorthVacuuming(now, 4, 100) || !habits.WorthVacuuming(now, 5, 100) || !habits.WorthVacuuming(now.Add(12*time.Hour), 1, 100) {
		t.Errorf("a VACUUM at %s is misjudged", habits.LastVacuum)
	}
	if got, err := habits.LastRetain(); got == nil || got.Period != 10*day || err != nil {
		t.Errorf("got the RETAIN %v, %v", got, err)
	}
	garbled := HabitsOf([]table.Commit{commit(0, "VACUUM START", "", "specifiedRetentionMillis", "long")})
	if _, err := garbled.LastRetain(); fault.ClassOf(err) != "UNREADABLE_RETENTION" {
		t.Errorf("a garbled RETAIN gave %v", err)
	}
}

func TestAllotRanksWorkAcrossTables(t *testing.T) {
	got := Allot([][]Worth{
		{{Benefit: 10, Cost: 100}},
		{{Benefit: 1, Cost: 20}, {Benefit: 500, Cost: 50}},
		{{Benefit: 900, Cost: 30}},
	}, 110)
	if diff := cmp.Diff([]Share{{Table: 2, Bytes: 30}, {Table: 1, Bytes: 70}, {Table: 0}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
