package datafile

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

func created(t *testing.T, layout *Layout) *Writer {
	t.Helper()
	writer, err := Create(t.Context(), &storage.Local{}, filepath.ToSlash(t.TempDir())+"/out.parquet", layout)
	check(t, err)
	t.Cleanup(writer.Abort)
	return writer
}

func encoded(t tester, layout *Layout, schema table.Schema, rows ...[]table.Value) *Encoded {
	t.Helper()
	encoder, err := NewEncoder(layout, Compression{Codec: "zstd"})
	check(t, err)
	check(t, encoder.Append(table.NewBatch(schema, rows...)))
	return encoder.Finish()
}

func closed(t *testing.T, writer *Writer) (table.NewFile, []byte) {
	t.Helper()
	file, err := writer.Close(t.Context())
	check(t, err)
	data, err := os.ReadFile(file.Location)
	check(t, err)
	return file, data
}

func sameStats(t tester, got, want table.ColumnStats) {
	t.Helper()
	if !got.Min.Equal(want.Min) || !got.Max.Equal(want.Max) || got.Nulls != want.Nulls || got.Rows != want.Rows || got.NaNCovered != want.NaNCovered {
		t.Fatalf("the statistics are %v, want %v", got, want)
	}
}

func TestStatisticsOfEncodedRowsAreExact(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		schema := single(table.StructOf(table.Column("f", drawType(t, 0))))
		rows := drawRows(t, schema)
		layout, err := NewLayout(schema)
		check(t, err)
		encoder, err := NewEncoder(layout, Compression{})
		check(t, err)
		file, cut := newJoiner(io.Discard, layout), rapid.IntRange(0, len(rows)).Draw(t, "cut")
		for _, part := range [][][]table.Value{rows[:cut], rows[cut:]} {
			check(t, encoder.Append(table.NewBatch(schema, part...)))
			check(t, file.append(encoder.Finish()))
		}
		var values []table.Value
		for _, cells := range rows {
			if !cells[0].IsNull() && !cells[0].Items()[0].IsNull() {
				values = append(values, cells[0].Items()[0])
			}
		}
		want := table.ColumnStats{Rows: int64(len(rows)), Nulls: int64(len(rows) - len(values)), NaNCovered: true}
		if len(values) > 0 {
			want.Min, want.Max = slices.MinFunc(values, table.Compare), slices.MaxFunc(values, table.Compare)
		}
		sameStats(t, file.stats[0], want)
	})
}

// Parquet and Iceberg order fixed bytes as unsigned, though a decimal in such bytes has a sign.
func TestFixedBytesAreBoundedWithoutASign(t *testing.T) {
	t.Parallel()
	fixed, id := table.Column("fixed", table.Of(table.Binary)), table.Column("id", table.Of(table.String))
	fixed.Form, id.Form = table.Form{Kind: table.FixedForm, Length: 2}, table.Form{Kind: table.UUIDForm}
	low := row(table.StringValue("\x10a"), table.StringValue("10000000-0000-0000-0000-000000000000"))
	high := row(table.StringValue("\x90a"), table.StringValue("90000000-0000-0000-0000-000000000000"))
	schema := table.Schema{fixed, id}
	layout, err := NewLayout(schema)
	check(t, err)
	writer := created(t, layout)
	check(t, writer.Append(encoded(t, layout, schema, low, high)))
	file, data := closed(t, writer)
	for c, leaf := range file.Columns {
		sameStats(t, leaf.ColumnStats, table.ColumnStats{Min: low[c], Max: high[c], Rows: 2, NaNCovered: true})
	}
	chunks := opened(t, data).footer.RowGroups[0].Columns
	if footer := chunks[0].Chunk.Statistics; footer.Min.V != low[0].Str() || footer.Max.V != high[0].Str() {
		t.Errorf("the footer bounds the bytes by %q and %q", footer.Min.V, footer.Max.V)
	}
	// Java's Iceberg would compare these as signed numbers, and other readers as bytes.
	if footer := chunks[1].Chunk.Statistics; footer.Min.Valid || footer.Max.Valid {
		t.Errorf("the footer bounds the UUIDs by %q and %q", footer.Min.V, footer.Max.V)
	}
}

func TestNullInANotNullFieldIsRefused(t *testing.T) {
	required := table.Field{Name: "n", Type: intType}
	list := table.Type{Kind: table.Array, Fields: table.Schema{{Name: "element", Type: intType}}}
	schema := table.Schema{required, table.Column("s", table.StructOf(required)), table.Column("l", list)}
	check(t, WriteAll(io.Discard, table.RowsOf(schema, row(num(1), null, null)), Compression{}))
	for path, cells := range map[string][]table.Value{
		"n": row(null, null, null), "s.n": row(num(1), nest(null), null), "l.element": row(num(1), null, nest(null)),
	} {
		wantFailure(t, WriteAll(io.Discard, table.RowsOf(schema, cells), Compression{}), classNotNull, "column "+path)
	}
}

func TestWhatCannotBeStoredIsRefused(t *testing.T) {
	void := table.Of(table.Void)
	for _, columnType := range []table.Type{void, table.ArrayOf(void), table.MapOf(intType, void), table.StructOf(single(void)...)} {
		_, err := NewLayout(single(columnType))
		wantFailure(t, err, classUnstorable, "void")
	}
	wantFailure(t, WriteAll(io.Discard, table.RowsOf(single(table.DecimalOf(2, 0)), row(dec(100))), Compression{}), classOutOfRange)
	wantFailure(t, WriteAll(io.Discard, table.RowsOf(single(intType)), Compression{Codec: "lzo"}), classCodec, "zstd")
}

func TestVoidIsLeftOutAndAFileMayBeEmpty(t *testing.T) {
	schema := table.Schema{table.Column("v", table.Of(table.Void)), table.Column("n", intType)}
	stored, err := opened(t, fileOf(t, table.RowsOf(schema, row(null, num(1))), Compression{})).Schema()
	if check(t, err); !slices.Equal(stored.Names(), []string{"n"}) {
		t.Errorf("the file has %v", stored.Names())
	}
	empty := fileOf(t, table.RowsOf(schema), Compression{})
	sameRows(t, opened(t, empty).Read(t.Context(), schema), nil)
	sameRows(t, readWithPqarrow(t, empty), nil)
}

func TestCopiedAndEncodedRowGroupsShareAFile(t *testing.T) {
	double := table.FloatValue
	// The source stores the decimal as bytes and lets n be NULL, unlike our own layout.
	schema := table.Schema{
		{Name: "n", Type: longType}, table.Column("d", table.DecimalOf(5, 2)),
		table.Column("f", table.Of(table.Double)), table.Column("l", table.ArrayOf(stringType)),
	}
	rows := [][]table.Value{
		row(num(5), dec(-150), double(1), nest(str("a"), null)), row(num(6), null, double(math.NaN()), nest()),
		row(num(7), dec(3), double(2), null), row(num(1), dec(900), double(3), nest(str("b"))),
	}
	data := writeWithPqarrow(t, table.NewBatch(schema, rows[:3]...), pq.WithMaxRowGroupLength(2), pq.WithPageIndexEnabled(true))
	entry := logEntry{stats: map[string]table.ColumnStats{"d": {Min: dec(-150), Max: dec(3), Nulls: 1, Rows: 3}}}
	source := openedFile(t, &table.Snapshot{Schema: schema}, saved(t, data, entry))
	layout, ok := source.Layout()
	if !ok {
		t.Fatal("the source's layout was not adopted")
	}
	writer := created(t, layout)
	check(t, writer.Copy(t.Context(), source, 0))
	check(t, writer.Append(encoded(t, layout, schema, rows[3])))
	check(t, writer.Copy(t.Context(), source, 1))
	file, joined := closed(t, writer)

	want := [][]table.Value{rows[0], rows[1], rows[3], rows[2]}
	sameRows(t, readWithPqarrow(t, joined), want)
	sameRows(t, opened(t, joined).Read(t.Context(), schema), want)
	sameStats(t, file.Columns[0].ColumnStats, table.ColumnStats{Min: num(1), Max: num(7), Rows: 4, NaNCovered: true})
	sameStats(t, file.Columns[1].ColumnStats, table.ColumnStats{Min: dec(-150), Max: dec(900), Nulls: 1, Rows: 4, NaNCovered: true})
	sameStats(t, file.Columns[2].ColumnStats, table.ColumnStats{Min: double(1), Max: double(3), Rows: 4})
	sameStats(t, file.Columns[3].ColumnStats, table.ColumnStats{Nulls: table.Unknown, Rows: 4, NaNCovered: true})
}

func TestALayoutWithInt96TakesEncodedRows(t *testing.T) {
	schema := single(table.Of(table.Timestamp))
	data := refooted(t, fileOf(t, table.RowsOf(schema), Compression{}), func(f *parquet.Footer) {
		f.Schema[1] = parquet.Element{Name: "c", Type: thrift.New(parquet.Int96), Repetition: thrift.New(parquet.Optional)}
	})
	layout, ok := openedFile(t, &table.Snapshot{Schema: schema}, saved(t, data, logEntry{})).Layout()
	if !ok {
		t.Fatal("the source's layout was not adopted")
	}
	rows := [][]table.Value{row(num(253_402_300_799_999_999)), row(null), row(num(-62_135_596_799_999_999))}
	writer := created(t, layout)
	check(t, writer.Append(encoded(t, layout, schema, rows...)))
	file, written := closed(t, writer)
	sameRows(t, opened(t, written).Read(t.Context(), schema), rows)
	sameStats(t, file.Columns[0].ColumnStats, table.ColumnStats{Min: rows[2][0], Max: rows[0][0], Nulls: 1, Rows: 3, NaNCovered: true})
}

func TestOnlyRowGroupsThatNeedNoChangeAreCopied(t *testing.T) {
	a, b := table.Column("a", intType), table.Column("b", table.Of(table.Date))
	data := fileOf(t, table.RowsOf(table.Schema{a, b}, row(num(1), num(2))), Compression{})
	canCopy := func(snapshot table.Snapshot, file *table.File) bool {
		layout, err := NewLayout(snapshot.StoredSchema())
		check(t, err)
		return openedFile(t, &snapshot, file).CanCopy(0, layout)
	}
	same, plain := table.Snapshot{Schema: table.Schema{a, b}}, saved(t, data, logEntry{})
	partitioned := table.Snapshot{Schema: same.Schema, PartitionColumns: table.Schema{b}, Layout: table.Layout{StorePartitionColumns: true}}
	if !canCopy(same, plain) || !canCopy(partitioned, saved(t, data, logEntry{}, num(2))) {
		t.Fatal("an unchanged row group cannot be copied")
	}
	for name, schema := range map[string]table.Schema{
		"reordered": {b, a}, "dropped": {a}, "added": {a, b, table.Column("c", intType)},
		"widened": {table.Column("a", longType), b}, "replaced": {{Name: "a", StoredName: "col-9", Type: intType, Nullable: true}, b},
	} {
		if canCopy(table.Snapshot{Schema: schema}, plain) {
			t.Errorf("copied although a column was %s", name)
		}
	}
	legacy := refooted(t, data, func(f *parquet.Footer) { f.KeyValues[0].Value = "2.4.8" })
	if canCopy(same, saved(t, legacy, logEntry{})) || canCopy(same, saved(t, data, logEntry{deleted: roaring64.BitmapOf(0)})) ||
		canCopy(partitioned, saved(t, data, logEntry{}, num(3))) {
		t.Error("copied despite the legacy calendar, a deleted row or another partition value")
	}
}

func TestCopyingADamagedChunkLeavesNoFile(t *testing.T) {
	schema := single(table.ArrayOf(intType))
	for _, damage := range []func(*parquet.Chunk){func(c *parquet.Chunk) { c.Size-- }, func(c *parquet.Chunk) { c.Entries++ }} {
		data := refooted(t, oneCell(t, schema[0].Type, nest(num(1))), func(f *parquet.Footer) { damage(&f.RowGroups[0].Columns[0].Chunk) })
		source := openedFile(t, &table.Snapshot{Schema: schema}, saved(t, data, logEntry{}))
		layout, _ := source.Layout()
		writer := created(t, layout)
		wantFailure(t, writer.Copy(t.Context(), source, 0), classUnreadable, "source.parquet", "add up")
		_, err := writer.Close(t.Context())
		wantFailure(t, err, classUnreadable)
		if _, err := os.Stat(writer.location); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the output was left behind: %v", err)
		}
	}
}
