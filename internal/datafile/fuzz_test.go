package datafile

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func FuzzAFileReadsOrIsNamed(f *testing.F) {
	schema := table.Schema{table.Column("n", longType), table.Column("m", table.MapOf(stringType, table.ArrayOf(table.DecimalOf(30, 2))))}
	rows := newSource(1, 0.2, "few").rows(schema, 12)
	f.Add(fileOf(f, table.RowsOf(schema, rows...), Compression{}))
	f.Add(writeWithPqarrow(f, table.NewBatch(schema, rows...)))
	f.Add([]byte("PAR1\xff\xff\xff\x7fPAR1"))
	f.Fuzz(func(t *testing.T, data []byte) {
		reader, err := OpenBytes("fuzzed.parquet", data)
		if err == nil {
			for group := range reader.RowGroups() {
				reader.Stats(group, schema).Column(table.Path{"n"})
			}
			// A few bytes may rightly stand for billions of nulls, so one batch is enough.
			for _, err = range reader.Read(t.Context(), schema) {
				break
			}
		}
		if err != nil && (fault.ClassOf(err) == "INTERNAL_ERROR" || !strings.Contains(err.Error(), "fuzzed.parquet")) {
			t.Fatal(err)
		}
	})
}
