package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/executor"
)

// converse types lines, and returns what the arrow keys can then reach.
func (f *fixture) converse(t *testing.T, historyPath string, lines ...string) (r *repl, remembered []string) {
	r = f.newREPL(historyPath, func(entry string) { remembered = append(remembered, entry) })
	for _, line := range lines {
		r.accept(t.Context(), line)
	}
	return r, remembered
}

func TestLinesGatherIntoStatements(t *testing.T) {
	for _, c := range []struct {
		lines        []string
		ran, pending string
	}{
		{[]string{"SELECT", "1"}, "", "SELECT\n1\n"},
		{[]string{"SELECT", "1;"}, "SELECT", ""},
		{[]string{"SELECT ';", `\q`, "';"}, "SELECT ';", ""},
		{[]string{"", "  ", "-- a note", "/* one", "two */"}, "", ""},
		{[]string{"SET a; SET failed; SET b;", "SET c;"}, "a|failed|c", ""},
		{[]string{"SET a; SELEC 1;"}, "", ""},
		{[]string{"SET panic;", "SET a;"}, "panic|a", ""},
		{[]string{`\dt`, ".tables sales;", `\dn`, `\d`, `\d orders`}, "SHOW TABLES|SHOW TABLES IN sales|SHOW SCHEMAS|SHOW TABLES|DESCRIBE TABLE orders", ""},
		{[]string{`\d orders; VACUUM orders`}, "", ""},
	} {
		f := newFixture(Config{})
		if r, _ := f.converse(t, "", c.lines...); strings.Join(f.fake.ran, "|") != c.ran || r.pending != c.pending || r.done {
			t.Errorf("%q: ran %q, pending %q\n%s", c.lines, f.fake.ran, r.pending, &f.messages)
		}
	}
}

func TestCommands(t *testing.T) {
	for lines, want := range map[string]string{
		`\?`:                    `\dt, .tables [SCHEMA]`,
		"HELP;":                 "Commands:",
		".mode json\nSELECT 1;": `[{"n":1}]`,
		".mode xml":             "UNKNOWN_FORMAT",
		"\\x\nSELECT 1;":        "n | 1",
		"\\x\n\\x\nSELECT 1;":   "│ 1 │",
		`\x maybe`:              "expected on or off",
		"\\timing\nSET a;":      "OK\nTime: ",
		".tabels":               "did you mean .tables?",
		`\q now`:                "takes no argument",
	} {
		f := newFixture(Config{})
		if f.converse(t, "", strings.Split(lines, "\n")...); !strings.Contains(f.out.String()+f.messages.String(), want) {
			t.Errorf("%q: no %q in\n%s%s", lines, want, &f.out, &f.messages)
		}
	}
	for _, line := range []string{`\q`, ".quit", " exit; ", "QUIT"} {
		if r, _ := newFixture(Config{}).converse(t, "", line); !r.done {
			t.Errorf("%q did not leave", line)
		}
	}
}

func TestHistoryIsPrivateAndHoldsWholeStatements(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state", "history")
	newFixture(Config{}).converse(t, path, "SELECT", "1;", "SELECT 1;", "SET fs.s3a.secret.key", "= hunter2;", "VACUUM `a", "b`;", `\dt`)
	want := []string{"SELECT 1;", `\dt`}
	if _, loaded := newFixture(Config{}).converse(t, path); !slices.Equal(loaded, want) {
		t.Errorf("loaded %q, want %q", loaded, want)
	}
	for _, private := range []string{path, filepath.Dir(path)} {
		if info, err := os.Stat(private); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", private, info.Mode(), err)
		}
	}
	for _, session := range []executor.Config{{ReadOnly: true}, {DryRun: true}} {
		if _, reachable := newFixture(Config{Session: session}).converse(t, path, "SELECT 2;"); !slices.Equal(reachable, append(want, "SELECT 2;")) {
			t.Errorf("%+v: history is %q", session, reachable)
		}
		if saved, err := os.ReadFile(path); err != nil || string(saved) != "SELECT 1;\n\\dt\n" {
			t.Errorf("%+v wrote %q, %v", session, saved, err)
		}
	}
}

func TestLongHistoryIsTrimmed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	var entries strings.Builder
	for i := range 3 * historyLimit {
		fmt.Fprintf(&entries, "SELECT %d;\n", i)
	}
	if err := os.WriteFile(path, []byte(entries.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	newFixture(Config{}).converse(t, path)
	if saved, err := os.ReadFile(path); err != nil || !strings.HasPrefix(string(saved), "SELECT 2000;\n") || !strings.HasSuffix(string(saved), "SELECT 2999;\n") {
		t.Errorf("%d bytes are left, %v", len(saved), err)
	}
}

func TestUnwritableHistoryWarnsOnce(t *testing.T) {
	f := newFixture(Config{})
	if f.converse(t, t.TempDir(), "SET a;", "SET b;"); strings.Count(f.messages.String(), "will not be saved") != 1 || len(f.fake.ran) != 2 {
		t.Errorf("ran %q:\n%s", f.fake.ran, &f.messages)
	}
}
