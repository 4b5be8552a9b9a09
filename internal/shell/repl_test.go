package shell

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/executor"
)

// fakeKeyboard gives the answers in turn, and then Ctrl-C.
type fakeKeyboard struct{ answers, remembered []string }

func (k *fakeKeyboard) remember(entry string) { k.remembered = append(k.remembered, entry) }

func (k *fakeKeyboard) hold() {}

func (k *fakeKeyboard) ask(context.Context, string) (answer string, err error) {
	if len(k.answers) == 0 {
		return "", errDropped
	}
	answer, k.answers = k.answers[0], k.answers[1:]
	return answer, nil
}

// converse enters each text in turn, and returns what the arrow keys can then reach.
func (f *fixture) converse(t *testing.T, historyPath string, entries ...string) (r *repl, remembered []string) {
	keys := &fakeKeyboard{}
	r = f.newREPL(historyPath, keys, f.console.messages)
	for _, entry := range entries {
		r.accept(t.Context(), entry)
	}
	return r, keys.remembered
}

func TestLinesGatherIntoStatements(t *testing.T) {
	for _, c := range []struct {
		entries      []string
		ran, pending string
	}{
		{[]string{"SELECT", "1"}, "", "SELECT\n1\n"},
		{[]string{"SELECT", "1;"}, "SELECT", ""},
		{[]string{"SELECT ';", `\q`, "';"}, "SELECT ';", ""},
		{[]string{"", "  ", "-- a note", "/* one", `\q */`}, "", ""},
		{[]string{"SET a; SET failed; SET b;", "SET c;"}, "a|failed|c", ""},
		{[]string{"SET a; SELEC 1;"}, "", ""},
		{[]string{"SET panic;", "SET a;"}, "panic|a", ""},
		{[]string{`\d orders; VACUUM orders`}, "", ""},
		{[]string{"SET a;\n\\set k b\nSET ${k};\nSET failed;\n\\set k c\n\\q", "SET ${k};"}, "a|b|failed|b", ""},
		{[]string{"SET a;\n\\x maybe\nSET b;"}, "", ""},
		{[]string{"DELETE FROM t\n\\echo x\nWHERE id = 1;"}, "", ""},
		{[]string{"DELETE FROM t", `\echo x`, `\p`}, "", "DELETE FROM t\n"},
		{[]string{"SET failed; SELECT\n\\p"}, "failed", ""},
		{[]string{"DELETE FROM t", `\r`, `\g`}, "", ""},
		{[]string{`SET a \g`, `\g`, "SET b;", `\timing`, `\G`}, "a|a|b|b", ""},
		{[]string{`SET a; \g`}, "", ""},
		{[]string{"SET a; SET failed; SET skipped;", `\g`}, "a|failed|failed", ""},
		{[]string{"SET a;", "SELEC 1; SET skipped;", `\g`, `\x maybe`, `\g`}, "a", ""},
		{[]string{`SET a = C:\g;`, "SELECT", "help, exit;"}, "a|SELECT", ""},
	} {
		f := newFixture(Config{})
		if r, _ := f.converse(t, "", c.entries...); strings.Join(f.fake.ran, "|") != c.ran || r.pending != c.pending || r.done {
			t.Errorf("%q: ran %q, pending %q\n%s", c.entries, f.fake.ran, r.pending, &f.messages)
		}
	}
}

func TestCommands(t *testing.T) {
	for lines, want := range map[string]string{
		`\?`:                                     `\dt, .tables [PATTERN]`,
		"HELP;":                                  "Commands:",
		"help vacuum -- how?":                    "RETAIN n",
		`\h alter table;`:                        "RENAME COLUMN",
		".help .mode":                            "show or set the output format",
		"HELP optimise":                          "did you mean OPTIMIZE?",
		"HELP procedures":                        "  expire_snapshots\n",
		".mode json\nSELECT 1;":                  `[{"n":1}]`,
		".mode box\nSELECT 1;":                   "│ 1 │",
		".mode xml":                              "UNKNOWN_FORMAT",
		"\\x\nSELECT 1;":                         "n | 1",
		"\\x\n\\x\nSELECT 1;":                    "n\n1\n",
		"SELECT 1\\gx\nSELECT 1;":                "n | 1\nn\n1\n",
		`\x auto`:                                "or vertical where",
		`\x maybe`:                               "expected on, off or auto",
		"\\t\nSELECT 1;\n.headers on\nSELECT 1;": "1\nn\n1\n",
		`\pset pager off`:                        "The pager is off.",
		`\pset border 2`:                         "choose one of",
		"\\timing\nSET a;":                       "OK\nTime: ",
		".tabels":                                "did you mean .tables?",
		`\q now`:                                 "takes no argument",
		`\i`:                                     `write \i FILE`,
		`\set AUTOCOMMIT off`:                    "can only be on",
		`\set a=1`:                               `write \set name value`,
		"\\set a 'it''s'\n\\echo <${a}>\n\\unset a\n\\echo ${a}": "<it's>\n1:7: error: [UNDEFINED_VARIABLE]",
	} {
		f := newFixture(Config{})
		if f.converse(t, "", strings.Split(lines, "\n")...); !strings.Contains(f.out.String()+f.messages.String(), want) {
			t.Errorf("%q: no %q in\n%s%s", lines, want, &f.out, &f.messages)
		}
	}
	for _, line := range []string{`\q`, ".quit", " exit; ", "QUIT", "SELECT\n\\q"} {
		if r, _ := newFixture(Config{}).converse(t, "", line); !r.done {
			t.Errorf("%q did not leave", line)
		}
	}
}

func TestASecretVariableIsNeitherShownNorSaved(t *testing.T) {
	f := newFixture(Config{})
	_, remembered := f.converse(t, "", `\set db_password hunter2`, `\set pwd abc`, `\set`, `\echo ${db_password}`, `\set other hunter2`, `\set token ${none} hunter3`)
	if shown := f.out.String() + f.messages.String() + strings.Join(remembered, "\n"); strings.Contains(shown, "hunter") || strings.Contains(shown, "abc") || !strings.Contains(shown, "pwd,[redacted]") {
		t.Error(shown)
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

func TestAnEntryComesBackWholeAndNoHalfOfAStatementIsSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	entries := []string{"\\set k a\n-- why\nSET ${k};\n\\x maybe\nSET b;", "SELECT a\n\\ b,\nc FROM t;"}
	_, reachable := newFixture(Config{}).converse(t, path, append(entries, "\\set token abcdef\n\\echo abcdef")...)
	if !slices.Equal(reachable, entries) {
		t.Errorf("the arrow keys reach %q", reachable)
	}
	expectFile(t, path, "\\set k a\nSET ${k};\n\\x maybe\nSET b;\n")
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
