package datafile

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	pq "github.com/apache/arrow-go/v18/parquet"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// logEntry is what a table's log says of a file.
type logEntry struct {
	deleted *roaring64.Bitmap
	stats   map[string]table.ColumnStats
}

func (e logEntry) Stats() table.Stats { return e }

func (e logEntry) Deleted(context.Context) (*roaring64.Bitmap, error) { return e.deleted, nil }

func (e logEntry) Column(path table.Path) table.ColumnStats {
	if stats, ok := e.stats[path.String()]; ok {
		return stats
	}
	return table.NoStats
}

func saved(t *testing.T, data []byte, entry logEntry, partition ...table.Value) *table.File {
	t.Helper()
	location := filepath.Join(t.TempDir(), "source.parquet")
	check(t, os.WriteFile(location, data, 0o600))
	return &table.File{Location: filepath.ToSlash(location), Source: entry, Partition: partition}
}

func openedFile(t *testing.T, snapshot *table.Snapshot, file *table.File) *TableFile {
	t.Helper()
	opened, err := OpenTableFile(t.Context(), &storage.Local{}, snapshot, file)
	check(t, err)
	t.Cleanup(opened.Close)
	return opened
}

func TestScanAppliesPartitionValuesDeletionsAndFilters(t *testing.T) {
	schema := table.Schema{table.Column("day", stringType), table.Column("n", longType)}
	var rows [][]table.Value
	for n := range int64(9) {
		rows = append(rows, row(str("stale"), num(10*n)))
	}
	data := writeWithPqarrow(t, table.NewBatch(schema, rows...), pq.WithMaxRowGroupLength(3))
	snapshot := &table.Snapshot{Schema: schema, PartitionColumns: schema[:1]}
	file := saved(t, data, logEntry{deleted: roaring64.BitmapOf(3, 5, 6)}, str("mon"))
	var live [][]table.Value
	for _, n := range []int64{0, 1, 2, 4, 7, 8} {
		live = append(live, row(str("mon"), num(10*n), num(n)))
	}
	sameRows(t, Scan(t.Context(), &storage.Local{}, snapshot, file, Selection{Columns: schema, Positions: true}), live)

	opened := openedFile(t, snapshot, file)
	if stats := opened.Stats(0); stats.Column(table.Path{"n"}).Max.Int() != 20 || stats.Column(table.Path{"day"}).Min.Str() != "mon" {
		t.Errorf("the first row group has %v and %v", stats.Column(table.Path{"n"}), stats.Column(table.Path{"day"}))
	}
	sameRows(t, opened.ReadRowGroup(t.Context(), 2, Selection{}), [][]table.Value{{}, {}})
	if group := opened.RowGroups()[1]; group.FirstRow != 3 || group.DeletedRows != 2 {
		t.Errorf("the second row group is %+v", group)
	}
	beyond := saved(t, data, logEntry{deleted: roaring64.BitmapOf(9)}, null)
	wantFailure(t, failureOf(Scan(t.Context(), &storage.Local{}, snapshot, beyond, Selection{})), classUnreadable, "position 9")
}

func TestFieldIDsOverrideNames(t *testing.T) {
	stored := table.Schema{{Name: "a", Type: intType, ID: 1}, {Name: "b", Type: intType, ID: 2}}
	renamed := table.Schema{{Name: "a", Type: intType, ID: 2}, {Name: "b", Type: intType, ID: 3}}
	scan := func(data []byte) table.Batches {
		snapshot := &table.Snapshot{Schema: renamed, Layout: table.Layout{MatchByID: true}}
		return Scan(t.Context(), &storage.Local{}, snapshot, saved(t, data, logEntry{}), Selection{Columns: renamed})
	}
	sameRows(t, scan(fileOf(t, table.RowsOf(stored, row(num(1), num(2))), Compression{})), [][]table.Value{row(num(2), null)})
	wantFailure(t, failureOf(scan(oneCell(t, intType, null))), classMismatch, "no field ids")
}

func TestLargeFilesAreReadInWindows(t *testing.T) {
	schema := table.Schema{table.Column("a", table.Of(table.Boolean)), table.Column("b", table.Of(table.Byte)), table.Column("c", stringType)}
	rows := newSource(1, 0.1, "any").rows(schema, 120_000)
	data := fileOf(t, table.RowsOf(schema, rows...), Compression{Codec: "none"})
	if len(data) < 2*smallFile {
		t.Fatalf("the file has only %d bytes", len(data))
	}
	opened := openedFile(t, &table.Snapshot{Schema: schema}, saved(t, data, logEntry{}))
	sameRows(t, opened.Read(t.Context(), Selection{Columns: schema}), rows)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := failureOf(opened.Read(ctx, Selection{Columns: schema})); err == nil {
		t.Error("a cancelled read went on")
	}
}
