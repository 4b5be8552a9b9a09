package rewrite

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func TestSmallFilesBecomeOneRowGroupInTheirOrder(t *testing.T) {
	f, rows := newFixture(t, points), randomPoints(20_000)
	files := f.rewrite(plan.RewriteGroup{Files: f.add(rows, 1024)}).Files
	if len(files) != 1 || len(f.rowGroups(files[0])) != 1 || slices.CompareFunc(f.read(files...), rows, compareRows) != 0 {
		t.Errorf("got %d files, the first of %d row groups; want the same rows in 1 of 1", len(files), len(f.rowGroups(files[0])))
	}
}

func TestCompactionLeavesNoSliver(t *testing.T) {
	f, rows := newFixture(t, points), randomPoints(20_000)
	inputs := f.add(rows, 500)
	whole := f.rewrite(plan.RewriteGroup{Files: inputs}).Files[0].Size
	for _, targets := range []float64{0.6, 1.01, 1.3, 2.02, 3.5, 7.1} {
		f.TargetSize = int64(float64(whole) / targets)
		f.options.MinSize = f.TargetSize / 2
		files := f.rewrite(plan.RewriteGroup{Files: inputs}).Files
		f.wantRows(files, rows)
		for _, file := range files {
			if share := float64(file.Size) / float64(f.TargetSize); share < 0.5 || share > 1.3 {
				t.Errorf("rows of %.2f targets: one of %d files is %.2f of the target", targets, len(files), share)
			}
		}
	}
}

func serialRows(count int) []row {
	rows := make([]row, count)
	for i := range rows {
		rows[i] = row{table.IntValue(int64(i))}
	}
	return rows
}

func TestOnlyLargeWholeRowGroupsAreCopied(t *testing.T) {
	f, rows := newFixture(t, points[:1]), serialRows(2*minCopiedRows+10)
	inputs := f.add(rows, minCopiedRows)
	check := func(copied int64, want []row) {
		t.Helper()
		outcome := f.rewrite(plan.RewriteGroup{Files: inputs})
		f.wantRows(outcome.Files, want)
		if outcome.CopiedRowGroups != copied || len(outcome.Files) != 1 {
			t.Errorf("copied %d row groups into %d files, want %d into 1", outcome.CopiedRowGroups, len(outcome.Files), copied)
		}
	}
	check(2, rows)
	inputs[0].DeletedRows, inputs[0].Source = 1, deletions{roaring64.BitmapOf(0)}
	check(1, rows[1:])
	f.options.CopyRowGroups = false
	check(0, rows[1:])
}

func TestDeletedRowsStayDeleted(t *testing.T) {
	f, rows := newFixture(t, points[:1]), serialRows(5)
	inputs := f.add(rows, 3)
	inputs[0].DeletedRows, inputs[0].Source = 1, deletions{roaring64.BitmapOf(0)}
	inputs[1].Rows = table.Unknown
	f.wantRows(f.rewrite(plan.RewriteGroup{Files: inputs}).Files, rows[1:])
	f.wantRows(f.rewrite(zOrder(inputs, table.Path{"id"})).Files, rows[1:])

	inputs[0].DeletedRows, inputs[0].Source = 3, deletions{roaring64.BitmapOf(0, 1, 2)}
	if files := f.rewrite(zOrder(inputs[:1], table.Path{"id"})).Files; len(files) > 0 {
		t.Errorf("a file without live rows became %v", files)
	}
}

func TestFilesOfOlderSchemasAreFilledWithNulls(t *testing.T) {
	one, two := table.IntValue(1), table.IntValue(2)
	a, b := table.Column("a", long), table.Column("b", long)
	f := newFixture(t, table.Schema{a, table.Column("s", table.StructOf(a))})
	inputs := f.add([]row{{one, table.NestedValue(one)}}, 1)
	f.Snapshot.Schema = table.Schema{b, table.Column("s", table.StructOf(a, b))}
	inputs = append(inputs, f.add([]row{{two, table.NestedValue(two, two)}}, 1)...)
	f.Snapshot.Schema = append(table.Schema{a}, f.Snapshot.Schema...)
	f.wantRows(f.rewrite(plan.RewriteGroup{Files: inputs}).Files, []row{
		{one, table.Null, table.NestedValue(one, table.Null)}, {table.Null, two, table.NestedValue(two, two)},
	})
}

func TestFileThatContradictsTheLogIsRefused(t *testing.T) {
	for _, recorded := range []int64{0, 9, 11} {
		f := newFixture(t, points)
		inputs := f.add(randomPoints(20), 10)
		inputs[1].Rows = recorded
		_, err := Groups(t.Context(), f.Config, f.options, []plan.RewriteGroup{{Files: inputs}})
		if err == nil || len(f.stored()) != 2 {
			t.Errorf("10 rows recorded as %d: got %v, and %v in storage", recorded, err, f.stored())
		}
	}
}

func TestEveryFailureAndInterruptLeavesOnlyTheInputs(t *testing.T) {
	f, rows := newFixture(t, points), randomPoints(1200)
	inputs := f.add(rows, 200)
	f.TargetSize = inputs[0].Size * 3 / 2
	groups, before := []plan.RewriteGroup{{Files: inputs[:3]}, zOrder(inputs[3:], table.Path{"x"})}, f.stored()
	for _, want := range []error{errInjected, context.Canceled} {
		for failAt := int64(1); ; failAt++ {
			ctx, cancel := context.WithCancel(t.Context())
			store := &faultyStore{Store: f.Store, failAt: failAt, fail: func() error { return errInjected }}
			if errors.Is(want, context.Canceled) {
				store.fail = func() error { cancel(); return nil }
			}
			config := f.Config
			config.Store = store
			outcome, err := Groups(ctx, config, f.options, groups)
			cancel()
			if store.calls.Load() < failAt {
				f.must(err)
				f.wantRows(Sum(outcome...).Files, rows)
				f.Discard(ctx, Sum(outcome...).Files)
				break
			}
			if !errors.Is(err, want) || !slices.Equal(f.stored(), before) {
				t.Fatalf("%v at call %d: got %v, and %d files in storage", want, failAt, err, len(f.stored()))
			}
		}
	}
}

func TestProgressAddsUpToTheInput(t *testing.T) {
	f := newFixture(t, points)
	inputs := f.add(randomPoints(4000), 1000)
	var done atomic.Int64
	f.options.Advance = func(bytes int64) { done.Add(bytes) }
	_, err := Groups(t.Context(), f.Config, f.options, []plan.RewriteGroup{{Files: inputs[:2]}, zOrder(inputs[2:], table.Path{"x"})})
	if err != nil || done.Load() != table.TotalSize(inputs) {
		t.Errorf("reported %d of %d bytes, %v", done.Load(), table.TotalSize(inputs), err)
	}
}

func TestVOrderSortsOnlyWhereThatPays(t *testing.T) {
	random, vOrder := rand.New(rand.NewPCG(3, 4)), table.Ordering{VOrder: true}
	repetitive, timed := make([]row, 20_000), randomPoints(20_000)
	for i := range repetitive {
		kind := random.Int64N(50)
		repetitive[i] = row{table.IntValue(random.Int64N(9)), table.IntValue(kind), table.StringValue("kind " + strconv.FormatInt(kind, 10))}
		timed[i][1], timed[i][2] = table.IntValue(int64(i)*1000), table.StringValue(strconv.Itoa(random.IntN(16)))
	}
	f := newFixture(t, points)
	f.Codec = "zstd"
	inputs := f.add(repetitive, 5000)
	plain, sorted := f.rewrite(plan.RewriteGroup{Files: inputs}).Files, f.rewrite(plan.RewriteGroup{Files: inputs, Ordering: vOrder}).Files
	f.wantRows(sorted, repetitive)
	if sorted[0].Size > plain[0].Size/3 || !sorted[0].Ordering.VOrder {
		t.Errorf("VORDER made %d bytes, and plain compaction %d", sorted[0].Size, plain[0].Size)
	}
	kept := f.rewrite(plan.RewriteGroup{Files: f.add(timed, 5000), Ordering: vOrder}).Files
	if slices.CompareFunc(f.read(kept...), timed, compareRows) != 0 {
		t.Error("rows that are smallest in the order of arrival were sorted")
	}
}
