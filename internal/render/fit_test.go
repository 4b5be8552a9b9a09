package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/table"
)

func TestATableGivesWayToANarrowTerminal(t *testing.T) {
	const fix = "ALTER TABLE orders SET TBLPROPERTIES ('a long name' = 'and a long value')"
	draw := func(options Options) string {
		row := func(fix table.Value) []table.Value {
			return []table.Value{num(5), num(0), num(7), str(strings.Repeat("some words ", 8)), fix}
		}
		rows := table.RowsOf(table.Schema{
			table.SizeColumn("total_bytes"), table.SizeColumn("empty_bytes"), table.SizeColumn("spare_bytes"),
			table.Column("detail", text), table.Column("fix", text),
		}, row(table.Null), row(str(fix)))
		rows.Bars, rows.Fit = "total_bytes", table.Fit{Spare: []string{"spare_bytes", "empty_bytes"}, Wrap: []string{"detail"}, Below: "fix"}
		return printed(t, rows, options)
	}
	for width, want := range map[int]string{
		80: "[1] " + fix + "\nLeft out: empty_bytes\n(2 rows; 1 of 5 columns left out; -x shows everything)\n",
		56: "[1] ALTER TABLE orders SET TBLPROPERTIES ('a long name'\n= 'and a long value')\n" +
			"Left out: spare_bytes, empty_bytes\n(2 rows; 2 of 5 columns left out; -x shows everything)\n",
	} {
		drawn, below, _ := strings.Cut(draw(Options{Terminal: true, Width: width}), "┘\n")
		if below != want || strings.Count(drawn, "words") != 16 || !strings.Contains(drawn, "█") {
			t.Errorf("at %d:\n%s\n%s", width, drawn, below)
		}
	}
	for _, options := range []Options{{Terminal: true, Width: 300}, {Width: 56}} {
		if out := draw(options); !strings.Contains(out, "empty") || strings.Contains(out, "[1]") {
			t.Errorf("%+v gave way:\n%s", options, out)
		}
	}
}

func TestNoNotesLeaveNoMark(t *testing.T) {
	row := []table.Value{str(strings.Repeat("word ", 12)), table.Null}
	rows := table.RowsOf(table.Schema{table.Column("detail", text), table.Column("fix", text)}, row, row)
	rows.Fit = table.Fit{Wrap: []string{"detail"}, Below: "fix"}
	if got := printed(t, rows, Options{Terminal: true, Width: 40}); strings.Contains(got, "fix") || !strings.HasSuffix(got, "┘\n(2 rows)\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestWordsStandInForWhatHasNoRoom(t *testing.T) {
	draw := func(width int) string {
		rows := table.RowsOf(table.Schema{table.Column("n", long), table.Column("value", long), table.Column("detail", text)},
			[]table.Value{num(1), num(1000), str("nothing that matters, then: this")},
			[]table.Value{num(2), num(2000), str("nothing that matters from end to end")},
			[]table.Value{num(3), num(3000), str("whole: it fits")})
		rows.Fit = table.Fit{Restated: "value", Gists: map[string]func(table.Value) string{"detail": func(detail table.Value) string {
			_, gist, _ := strings.Cut(detail.Str(), ": ")
			return gist
		}}}
		return printed(t, rows, Options{Terminal: true, Width: width})
	}
	const want = `┌───┬────────────────────────┐
│ n │ detail                 │
├───┼────────────────────────┤
│ 1 │ this …                 │
│ 2 │ nothing that matters   │
│   │ from end to end        │
│ 3 │ whole: it fits         │
└───┴────────────────────────┘
(3 rows; … marks a cut; -x
shows everything)
`
	if got := draw(30); got != want {
		t.Errorf("narrow:\n%s", got)
	}
	if got := draw(80); !strings.Contains(got, "│  1000 │ nothing that matters, then: this ") {
		t.Errorf("wide:\n%s", got)
	}
}

func TestLayoutsOfAWideResult(t *testing.T) {
	row := []table.Value{str("region=west/day=first/part-a.parquet"), num(1234567890), str("removed by a commit")}
	rows := table.RowsOf(table.Schema{table.PathColumn("path"), table.Column("n", long), table.Column("reason", text)}, row, row)
	const upright = "path   | region=west/day=first/part-a.parquet\nn      | 1234567890\nreason | removed by a commit\n"
	for name, c := range map[string]struct {
		options Options
		want    string
	}{
		"cut": {Options{Width: 45, Interactive: true}, `┌──────────────────────────┬────────────┬───┐
│ path                     │          n │ … │
├──────────────────────────┼────────────┼───┤
│ …ay=first/part-a.parquet │ 1234567890 │ … │
│ …ay=first/part-a.parquet │ 1234567890 │ … │
└──────────────────────────┴────────────┴───┘
Left out: reason
(2 rows; 1 of 3 columns left out; … marks a
cut; \x shows everything)
`},
		"auto":        {Options{Width: 45, AutoVertical: true}, "-[ row 1 ]-\n" + upright + "-[ row 2 ]-\n" + upright + "(2 rows)\n"},
		"of a change": {Options{Width: 45, Unrepeatable: true}, "-[ row 1 ]-\n" + upright + "-[ row 2 ]-\n" + upright + "(2 rows)\n"},
	} {
		c.options.Terminal = true
		if got := printed(t, rows, c.options); got != c.want {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

// sample is a result, and the text of its header and of each row.
type sample struct {
	rows  table.Rows
	texts [][]string
}

func drawSample(r *rapid.T) sample {
	piece := rapid.SampledFrom(append(slices.Sorted(maps.Keys(characters)), " ", "word", "a/long/path/", "12345", "\n", "\x1b[1m"))
	phrase := rapid.Map(rapid.SliceOfN(piece, 0, 30), func(pieces []string) string { return "<" + strings.Join(pieces, "") + ">" })
	var schema table.Schema
	values := make([][]table.Value, rapid.SampledFrom([]int{0, 1, 2, 3, fewRows + 1}).Draw(r, "rows"))
	texts := make([][]string, 1+len(values))
	for c := range rapid.IntRange(1, 7).Draw(r, "columns") {
		field := rapid.SampledFrom([]table.Field{table.Column("", text), table.PathColumn(""), table.Column("", long)}).Draw(r, "field")
		field.Name = string(rune('A'+c)) + strings.Repeat("名", rapid.IntRange(0, 12).Draw(r, "name"))
		schema, texts[0] = append(schema, field), append(texts[0], field.Name)
		for row := range values {
			value, spelled := table.Null, "NULL"
			switch {
			case rapid.IntRange(0, 4).Draw(r, "null") == 4:
			case field.Type.Kind == table.Long:
				value = num(rapid.Int64().Draw(r, "number"))
				spelled = fmt.Sprint(value.Int())
			default:
				value = str(phrase.Draw(r, "text"))
				spelled = Printable(value.Str())
			}
			values[row], texts[row+1] = append(values[row], value), append(texts[row+1], spelled)
		}
	}
	return sample{table.RowsOf(schema, values...), texts}
}

func TestNoLineIsWiderThanTheTerminal(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rows := drawSample(r).rows
		name := rapid.SampledFrom(append(rows.Schema.Names(), ""))
		rows.Bars = name.Draw(r, "bars")
		rows.Fit = table.Fit{Spare: rapid.SliceOfN(name, 0, 4).Draw(r, "spare"), Wrap: rapid.SliceOfN(name, 0, 2).Draw(r, "wrap"), Below: name.Draw(r, "below")}
		options := Options{
			Terminal: true, Format: rapid.SampledFrom([]Format{Table, Vertical}).Draw(r, "format"), Color: rapid.Bool().Draw(r, "color"),
			NoHeader: rapid.Bool().Draw(r, "no header"), Unrepeatable: rapid.Bool().Draw(r, "unrepeatable"),
		}
		for _, options.Width = range []int{rapid.IntRange(1, 20).Draw(r, "narrow"), rapid.IntRange(21, 160).Draw(r, "wide")} {
			out, frame := printed(t, rows, options), 0
			for line := range strings.SplitSeq(out, "\n") {
				if strings.HasPrefix(line, "┌") {
					frame = Width(line)
				}
				if Width(line) > options.Width || strings.HasPrefix(line, "│") && Width(line) != frame {
					r.Fatalf("at %d, %q is out of line:\n%s", options.Width, line, out)
				}
			}
		}
	})
}

// bare removes what wrapping adds to text or takes from it.
var bare = strings.NewReplacer(" ", "", "\n", "", "|", "", ellipsis, "").Replace

func TestNothingIsLostUnmarked(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s := drawSample(r)
		options := Options{Terminal: true, Width: rapid.IntRange(4, 160).Draw(r, "width"), Unrepeatable: rapid.Bool().Draw(r, "unrepeatable")}
		out := printed(t, s.rows, options)
		if !strings.HasPrefix(out, "┌") {
			for _, row := range s.texts[1:] {
				var want strings.Builder
				for c, cell := range row {
					want.WriteString(s.texts[0][c] + cell)
				}
				if !strings.Contains(bare(out), bare(want.String())) {
					r.Fatalf("%q is not whole in\n%s", row, out)
				}
			}
			return
		}
		drawn, footer, _ := strings.Cut(out, "┘\n")
		columns, marked := columnsOf(drawn)
		cut := false
		for _, lines := range columns {
			c := int(lines[0][0] - 'A')
			shortened, err := s.check(c, lines)
			if cut = cut || shortened; err != nil {
				r.Fatalf("column %d: %v\n%s", c, err, out)
			}
		}
		missing, says := len(s.rows.Schema)-len(columns), func(text string) bool { return strings.Contains(bare(footer), bare(text)) }
		if marked != (missing > 0) || marked != says(fmt.Sprintf("; %d of %d columns left out", missing, len(s.rows.Schema))) ||
			cut != says("marks a cut") || (len(s.texts) > 1 && (cut || marked)) != says("-x shows everything") || cut && options.Unrepeatable {
			r.Fatalf("%d columns are missing, and cut is %v:\n%s", missing, cut, out)
		}
	})
}

// columnsOf returns the lines of each column of a drawn table, and whether the last is only a mark.
func columnsOf(drawn string) (columns [][]string, marked bool) {
	for line := range strings.SplitSeq(drawn, "\n") {
		if cells := strings.Split(line, "│"); len(cells) > 1 {
			if columns == nil {
				columns = make([][]string, len(cells)-2)
			}
			for c := range columns {
				columns[c] = append(columns[c], strings.TrimSpace(cells[c+1]))
			}
		}
	}
	if last := len(columns) - 1; columns[last][0] == ellipsis {
		return columns[:last], true
	}
	return columns, false
}

// check requires each of a column's texts to be whole, or else to be no number and to show its cut.
func (s sample) check(c int, lines []string) (cut bool, err error) {
	field := s.rows.Schema[c]
	for r, row := range s.texts {
		lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
		want, whole, taken := row[c], "", 0
		for ; taken < len(lines) && len(whole) < len(bare(want)); taken++ {
			whole += bare(lines[taken])
		}
		start, end, shown := strings.Cut(lines[0], ellipsis)
		shown = shown && strings.HasPrefix(want, start)
		if r > 0 && field.Meaning == table.FilePath {
			directory, name, _ := strings.Cut(end, ellipsis)
			shown = shown && strings.Contains(want, directory) && strings.HasSuffix(want, cmp.Or(name, directory))
		} else {
			shown = shown && end == ""
		}
		switch number := r > 0 && field.Type.Kind == table.Long; {
		case lines[0] == want || !number && whole == bare(want):
			lines = lines[taken:]
		case !number && shown:
			lines, cut = lines[1:], true
		default:
			return false, fmt.Errorf("%q is shown as %q", want, lines[0])
		}
	}
	return cut, nil
}

func TestNothingIsFittedOffATerminal(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s := drawSample(r)
		out := printed(t, s.rows, Options{Width: rapid.IntRange(1, 80).Draw(r, "width"), Color: true, AutoVertical: true})
		for _, cell := range slices.Concat(s.texts...) {
			if !strings.Contains(out, " "+cell+" ") || strings.ContainsAny(out, "\x1b"+ellipsis) {
				r.Fatalf("%q in\n%s", cell, out)
			}
		}
	})
}
