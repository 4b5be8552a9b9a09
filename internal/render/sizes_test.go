package render

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/table"
)

func TestRoundedSizesOnlyForPeopleAtATerminal(t *testing.T) {
	size, metrics := table.SizeColumn("size"), table.Column("m", table.MapOf(text, text)).Holding(table.CommitMetrics)
	for name, c := range map[string]struct {
		column table.Field
		value  table.Value
		marked bool
	}{
		"a size":            {size, num(3 << 20), true},
		"in a struct":       {table.Column("s", table.StructOf(size)), table.NestedValue(num(3 << 20)), true},
		"in an array":       {table.Column("a", table.ArrayOf(table.StructOf(size))), table.NestedValue(table.Null, table.NestedValue(num(3<<20))), true},
		"a metric of bytes": {metrics, table.StringMapValue(map[string]string{"numAddedBytes": "3145728", "maxFileSize": "?"}), true},
		"a metric of rows":  {metrics, table.StringMapValue(map[string]string{"numOutputRows": "3145728"}), false},
		"a user's column":   {table.Column("size_bytes", long), num(3 << 20), false},
		"a user's map":      {table.Column("m", metrics.Type), table.StringMapValue(map[string]string{"numAddedBytes": "3145728"}), false},
	} {
		for _, format := range allFormats {
			for _, terminal := range []bool{false, true} {
				got := printed(t, table.RowsOf(table.Schema{c.column}, []table.Value{c.value}), Options{Format: format, Terminal: terminal})
				rounded := c.marked && terminal && (format == Table || format == Vertical)
				if exact := !rounded || format == Vertical; strings.Contains(got, "3.0 MiB") != rounded || strings.Contains(got, "3145728") != exact {
					t.Errorf("%s as %s, terminal %v: %q", name, format, terminal, got)
				}
			}
		}
	}
}
