// Package manual keeps the lists in docs/ equal to the registries that they come
// from. It is used by tests only. Its own tests run the manual's examples, and
// check its links and its list of errors.
package manual

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update-manual", false, "rewrite the generated lists and outputs of the manual")

// CheckTable compares the table that a page holds between "<!-- generated: name -->"
// and "<!-- end -->" with these rows, the first of which is the header.
func CheckTable(t *testing.T, page, name string, rows [][]string) {
	t.Helper()
	CheckText(t, page, name, markdownTable(rows))
}

// CheckText is CheckTable for any Markdown.
func CheckText(t *testing.T, page, name, text string) {
	t.Helper()
	check(t, page, name, text, func(want, got string) bool { return want == got })
}

var number = regexp.MustCompile(`\d+(\.\d+)?`)

// CheckFigures is CheckTable for measurements, each of which may be off by a share of its value.
func CheckFigures(t *testing.T, page, name string, rows [][]string, share float64) {
	t.Helper()
	near := func(want, got string) bool {
		a, _ := strconv.ParseFloat(want, 64) // the pattern admits only numbers
		b, _ := strconv.ParseFloat(got, 64)
		return math.Abs(a-b) <= share*max(a, b)
	}
	check(t, page, name, markdownTable(rows), func(want, got string) bool {
		return number.ReplaceAllString(want, "0") == number.ReplaceAllString(got, "0") &&
			slices.EqualFunc(number.FindAllString(want, -1), number.FindAllString(got, -1), near)
	})
}

func check(t *testing.T, page, name, want string, agree func(want, got string) bool) {
	t.Helper()
	path := filepath.Join(moduleRoot(t), "docs", page)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	start, end := "<!-- generated: "+name+" -->\n", "<!-- end -->"
	before, rest, _ := strings.Cut(string(text), start)
	got, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s has no generated list %s", page, name)
	}
	if *update {
		if err := os.WriteFile(path, []byte(before+start+want+end+after), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if !agree(want, got) {
		t.Errorf("%s is out of date; run this test with -update-manual (-want +got):\n%s", page, cmp.Diff(want, got))
	}
}

// moduleRoot climbs from the test's directory, since -trimpath hides where sources are.
func moduleRoot(t *testing.T) string {
	t.Helper()
	directory, err := os.Getwd()
	for err == nil {
		_, missing := os.Stat(filepath.Join(directory, "go.mod"))
		if missing == nil {
			return directory
		}
		if directory == filepath.Dir(directory) {
			err = missing
		}
		directory = filepath.Dir(directory)
	}
	t.Fatal(err)
	return ""
}

func markdownTable(rows [][]string) string {
	var text strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			text.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		text.WriteString("|\n")
		if i == 0 {
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return text.String()
}
