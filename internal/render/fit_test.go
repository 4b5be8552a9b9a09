package render

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/table"
)

func TestATableGivesWayToANarrowTerminal(t *testing.T) {
	text, long := table.Of(table.String), table.Of(table.Long)
	const fix = "ALTER TABLE orders SET TBLPROPERTIES ('a long name' = 'and a long value')"
	draw := func(options Options) string {
		row := func(fix table.Value) []table.Value {
			return []table.Value{table.IntValue(5), table.IntValue(0), table.IntValue(7), table.StringValue(strings.Repeat("some words ", 8)), fix}
		}
		rows := table.RowsOf(table.Schema{
			table.Column("total_bytes", long), table.Column("empty_bytes", long), table.Column("spare_bytes", long),
			table.Column("detail", text), table.Column("fix", text),
		}, row(table.Null), row(table.StringValue(fix)))
		rows.Bars, rows.Fit = "total_bytes", table.Fit{Spare: []string{"spare_bytes", "empty_bytes"}, Wrap: "detail", Below: "fix"}
		var out strings.Builder
		if err := Write(&out, rows, options); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	for width, footer := range map[int]string{80: "(2 rows)\n", 56: "(2 rows; no room for spare)\n"} {
		drawn, below, _ := strings.Cut(draw(Options{Terminal: true, Width: width}), "┘\n")
		for line := range strings.SplitSeq(drawn, "\n") {
			if Width(line) > width {
				t.Errorf("wider than %d: %s", width, line)
			}
		}
		if below != "[1] "+fix+"\n"+footer || strings.Count(drawn, "words") != 16 || strings.Contains(drawn, "empty") {
			t.Errorf("at %d:\n%s\n%s", width, drawn, below)
		}
	}
	for _, options := range []Options{{Terminal: true, Width: 300}, {Width: 56}} {
		if out := draw(options); !strings.Contains(out, "empty") || strings.Contains(out, "[1]") {
			t.Errorf("%+v gave way:\n%s", options, out)
		}
	}
}
