package rewrite

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/table"
)

func TestSmallBatchesMakeOneLargeRowGroup(t *testing.T) {
	f, rows := newFixture(t, points), randomPoints(30_000)
	files, err := Write(t.Context(), f.Config, inBatchesOf(1024, points, rows))
	f.must(err)
	f.wantRows(files, rows)
	if len(files) != 1 || len(f.rowGroups(files[0])) != 1 {
		t.Errorf("got %d files, the first of %d row groups; want 1 of 1", len(files), len(f.rowGroups(files[0])))
	}
}

func TestWideTablesGetFewerWorkers(t *testing.T) {
	workers := func(schema table.Schema) int {
		return Config{Snapshot: &table.Snapshot{Schema: schema}, Memory: 512 << 20, Threads: 8}.workers()
	}
	wide := table.Schema{table.Column("s", table.StructOf(slices.Repeat(points[:1], 400)...))}
	if workers(points) != 8 || workers(wide) != 2 {
		t.Errorf("3 columns get %d workers and 400 get %d; want 8 and 2", workers(points), workers(wide))
	}
}

func TestNoRowsMakeNoFile(t *testing.T) {
	f := newFixture(t, points)
	files, err := Write(t.Context(), f.Config, batch.Of(table.NewBatch(points)))
	if err != nil || len(files) > 0 || len(f.stored()) > 0 {
		t.Errorf("got %v, %v, and %v in storage", files, err, f.stored())
	}
}

func TestWriteRollsOverAtTheTargetSize(t *testing.T) {
	f, rows := newFixture(t, points), randomPoints(30_000)
	f.TargetSize = 64 << 10
	files, err := Write(t.Context(), f.Config, inBatchesOf(8192, points, rows))
	f.must(err)
	f.wantRows(files, rows)
	for i, file := range files {
		if file.Size > f.TargetSize*3/2 || file.Size < f.TargetSize/2 && i < len(files)-1 {
			t.Errorf("file %d has %d bytes", i, file.Size)
		}
	}
}

func TestInterleavedPartitionsGetOneFileEachWhenSpilling(t *testing.T) {
	const partitions = 40
	f, rows := newFixture(t, points), randomPoints(8_000)
	f.Snapshot.PartitionColumns, f.Memory = points[1:2], 64<<10
	for i := range rows {
		rows[i][1] = table.Null
		if i%partitions > 0 {
			rows[i][1] = table.IntValue(int64(i % partitions))
		}
	}
	files, err := Write(t.Context(), f.Config, inBatchesOf(500, points, rows))
	f.must(err)
	f.wantRows(files, rows)
	if len(files) != partitions || !files[0].Partition[0].IsNull() {
		t.Errorf("got %d files, the first in partition %v; want %d, and NULL", len(files), files[0].Partition, partitions)
	}
}

func TestNegativeZeroKeepsItsOwnPartition(t *testing.T) {
	schema := table.Schema{table.Column("id", long), table.Column("p", table.Of(table.Double))}
	f := newFixture(t, schema)
	f.Snapshot.PartitionColumns = schema[1:]
	files := f.add([]row{{table.IntValue(1), table.FloatValue(0)}, {table.IntValue(2), table.FloatValue(math.Copysign(0, -1))}}, 2)
	if len(files) != 2 || !math.Signbit(files[1].Partition[0].Float()) {
		t.Errorf("got %d files", len(files))
	}
}

func TestFailingInputLeavesNoFile(t *testing.T) {
	f := newFixture(t, points)
	f.TargetSize = 16 << 10
	_, err := Write(t.Context(), f.Config, func(yield func(arrow.RecordBatch, error) bool) {
		if yield(table.NewBatch(points, randomPoints(20_000)...), nil) {
			yield(nil, errInjected)
		}
	})
	if !errors.Is(err, errInjected) || len(f.stored()) > 0 {
		t.Errorf("got %v, and %v in storage", err, f.stored())
	}
}

func TestStreamOfUnknownLengthEndsInNoSliver(t *testing.T) {
	f, rows := newFixture(t, points[:2]), randomPoints(7000)
	f.TargetSize = 32 << 10
	for i := range rows {
		rows[i] = rows[i][:2]
	}
	for count := 2000; count <= len(rows); count += 100 {
		files, err := Write(t.Context(), f.Config, inBatchesOf(100, f.Snapshot.Schema, rows[:count]))
		f.must(err)
		if last := files[len(files)-1]; last.Size < f.TargetSize/8 {
			t.Errorf("%d rows end in a file of %d bytes", count, last.Size)
		}
	}
}
