package render

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/table"
)

func TestBarsAreDrawnOnlyInATerminalsTable(t *testing.T) {
	draw := func(options Options) string {
		rows := table.RowsOf(table.Schema{table.Column("n", table.Of(table.Long))},
			[]table.Value{table.IntValue(400)}, []table.Value{table.IntValue(50)}, []table.Value{table.IntValue(1)}, []table.Value{table.IntValue(0)}, []table.Value{table.Null},
			[]table.Value{table.IntValue(9000)})
		rows.Bars, rows.BarRows = "n", 5
		var out strings.Builder
		if err := Write(&out, rows, options); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	lines := strings.Split(draw(Options{Terminal: true}), "\n")[3:]
	for i, want := range []string{strings.Repeat("█", 20), "██▌", "▏", "", "", ""} {
		if got := strings.TrimSpace(strings.Split(lines[i], "│")[2]); got != want {
			t.Errorf("row %d has the bar %q, want %q", i, got, want)
		}
	}
	for _, options := range []Options{{}, {Terminal: true, Format: CSV}, {Terminal: true, Format: JSON}} {
		if out := draw(options); strings.Contains(out, "█") {
			t.Errorf("%+v drew bars:\n%s", options, out)
		}
	}
}
