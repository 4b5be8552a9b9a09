package datafile

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

var (
	intType, longType, stringType = table.Of(table.Integer), table.Of(table.Long), table.Of(table.String)
	num, str, nest, null          = table.IntValue, table.StringValue, table.NestedValue, table.Null
)

func dec(unscaled int64) table.Value { return table.DecimalValue(decimal128.FromI64(unscaled)) }

func row(values ...table.Value) []table.Value { return values }

func single(columnType table.Type) table.Schema { return table.Schema{table.Column("c", columnType)} }

func oneCell(t tester, columnType table.Type, value table.Value) []byte {
	return fileOf(t, table.RowsOf(single(columnType), row(value)), Compression{})
}

// refooted returns a file with its footer changed.
func refooted(t tester, data []byte, change func(*parquet.Footer)) []byte {
	footer := opened(t, data).footer
	change(footer)
	return append(slices.Clone(data), footer.Bytes()...)
}

func wantFailure(t tester, err error, class string, mentions ...string) {
	t.Helper()
	if fault.ClassOf(err) != class || slices.ContainsFunc(mentions, func(m string) bool { return !strings.Contains(err.Error(), m) }) {
		t.Fatalf("got %v, want %s mentioning %q", err, class, mentions)
	}
}

func failureOf(batches table.Batches) error {
	_, err := table.Collect(batches)
	return err
}

func TestFieldsAreFoundByNameAndMissingOnesAreNull(t *testing.T) {
	stored := table.Schema{
		table.Column("dropped", intType),
		table.Column("S", table.StructOf(table.Column("a", intType), table.Column("b", stringType))),
		table.Column("col-1", table.ArrayOf(table.StructOf(table.Column("old", intType)))),
	}
	data := fileOf(t, table.RowsOf(stored,
		row(num(1), nest(num(2), str("x")), nest(nest(num(3)), null)), row(null, null, nest())), Compression{})
	added := table.Column("added", table.MapOf(stringType, intType))
	sameRows(t, opened(t, data).Read(t.Context(), table.Schema{
		{Name: "list", StoredName: "col-1", Type: table.ArrayOf(table.StructOf(added))},
		table.Column("s", table.StructOf(table.Column("B", stringType), added, table.Column("a", longType))),
		added, table.Column("dropped", table.Of(table.Void)),
	}), [][]table.Value{row(nest(nest(null), null), nest(str("x"), null, num(2)), null, null), row(nest(), null, null, null)})
	sameRows(t, opened(t, data).Read(t.Context(), nil), [][]table.Value{{}, {}})
}

func TestTypesWidenAtAnyDepth(t *testing.T) {
	for _, c := range []struct {
		from, to     table.Type
		stored, want table.Value
	}{
		{table.Of(table.Byte), table.Of(table.Short), num(-128), num(-128)},
		{table.Of(table.Short), longType, num(-5), num(-5)},
		{intType, table.Of(table.Double), num(-7), table.FloatValue(-7)},
		{table.Of(table.Float), table.Of(table.Double), table.FloatValue(1.5), table.FloatValue(1.5)},
		{intType, table.DecimalOf(12, 2), num(-7), dec(-700)},
		{longType, table.DecimalOf(21, 1), num(7), dec(70)},
		{table.DecimalOf(5, 2), table.DecimalOf(30, 5), dec(-123), dec(-123_000)},
		{table.DecimalOf(25, 2), table.DecimalOf(26, 3), dec(-123), dec(-1230)},
		{table.Of(table.Date), table.Of(table.TimestampNTZ), num(-2), num(-172_800_000_000)},
		{intType, table.Of(table.YearMonthInterval), num(14), num(14)},
		{longType, table.Of(table.DayTimeInterval), num(14), num(14)},
	} {
		t.Run(c.from.String()+" to "+c.to.String(), func(t *testing.T) {
			deep := oneCell(t, table.MapOf(c.from, table.ArrayOf(c.from)), nest(nest(c.stored, nest(c.stored, null))))
			sameRows(t, opened(t, deep).Read(t.Context(), single(table.MapOf(c.to, table.ArrayOf(c.to)))),
				[][]table.Value{row(nest(nest(c.want, nest(c.want, null))))})
			stats := opened(t, oneCell(t, c.from, c.stored)).Stats(0, single(c.to)).Column(table.Path{"c"})
			if !stats.Min.Equal(c.want) || !stats.Max.Equal(c.want) {
				t.Errorf("the bounds are %v", stats)
			}
		})
	}
}

func TestIncompatibleTypesAreRefused(t *testing.T) {
	record := table.StructOf(table.Column("a", intType))
	for _, pair := range [][2]table.Type{
		{longType, intType}, {longType, table.Of(table.Double)}, {table.Of(table.Double), table.Of(table.Float)},
		{intType, stringType}, {intType, table.Of(table.Date)}, {longType, table.Of(table.Timestamp)},
		{table.Of(table.Date), table.Of(table.Timestamp)}, {table.DecimalOf(9, 2), table.DecimalOf(9, 3)},
		{table.DecimalOf(9, 2), table.DecimalOf(20, 1)}, {table.DecimalOf(9, 0), intType},
		{record, intType}, {intType, record}, {table.ArrayOf(intType), record}, {table.MapOf(intType, intType), record},
		{record, table.ArrayOf(intType)}, {record, table.Of(table.Variant)},
	} {
		err := failureOf(opened(t, oneCell(t, pair[0], null)).Read(t.Context(), single(pair[1])))
		wantFailure(t, err, classMismatch, "part-0.parquet", pair[0].String(), pair[1].String())
	}
	err := failureOf(opened(t, oneCell(t, intType, num(300))).Read(t.Context(), single(table.Of(table.Byte))))
	wantFailure(t, err, classUnreadable, "out of its type's range")
}

func TestOlderListFormsAreRead(t *testing.T) {
	list := table.ArrayOf(intType)
	list.Fields[0].Nullable = false
	data := fileOf(t, table.RowsOf(table.Schema{{Name: "c", Type: list}}, row(nest(num(1), num(2))), row(nest())), Compression{})
	// Each form has the levels of the standard one, so only the schema differs.
	repeatedLeaf := func(name string) parquet.Element {
		return parquet.Element{Name: name, Type: thrift.New(parquet.Int32), Repetition: thrift.New(parquet.Repeated)}
	}
	for _, change := range []func(*parquet.Footer){
		func(f *parquet.Footer) { f.Schema = append(f.Schema[:2], repeatedLeaf("item")) },
		func(f *parquet.Footer) { f.Schema = append(f.Schema[:1], repeatedLeaf("c")) },
	} {
		sameRows(t, opened(t, refooted(t, data, change)).Read(t.Context(), single(list)), [][]table.Value{row(nest(num(1), num(2))), row(nest())})
	}
	for _, name := range []string{"array", "c_tuple"} {
		records := single(table.ArrayOf(table.StructOf(table.Column("element", intType))))
		sameRows(t, opened(t, refooted(t, data, func(f *parquet.Footer) { f.Schema[2].Name = name })).Read(t.Context(), records),
			[][]table.Value{row(nest(nest(num(1)), nest(num(2)))), row(nest())})
	}
}

func TestOtherUnitsAndUnsignedIntegersAreConverted(t *testing.T) {
	for _, c := range []struct {
		stored arrow.DataType
		json   string
		as     table.Type
		want   table.Value
	}{
		{arrow.FixedWidthTypes.Timestamp_ms, "[-3]", table.Of(table.Timestamp), num(-3000)},
		{arrow.FixedWidthTypes.Timestamp_ns, "[-1001]", table.Of(table.Timestamp), num(-2)},
		{arrow.PrimitiveTypes.Uint32, "[4000000000]", longType, num(4_000_000_000)},
		{&arrow.FixedSizeBinaryType{ByteWidth: 2}, `["aGk="]`, table.Of(table.Binary), str("hi")},
	} {
		column, _, err := array.FromJSON(table.Allocator, c.stored, strings.NewReader(c.json))
		check(t, err)
		rows := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "c", Type: c.stored}}, nil), []arrow.Array{column}, 1)
		data := writeWithPqarrow(t, rows, pq.WithVersion(pq.V2_LATEST))
		sameRows(t, opened(t, data).Read(t.Context(), single(c.as)), [][]table.Value{row(c.want)})
	}
}

func TestInt96KeepsTheWholeRangeOfYears(t *testing.T) {
	// The last nanosecond of Julian day 5373484, and the first of 1721426.
	stored := parquet.Values{Width: 12, Data: []byte(
		"\x18\xfc\x4e\x91\x94\x4e\x00\x00\x2c\xfe\x51\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00\x52\x44\x1a\x00")}
	micros, err := int96ToMicros(stored)
	check(t, err)
	want := []int64{time.Date(9999, 12, 31, 23, 59, 59, 999_999_000, time.UTC).UnixMicro(), time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()}
	if got := parquet.View[int64](micros); !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	if back, _ := microsToInt96(micros); !bytes.Equal(back.Data, stored.Data) {
		t.Fatalf("written back as %x", back.Data)
	}
}

func TestLegacyDaysMoveAsInSpark(t *testing.T) {
	thresholds := []int64{-719164, -682945, -646420, -609895, -536845, -500320, -463795, -390745, -354220, -317695, -244645, -208120, -171595, -141427}
	shifts := []int64{2, 1, 0, -1, -2, -3, -4, -5, -6, -7, -8, -9, -10, 0}
	for day, era := thresholds[0], 0; day < 0; day++ {
		if era+1 < len(thresholds) && day == thresholds[era+1] {
			era++
		}
		if got := rebaseDay(day); got != day+shifts[era] {
			t.Fatalf("day %d became %d, want %d", day, got, day+shifts[era])
		}
	}
}

func TestFooterKeysChooseTheCalendar(t *testing.T) {
	const julianYearOne, prolepticYearOne = -719_164, -719_162
	schema := table.Schema{table.Column("d", table.Of(table.Date)), table.Column("t", table.Of(table.Timestamp))}
	midnightInLosAngeles := int64(julianYearOne*table.MicrosPerDay + 8*3600e6)
	data := fileOf(t, table.RowsOf(schema, row(num(julianYearOne), num(midnightInLosAngeles))), Compression{})
	sameRows(t, opened(t, data).Read(t.Context(), schema), [][]table.Value{row(num(julianYearOne), num(midnightInLosAngeles))})

	legacy := opened(t, refooted(t, data, func(f *parquet.Footer) {
		f.KeyValues = append(f.KeyValues, parquet.KeyValue{Key: legacyDateTimeKey}, parquet.KeyValue{Key: sparkTimeZoneKey, Value: "America/Los_Angeles"})
	}))
	const localMeanTime = (7*3600 + 52*60 + 58) * 1e6
	sameRows(t, legacy.Read(t.Context(), schema), [][]table.Value{row(num(prolepticYearOne), num(prolepticYearOne*table.MicrosPerDay+localMeanTime))})
	if stats := legacy.Stats(0, schema).Column(table.Path{"d"}); !stats.Max.IsNull() {
		t.Errorf("an ancient legacy bound was trusted: %v", stats)
	}
}

func TestDoubtfulBoundsAreNotReported(t *testing.T) {
	for name, c := range map[string]struct {
		columnType table.Type
		value      table.Value
		change     func(*parquet.Footer, *parquet.Statistics)
	}{
		"strings in signed order": {stringType, str("é"), func(_ *parquet.Footer, s *parquet.Statistics) {
			*s = parquet.Statistics{SignedMin: s.Min, SignedMax: s.Max}
		}},
		"no column order":      {stringType, str("a"), func(f *parquet.Footer, _ *parquet.Statistics) { f.ColumnOrders = nil }},
		"decimals from Arrow":  {table.DecimalOf(30, 0), dec(-1), func(f *parquet.Footer, _ *parquet.Statistics) { f.CreatedBy = "parquet-cpp" }},
		"NaN":                  {table.Of(table.Float), table.FloatValue(1), func(_ *parquet.Footer, s *parquet.Statistics) { s.Max.V = "\x00\x00\xc0\x7f" }},
		"minimum over maximum": {intType, num(1), func(_ *parquet.Footer, s *parquet.Statistics) { s.Min.V = "\x02\x00\x00\x00" }},
	} {
		data := refooted(t, oneCell(t, c.columnType, c.value), func(f *parquet.Footer) { c.change(f, f.RowGroups[0].Columns[0].Chunk.Statistics) })
		if stats := opened(t, data).Stats(0, single(c.columnType)).Column(table.Path{"c"}); !stats.Min.IsNull() || !stats.Max.IsNull() {
			t.Errorf("%s: got %v", name, stats)
		}
	}
}

func TestBatchesOfLongValuesAreBoundedInBytes(t *testing.T) {
	long := str(strings.Repeat("x", 100_000))
	rows := table.Rows{Schema: single(stringType), Batches: func(yield func(arrow.RecordBatch, error) bool) {
		yield(table.NewBatch(single(stringType), slices.Repeat([][]table.Value{row(long)}, 400)...), nil)
	}}
	var total int64
	for read, err := range opened(t, fileOf(t, rows, Compression{})).Read(t.Context(), rows.Schema) {
		check(t, err)
		if total += read.NumRows(); batch.Size(read) > batchBytes+1<<20 {
			t.Errorf("a batch has %d bytes", batch.Size(read))
		}
	}
	if total != 400 {
		t.Errorf("read %d rows", total)
	}
}

func TestDamageGivesAnErrorThatNamesTheFile(t *testing.T) {
	schema := table.Schema{table.Column("n", longType), table.Column("m", table.MapOf(stringType, table.ArrayOf(table.DecimalOf(30, 2))))}
	rows := newSource(1, 0.2, "few").rows(schema, 40)
	read := func(data []byte) error {
		reader, err := OpenBytes("damaged.parquet", data)
		if err != nil {
			return err
		}
		for group := range reader.RowGroups() {
			reader.Stats(group, schema).Column(table.Path{"n"})
		}
		return failureOf(reader.Read(t.Context(), schema))
	}
	ours := fileOf(t, table.RowsOf(schema, rows...), Compression{})
	for _, data := range [][]byte{ours, writeWithPqarrow(t, table.NewBatch(schema, rows...))} {
		for at := range data {
			wantFailure(t, read(data[:at]), classUnreadable, "damaged.parquet")
			for _, mask := range []byte{0x01, 0x10, 0xff} {
				damaged := slices.Clone(data)
				damaged[at] ^= mask
				if err := read(damaged); err != nil && !strings.Contains(err.Error(), "damaged.parquet") {
					t.Fatalf("byte %d: %v", at, err)
				}
			}
		}
	}
	ours[opened(t, ours).RowGroups()[0].Size]++
	wantFailure(t, read(ours), classUnreadable, "checksum")

	_, err := Open(t.Context(), &storage.Local{}, filepath.ToSlash(t.TempDir())+"/gone.parquet", 0)
	if wantFailure(t, err, classMissing, "gone.parquet"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v does not match fs.ErrNotExist", err)
	}
}

func TestANestedNotNullFieldThatIsOptionalInTheFileIsRewritten(t *testing.T) {
	required := single(table.StructOf(table.Field{Name: "n", Type: intType}))
	want := [][]table.Value{row(nest(num(7))), row(null)}
	asSparkWrites := fileOf(t, table.RowsOf(single(table.StructOf(table.Column("n", intType))), want...), Compression{})
	rewritten := fileOf(t, table.Rows{Schema: required, Batches: opened(t, asSparkWrites).Read(t.Context(), required)}, Compression{})
	sameRows(t, opened(t, rewritten).Read(t.Context(), required), want)
}
