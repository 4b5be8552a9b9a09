package render

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

var (
	long, text = table.Of(table.Long), table.Of(table.String)
	num, str   = table.IntValue, table.StringValue
	allFormats = []Format{Table, Vertical, CSV, TSV, JSON, Markdown}
)

func printed(t *testing.T, rows table.Rows, options Options) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, rows, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func oneCell(name string, cellType table.Type, value table.Value) table.Rows {
	return table.RowsOf(table.Schema{table.Column(name, cellType)}, []table.Value{value})
}

// counting streams batches of 1,000 rows, then fails with failure unless it is nil.
func counting(batches int, failure error, read *int) table.Rows {
	schema := table.Schema{table.Column("n", long), table.Column("s", text)}
	rows := make([][]table.Value, 1000)
	for i := range rows {
		rows[i] = []table.Value{num(int64(i)), str(strings.Repeat("x", 40))}
	}
	return table.Rows{Schema: schema, Batches: func(yield func(arrow.RecordBatch, error) bool) {
		for range batches {
			if *read++; !yield(table.NewBatch(schema, rows...), nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}}
}

func TestEachFormat(t *testing.T) {
	schema := table.Schema{table.Column("num_files", long), table.Column("s", text)}
	want := map[Format]string{
		Table: `┌───────────────┬─────────┐
│     num_files │ s       │
├───────────────┼─────────┤
│             1 │ NULL    │
│          NULL │         │
│ 1234567890123 │  a,"b"| │
│            -4 │ 日\n\t\ │
└───────────────┴─────────┘
`,
		Vertical: "-[ row 1 ]-\nnum_files | 1\ns         | NULL\n-[ row 2 ]-\nnum_files | NULL\ns         | \n" +
			"-[ row 3 ]-\nnum_files | 1234567890123\ns         |  a,\"b\"|\n-[ row 4 ]-\nnum_files | -4\ns         | 日\\n\\t\\\n",
		CSV: "num_files,s\n1,\n,\"\"\n1234567890123,\" a,\"\"b\"\"|\"\n-4,\"日\n\t\\\"\n",
		TSV: "num_files\ts\n1\t\\N\n\\N\t\n1234567890123\t a,\"b\"|\n-4\t日\\n\\t\\\\\n",
		JSON: `[{"num_files":1,"s":null},{"num_files":null,"s":""},{"num_files":1234567890123,"s":" a,\"b\"|"},` +
			`{"num_files":-4,"s":"日\n\t\\"}]` + "\n",
		Markdown: `| num_files | s |
| ---: | --- |
| 1 | NULL |
| NULL |  |
| 1234567890123 |  a,"b"\| |
| -4 | 日\\n\\t\\ |

`,
	}
	for _, format := range allFormats {
		rows := table.RowsOf(schema, []table.Value{num(1), table.Null}, []table.Value{table.Null, str("")},
			[]table.Value{num(1234567890123), str(` a,"b"|`)}, []table.Value{num(-4), str("日\n\t\\")})
		if diff := cmp.Diff(want[format], printed(t, rows, Options{Format: format})); diff != "" {
			t.Errorf("%s:\n%s", format, diff)
		}
	}
}

func TestEmptyResults(t *testing.T) {
	want := map[Format]string{
		Table: "┌───┐\n│ n │\n└───┘\n", Vertical: "(0 rows)\n", CSV: "n\n", TSV: "n\n", JSON: "[]\n", Markdown: "| n |\n| ---: |\n\n",
	}
	for _, format := range allFormats {
		if got := printed(t, table.RowsOf(table.Schema{table.Column("n", long)}), Options{Format: format}); got != want[format] {
			t.Errorf("%s without rows: %q", format, got)
		}
		if got := printed(t, table.Rows{}, Options{Format: format}); got != "" {
			t.Errorf("%s without a result: %q", format, got)
		}
	}
}

func TestNoHeader(t *testing.T) {
	for format, want := range map[Format]string{Table: "┌───┐\n│ 7 │\n└───┘\n", CSV: "7\n", TSV: "7\n"} {
		if got := printed(t, oneCell("name", long, num(7)), Options{Format: format, NoHeader: true}); got != want {
			t.Errorf("%s: %q", format, got)
		}
	}
}

func TestTableKeepsBlankRows(t *testing.T) {
	rows := table.RowsOf(table.Schema{table.Column("s", text)}, []table.Value{str("")}, []table.Value{str("  ")}, []table.Value{str("x")})
	if got, want := printed(t, rows, Options{}), "┌────┐\n│ s  │\n├────┤\n│    │\n│    │\n│ x  │\n└────┘\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestValuesOfEachType(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	binary, double, stamp := table.Of(table.Binary), table.Of(table.Double), table.Of(table.Timestamp)
	noon, nested := table.TimeValue(time.Date(2026, 7, 1, 12, 0, 0, 123456000, time.UTC)), table.NestedValue
	for _, c := range []struct {
		of          table.Type
		value       table.Value
		human, json string
	}{
		{long, num(3510441037372461004), "3510441037372461004", "3510441037372461004"},
		{table.Of(table.Boolean), table.BoolValue(true), "true", "true"},
		{table.Of(table.Float), table.FloatValue(float64(float32(0.1))), "0.1", "0.1"},
		{double, table.FloatValue(1e21), "1.0E21", "1.0E21"},
		{double, table.FloatValue(math.NaN()), "NaN", `"NaN"`},
		{double, table.FloatValue(math.Inf(-1)), "-Infinity", `"-Infinity"`},
		{table.DecimalOf(10, 2), table.DecimalValue(decimal128.FromI64(-50)), "-0.50", `"-0.50"`},
		{text, str("a\xffb"), `a\xffb`, "\"a\ufffdb\""},
		{binary, str("\x00\xff"), "0x00ff", `"AP8="`},
		{table.Of(table.Date), num(-1), "1969-12-31", `"1969-12-31"`},
		{stamp, noon, "2026-07-01 14:00:00.123456", `"2026-07-01T14:00:00.123456+02:00"`},
		{stamp, table.TimeValue(time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC)), "1900-01-01 00:09:21", `"1900-01-01T00:00:00Z"`},
		{table.Of(table.TimestampNTZ), noon, "2026-07-01 12:00:00.123456", `"2026-07-01T12:00:00.123456"`},
		{table.Of(table.Void), table.Null, "NULL", "null"},
		{table.ArrayOf(binary), nested(str("a"), table.Null), "[0x61, null]", `["YQ==",null]`},
		{table.ArrayOf(long), nested(), "[]", `[]`},
		{table.MapOf(long, binary), nested(nested(num(1), str("a"))), "{1 -> 0x61}", `{"1":"YQ=="}`},
		{table.MapOf(table.ArrayOf(text), long), nested(nested(nested(str("k")), num(1))), "{[k] -> 1}", `{"[\"k\"]":1}`},
		{table.StructOf(table.Column("a", long), table.Column("a", text)), nested(num(1), str("x")), "{1, x}", `{"a":1,"a_2":"x"}`},
		{table.Of(table.Variant), nested(str("\x0c\x01"), str("\x01")), "{0x0c01, 0x01}", `{"value":"DAE=","metadata":"AQ=="}`},
	} {
		if got := printed(t, oneCell("c", c.of, c.value), Options{Format: Vertical, Zone: paris}); got != "-[ row 1 ]-\nc | "+c.human+"\n" {
			t.Errorf("%s for people: %q, want %s", c.of, got, c.human)
		}
		if got := printed(t, oneCell("c", c.of, c.value), Options{Format: JSON, Zone: paris}); got != `[{"c":`+c.json+"}]\n" || !json.Valid([]byte(got)) {
			t.Errorf("%s in JSON: %s, want %s", c.of, got, c.json)
		}
	}
}

func TestCSVHoldsNestedValuesAsJSON(t *testing.T) {
	got := printed(t, oneCell("c", table.ArrayOf(text), table.StringsValue([]string{"a, b", "c"})), Options{Format: CSV})
	if want := "c\n\"[\"\"a, b\"\",\"\"c\"\"]\"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONKeepsColumnsOfOneName(t *testing.T) {
	schema := table.Schema{table.Column("a", long), table.Column("a", long), table.Column("a_2", long), table.Column("a", long)}
	got := printed(t, table.RowsOf(schema, []table.Value{num(1), num(2), num(3), num(4)}), Options{Format: JSON})
	if want := `[{"a":1,"a_3":2,"a_2":3,"a_4":4}]` + "\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOtherReadersGetStringsBack(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		want := rapid.String().Draw(r, "text")
		var objects []map[string]string
		if err := json.Unmarshal([]byte(printed(t, oneCell("c", text, str(want)), Options{Format: JSON})), &objects); err != nil || objects[0]["c"] != want {
			r.Fatalf("JSON: %q, %v", objects, err)
		}
		records, err := csv.NewReader(strings.NewReader(printed(t, oneCell("c", text, str(want)), Options{Format: CSV}))).ReadAll()
		if err != nil || records[1][0] != strings.ReplaceAll(want, "\r\n", "\n") { // encoding/csv folds line ends
			r.Fatalf("CSV: %q, %v", records, err)
		}
	})
}

func TestDataCannotSteerATerminal(t *testing.T) {
	const hostile = "\x1b[2J\u009b\u202e\r\a\x7f"
	for _, format := range allFormats {
		got := printed(t, oneCell(hostile, text, str(hostile)), Options{Format: format, Terminal: true})
		if strings.ContainsAny(got, "\x1b\u009b\u202e\r\a\x7f") || !strings.Contains(got, "u202e") {
			t.Errorf("%s: %q", format, got)
		}
	}
}

func TestMarkdownCellsStayText(t *testing.T) {
	if got, want := escapeMarkdown("_a_b_ *c* <i> [d](e) `f` &amp;"), "\\_a_b\\_ \\*c\\* \\<i> \\[d](e) \\`f\\` \\&amp;"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOneWideRowStandsUpright(t *testing.T) {
	schema := table.Schema{table.Column("n", long), table.Column("name", text)}
	for width, want := range map[int]string{
		13: "┌───┬───────┐\n│ n │ name  │\n├───┼───────┤\n│ 1 │ abcde │\n└───┴───────┘\n(1 row)\n",
		12: "n    | 1\nname | abcde\n(1 row)\n",
	} {
		if got := printed(t, table.RowsOf(schema, []table.Value{num(1), str("abcde")}), Options{Terminal: true, Width: width}); got != want {
			t.Errorf("in %d columns:\n%s", width, got)
		}
	}
}

func TestDimmedNullKeepsColumnsAligned(t *testing.T) {
	got := printed(t, oneCell("n", long, table.Null), Options{Terminal: true, Color: true})
	if want := "┌──────┐\n│    n │\n├──────┤\n│ \x1b[2mNULL\x1b[0m │\n└──────┘\n(1 row)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongValuesOnLaterPagesAreWhole(t *testing.T) {
	wide := strings.Repeat("word ", 200)
	rows := make([][]table.Value, pageRows+1)
	for i := range rows {
		rows[i] = []table.Value{str("x")}
	}
	rows[pageRows][0] = str(wide)
	got := printed(t, table.RowsOf(table.Schema{table.Column("s", text)}, rows...), Options{})
	if !strings.Contains(got, wide) || strings.Count(got, "│ x │") != pageRows || strings.Count(got, "┌") != 2 {
		t.Errorf("the output ends in %q", got[len(got)-300:])
	}
}

func TestFailedResultNeverLooksComplete(t *testing.T) {
	failure := errors.New("disk on fire")
	for _, format := range allFormats {
		var early, late strings.Builder
		if err := Write(&early, counting(0, failure, new(int)), Options{Format: format}); !errors.Is(err, failure) || early.Len() > 0 {
			t.Errorf("%s, failing at once: %v, %q", format, err, early.String())
		}
		if err := Write(&late, counting(3, failure, new(int)), Options{Format: format}); !errors.Is(err, failure) || late.Len() == 0 {
			t.Fatalf("%s, failing late: %v", format, err)
		}
		marked := strings.Contains(late.String(), incompleteMark)
		switch format {
		case JSON:
			marked = !json.Valid([]byte(late.String()))
		case CSV:
			_, err := csv.NewReader(strings.NewReader(late.String())).ReadAll()
			marked = marked && err != nil
		}
		if !marked {
			t.Errorf("%s looks complete", format)
		}
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestWriteErrorsStopTheRows(t *testing.T) {
	for _, format := range allFormats {
		read := 0
		err := Write(failingWriter{syscall.EPIPE}, counting(100, nil, &read), Options{Format: format})
		if !errors.Is(err, ErrClosed) || read > 3 {
			t.Errorf("%s into a closed pipe: %v after %d batches", format, err, read)
		}
		err = Write(failingWriter{io.ErrNoProgress}, oneCell("n", long, num(1)), Options{Format: format})
		if fault.ClassOf(err) != "OUTPUT_FAILED" || !errors.Is(err, io.ErrNoProgress) || errors.Is(err, ErrClosed) {
			t.Errorf("%s into a broken file: %v", format, err)
		}
	}
}

func TestParseFormat(t *testing.T) {
	for _, format := range allFormats {
		if got, err := ParseFormat(strings.ToUpper(format.String())); got != format || err != nil {
			t.Errorf("%s: %v, %v", format, got, err)
		}
	}
	if _, err := ParseFormat("jsno"); err == nil || fault.From(err).Next != "did you mean json?" {
		t.Errorf("jsno: %v", err)
	}
}
