package rewrite

import (
	"bytes"
	"encoding/binary"
	"os"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func TestNotNullFieldsStoredAsOptionalReadBackElsewhere(t *testing.T) {
	columns := func(nullable bool) table.Schema {
		element := table.Schema{{Name: "element", Type: long, Nullable: nullable}}
		return table.Schema{
			table.Column("s", table.StructOf(table.Field{Name: "n", Type: long, Nullable: nullable})),
			table.Column("list", table.Type{Kind: table.Array, Fields: element}),
		}
	}
	one, two := table.IntValue(1), table.IntValue(2)
	f := newFixture(t, columns(true))
	inputs := f.add([]row{
		{table.NestedValue(one), table.NestedValue(one, two)}, {table.Null, table.NestedValue()}, {table.NestedValue(two), table.Null},
	}, 2)
	f.Snapshot.Schema = columns(false)
	data, err := os.ReadFile(f.rewrite(plan.RewriteGroup{Files: inputs}).Files[0].Location)
	f.must(err)
	read, err := pqarrow.ReadTable(t.Context(), bytes.NewReader(data), nil, pqarrow.ArrowReadProperties{}, table.Allocator)
	f.must(err)
	for i, want := range []string{`{[1 (null) 2]}`, `[[1 2] [] (null)]`} {
		if got := read.Column(i).Data().Chunk(0).String(); got != want {
			t.Errorf("arrow-go read %s, want %s", got, want)
		}
	}
}

// addInt96 stores midnight of each Julian day in a column ts, as Hive does.
func (f *fixture) addInt96(julianDays ...uint32) *table.File {
	values := make([]parquet.Int96, len(julianDays))
	for i, day := range julianDays {
		binary.LittleEndian.PutUint32(values[i][8:], day)
	}
	fields := schema.FieldList{schema.NewInt96Node("ts", parquet.Repetitions.Required, -1)}
	var data bytes.Buffer
	writer := file.NewParquetWriter(&data, schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1)))
	group, err := writer.AppendRowGroupChecked()
	f.must(err)
	chunk, err := group.NextColumn()
	f.must(err)
	_, err = chunk.(*file.Int96ColumnChunkWriter).WriteBatch(values, nil, nil)
	f.must(err)
	f.must(writer.Close())
	location := f.NewFileLocation(table.Placement{})
	f.must(os.WriteFile(location, data.Bytes(), 0o666))
	return &table.File{Location: location, Size: int64(data.Len()), Rows: table.Unknown, Source: deletions{}}
}

func TestInt96TimestampsKeepTheFarthestYears(t *testing.T) {
	midnight := func(year int, month time.Month, day int) row {
		return row{table.IntValue(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).UnixMicro())}
	}
	f := newFixture(t, table.Schema{table.Column("ts", table.Of(table.Timestamp))})
	inputs := append(f.add([]row{midnight(2026, 1, 1)}, 1), f.addInt96(1_721_426, 5_373_484))
	f.wantRows(f.rewrite(plan.RewriteGroup{Files: inputs}).Files, []row{midnight(1, 1, 1), midnight(2026, 1, 1), midnight(9999, 12, 31)})
}
