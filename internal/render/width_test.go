package render

import (
	"slices"
	"testing"
)

// characters have the widths that Unicode's annexes 11 and 51 give them.
var characters = map[string]int{
	"a": 1, "é": 1, "e\u0301": 1, "日": 2, "Ａ": 2, "ｱ": 1, "\u1112\u1161\u11ab": 2,
	"😀": 2, "👍🏽": 2, "❤\ufe0f": 2, "🇫🇷": 2, "👩\u200d👩\u200d👧": 2,
}

func TestCharactersAreMeasuredAndCutWhole(t *testing.T) {
	for character, width := range characters {
		four := character + character + character + character
		if got := Width("\x1b[2m" + four + "\x1b[0m"); got != 4*width {
			t.Errorf("four of %+q take %d cells", character, got)
		}
		if end, start := cutEnd(four, 2*width), cutStart(four, 2*width); end != character+"…" || start != "…"+character {
			t.Errorf("%+q is cut to %+q and %+q", character, end, start)
		}
	}
}

func TestANumberInTextIsNotCut(t *testing.T) {
	if got := cutEnd("rows -> 1,234.56", 15); got != "rows -> …" {
		t.Errorf("got %q", got)
	}
	if got := cutStart("day=20260101/a", 8); got != "…/a" {
		t.Errorf("got %q", got)
	}
}

func TestAPathKeepsItsEnd(t *testing.T) {
	for room, want := range map[int]string{
		36: "…le/day=1/part-abcdefghijklm.parquet", 24: "…/day=1/…ghijklm.parquet", 23: "…-abcdefghijklm.parquet",
	} {
		if got := cutPath("s3://table/day=1/part-abcdefghijklm.parquet", room); got != want {
			t.Errorf("in %d cells: %q", room, got)
		}
	}
}

func TestAParagraphKeepsWhatIsCopiedWhole(t *testing.T) {
	got := Paragraph("the table's fix: SET k='a b c d' in /a/very/long/path/indeed, or lakesql --warehouse w -c x", 16, 2)
	if want := "the table's fix:\n  SET\n  k='a b c d' in\n  /a/very/long/path/indeed,\n  or\n  lakesql --warehouse w -c x"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text   string
		prefer breaker
		want   []string
	}{
		{"one two three four five", anySpace, []string{"one two three", "four five"}},
		{"  - one two three four", anySpace, []string{"  - one two", "    three four"}},
		{"{a -> 1, b -> 22}", betweenItems, []string{"{a -> 1,", "b -> 22}"}},
		{"SET k = 'a b c d'", outsideQuotes, []string{"SET k =", "'a b c d'"}},
		{"abcdefghijklmnopq", anySpace, []string{"abcdefghijklm…", "…nopq"}},
		{"abcdefghij=123456", anySpace, []string{"abcdefghij=…", "…123456"}},
	} {
		if got := wrap(c.text, 14, c.prefer); !slices.Equal(got, c.want) {
			t.Errorf("%q: %q", c.text, got)
		}
	}
}
