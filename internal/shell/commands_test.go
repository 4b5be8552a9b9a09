package shell

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/manual"
	"github.com/lakesql/lakesql/internal/render"
)

// inWarehouse makes a new warehouse the working directory and the home, with these files in it.
func inWarehouse(t *testing.T, files map[string]string) {
	directory := t.TempDir()
	t.Chdir(directory)
	t.Setenv("HOME", directory)
	t.Setenv("USERPROFILE", directory)
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// realFixture has a real session on the working directory.
func realFixture(t *testing.T, session executor.Config) *fixture {
	f := &fixture{}
	var err error
	f.Shell, err = New(Config{Session: session, Format: render.CSV, NoHeader: true}, NewConsole(Stream{Writer: &f.out}, Stream{Writer: &f.messages}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

// expectScript wants exactly these rows, and a part of the messages.
func expectScript(t *testing.T, session executor.Config, script string, code int, rows, message string) {
	t.Helper()
	f := realFixture(t, session)
	got := f.Run(t.Context(), Job{Scripts: []Script{{Name: "job.sql", Text: []byte(script)}}})
	if got != code || f.out.String() != rows || !strings.Contains(f.messages.String(), message) {
		t.Errorf("%q: exit code %d, want %d with %q and %q\n%s%s", script, got, code, rows, message, &f.out, &f.messages)
	}
}

func expectFile(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %q, want %q: %v", name, got, want, err)
	}
}

func TestListings(t *testing.T) {
	inWarehouse(t, map[string]string{"broken/_delta_log/00000000000000000000.json": "{"})
	expectScript(t, executor.Config{}, "CREATE SCHEMA sales; CREATE TABLE orders (id INT); CREATE TABLE sales.items (sku STRING) USING iceberg;", 0, "", "")
	for script, rows := range map[string]string{
		`\dt`:                      "default,broken\ndefault,orders\n",
		`\d`:                       "default,broken\ndefault,orders\n",
		`\dt sales`:                "sales,items\n",
		`\dt ORDERS`:               "default,orders\n",
		".tables %der?":            "default,orders\n",
		`\dt *.*s`:                 "default,orders\nsales,items\n",
		`\dt main.sales.i*`:        "sales,items\n",
		`\dt z*`:                   "",
		"\\c sales\n\\dt":          "sales,items\n",
		`\dn s*`:                   "sales\n",
		`\l`:                       "main\n",
		"\\set t orders\n\\d ${t}": "id,int,\n",
	} {
		expectScript(t, executor.Config{}, script, 0, rows, "")
	}
	expectScript(t, executor.Config{}, `\dt+ b*`, 0, "default,broken,,,,\n", "broken cannot be read")
	expectScript(t, executor.Config{}, `\dt sale`, 1, "", "SCHEMA_NOT_FOUND")
	expectScript(t, executor.Config{}, "\n\\d order", 1, "", "job.sql:2:1: error: [TABLE_OR_VIEW_NOT_FOUND]")
	for script, part := range map[string]string{
		`\dt+ sales`: "sales,items,iceberg,0,0,20", `\d+ orders`: "Provider,delta", `\df split_p*`: "split_part,scalar",
		".schema ord*": "CREATE TABLE", "USE sales;\n\\conninfo": "catalog,main\nschema,sales\nremote,none\n",
	} {
		f := realFixture(t, executor.Config{})
		if f.converse(t, "", script); !strings.Contains(f.out.String(), part) {
			t.Errorf("%s: no %q in\n%s%s", script, part, &f.out, &f.messages)
		}
	}
}

func TestIncludedScriptsAreReadBeforeAnythingRuns(t *testing.T) {
	inWarehouse(t, map[string]string{
		"my jobs/a.sql": "SELECT ${n};\r\n\\set n 2\r\n\\ir b.sql\r\n", "my jobs/b.sql": "SELECT ${n}",
		"bad.sql": "SELECT 1;\nSELEC 2;", "failing.sql": "SELECT 1;\nSELECT 1 / 0;\nSELECT 2;", "loop.sql": `\i ./loop.sql`,
		"writes.sql": "CREATE TABLE t (id INT)", "secret.sql": "SET fs.s3a.secret.key\n  hunter2;",
	})
	for _, c := range []struct {
		script        string
		code          int
		rows, message string
	}{
		{"\\set n 1\n\\i '~/my jobs/a.sql'\n.read my jobs/b.sql\nSELECT 3", 0, "1\n2\n2\n3\n", ""},
		{"SELECT 0;\n\\i bad.sql", 2, "", "bad.sql:2:1: error"},
		{"SELECT 0;\n\\i absent.sql", 2, "", "job.sql:2:1: error: [SCRIPT_UNREADABLE]"},
		{`\i my jobs`, 2, "", "SCRIPT_UNREADABLE"},
		{"\\i failing.sql\nSELECT 3", 1, "1\n", "2 later statements did not run"},
		{`\i loop.sql`, 2, "", "includes itself"},
		{`\i secret.sql`, 2, "", "the line is not shown"},
		{"\\o writes.sql\nSELECT 'SELECT 1';\n\\o\n\\i ./writes.sql", 2, "", "before this script has written it"},
		{"SELECT 1;\n\\e", 2, "", "only at the prompt"},
		{"DELETE FROM t\n\\echo x\nWHERE id = 1", 2, "", "inside a statement"},
		{"\\set ON_ERROR_STOP on\nSELECT 1;\n\\echo done\n\\q\nSELECT 2", 0, "1\ndone\n", ""},
		{"SELECT '\n\\q\n' = ''; /*\n\\q\n*/ SELECT .5", 0, "false\n0.5\n", ""},
	} {
		expectScript(t, executor.Config{}, c.script, c.code, c.rows, c.message)
	}
	expectScript(t, executor.Config{ReadOnly: true}, "SELECT 1;\n\\i writes.sql", 3, "", "READ_ONLY")
}

func TestResultsGoToFiles(t *testing.T) {
	inWarehouse(t, map[string]string{"all.csv": "stale\n"})
	expectScript(t, executor.Config{}, `CREATE TABLE t (id INT);
		\o all.csv
		SELECT 1;
		.once "one two.csv"
		SELECT 2; SELECT 3;
		SELECT 4 \g four.csv
		\dt
		.output stdout
		SELECT 5`, 0, "5\n", "")
	expectFile(t, "one two.csv", "2\n")
	expectFile(t, "four.csv", "4\n")

	expectScript(t, executor.Config{ReadOnly: true}, "SELECT 1;\n\\o all.csv", 3, "", "READ_ONLY")
	expectScript(t, executor.Config{DryRun: true}, "\\o all.csv\nSELECT 1", 0, "1\n", "would write results to all.csv")
	expectFile(t, "all.csv", "1\n3\ndefault,t\n")

	expectScript(t, executor.Config{}, "\\o t/_delta_log/00000000000000000000.json\nSELECT 1", 3, "", "PATH_INSIDE_TABLE")
	expectScript(t, executor.Config{}, ".once t/rows.csv", 3, "", "PATH_INSIDE_TABLE")
	expectScript(t, executor.Config{}, `\o absent/rows.csv`, 1, "", "OUTPUT_FAILED")
	expectScript(t, executor.Config{}, `\o |sort`, 2, "", "no pipe or URL")
	expectScript(t, executor.Config{}, "SELECT count(*) FROM t", 0, "0\n", "")
}

func TestResultsDoNotReplaceAnInput(t *testing.T) {
	inputs := map[string]string{"job.sql": "SELECT 1", "part.sql": "SELECT 2", "rows.csv": "n\n1\n"}
	inWarehouse(t, inputs)
	for _, script := range []string{
		`\o ./job.sql`, "\\i part.sql\n.once part.sql", "SELECT * FROM csv.`rows.csv` \\g rows.csv",
		"\\set f rows.csv\n\\o ${f}\nSELECT 1; COPY INTO t FROM '${f}' FILEFORMAT = CSV",
	} {
		expectScript(t, executor.Config{}, script, 2, "", "which this run reads")
	}
	f := realFixture(t, executor.Config{})
	if code := f.Run(t.Context(), Job{Scripts: []Script{{Text: []byte("SELECT ${n} \\g rows.csv")}}, Fleet: &Script{Name: "rows.csv", Text: []byte("n\n1\n")}}); code != 2 {
		t.Errorf("exit code %d: %s", code, &f.messages)
	}
	f = realFixture(t, executor.Config{})
	if f.converse(t, "", `\o part.sql`); !strings.Contains(f.messages.String(), "empties the script part.sql") {
		t.Error(&f.messages)
	}
	for name, content := range inputs {
		expectFile(t, name, content)
	}
	expectScript(t, executor.Config{}, "SELECT 'new.csv' \\g new.csv\nSELECT count(*) >= 0 FROM csv.`new.csv`", 0, "true\n", "")
}

func TestResultsDoNotReachATableThroughALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	inWarehouse(t, nil)
	expectScript(t, executor.Config{}, "CREATE TABLE t (id INT)", 0, "", "")
	if err := errors.Join(os.Symlink("t/_delta_log", "log"), os.Symlink("log/00000000000000000001.json", "next"), os.Symlink("next", "far")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"next", "far", "log/../rows.csv", "log/00000000000000000000.json"} {
		expectScript(t, executor.Config{}, `\o `+path, 3, "", "PATH_INSIDE_TABLE")
	}
}

func TestACommandSwallowsNothingUnseen(t *testing.T) {
	inWarehouse(t, map[string]string{"ends.sql": "SELECT 1;\nexit;\nSELECT 2;"})
	for _, script := range []string{`\o rows.csv; SELECT 1`, `\set t orders; VACUUM ${t}`, `\set days 14 -- two weeks`, `SELECT 1 \g a.csv \q`} {
		expectScript(t, executor.Config{}, script, 2, "", "a line of its own")
	}
	expectScript(t, executor.Config{}, "\\set a 'x; -- y'\n\\echo -- ${a} --", 0, "-- x; -- y --\n", "")
	expectScript(t, executor.Config{}, "\\i ends.sql\nSELECT 3", 0, "1\n", "ended at ends.sql:2:1, so nothing from job.sql:2:1 on was run")
}

func TestAScriptDoesNotOverruleAGivenVariable(t *testing.T) {
	for script, want := range map[string]string{`\set days 1`: "", `\set days 30`: "30\n", `\set days ${days}0`: "300\n", "\\unset days\n\\set days 1": "1\n"} {
		f := newFixture(Config{Vars: map[string]string{"days": "30"}})
		code := f.Run(t.Context(), Job{Scripts: []Script{{Text: []byte(script + "\n\\echo ${days}")}}})
		if f.out.String() != want || (code == 2) != (want == "") {
			t.Errorf("%q: exit code %d\n%s%s", script, code, &f.out, &f.messages)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestTextThatCannotBeWrittenFailsTheScript(t *testing.T) {
	inWarehouse(t, nil)
	for _, script := range []string{"CREATE TABLE t (id INT);\n.schema", `\echo done`, "help"} {
		f := realFixture(t, executor.Config{})
		f.console.out.Writer = fullDisk{}
		if code := f.Run(t.Context(), Job{Scripts: []Script{{Text: []byte(script)}}}); code != 1 || !strings.Contains(f.messages.String(), "OUTPUT_FAILED") {
			t.Errorf("%q: exit code %d: %s", script, code, &f.messages)
		}
	}
}

func TestEachRowOfAFleetStartsWithTheFlagsSwitches(t *testing.T) {
	inWarehouse(t, map[string]string{"a.sql": "SELECT 1"})
	for script, want := range map[string]string{"SELECT ${n} AS n;\n.mode json\n\\o rows": "1\n2\n", "SELECT ${n};\n\\i a.sql": ""} {
		f := realFixture(t, executor.Config{})
		f.Run(t.Context(), Job{Scripts: []Script{{Text: []byte(script)}}, Fleet: &Script{Name: "fleet.csv", Text: []byte("n\n1\n2\n")}})
		if f.out.String() != want {
			t.Errorf("%q printed\n%s%s", script, &f.out, &f.messages)
		}
	}
}

func TestOnlyAYesAtThePromptConfirms(t *testing.T) {
	inWarehouse(t, map[string]string{"wipe.sql": "\nDELETE FROM t;\nSELECT 'went on';"})
	expectScript(t, executor.Config{}, "CREATE TABLE t AS SELECT 1 AS id", 0, "", "")
	for _, answers := range [][]string{nil, {""}, {"n"}, {"yes please"}, {"SELECT 1;"}, {" Yes "}} {
		f := realFixture(t, executor.Config{AcknowledgeDestructive: true})
		f.console.Quiet = true
		r := f.newREPL("", &fakeKeyboard{answers: answers}, f.console.messages)
		r.accept(t.Context(), `\i wipe.sql`)
		r.accept(t.Context(), "SELECT count(*) FROM t;")
		want := "1\n"
		if strings.Join(answers, "") == " Yes " {
			want = "1\nwent on\n0\n"
		}
		if f.out.String() != want || !strings.Contains(f.messages.String(), "The statement at wipe.sql:2:1 deletes every row of t.") {
			t.Errorf("%q:\n%s%s", answers, &f.out, &f.messages)
		}
	}
	expectScript(t, executor.Config{}, "DELETE FROM t; DROP TABLE t PURGE;\n\\dt", 0, "0\n", "")
}

func TestManualListsTheCommands(t *testing.T) {
	rows := [][]string{{"Command", "Argument", "Effect"}}
	for _, command := range Commands() {
		rows = append(rows, []string{"`" + strings.Join(command.Names, "`, `") + "`", command.Argument, command.Help})
	}
	manual.CheckTable(t, "repl.md", "commands", rows)
	for line := range strings.SplitSeq(helpIntroduction+commandList(), "\n") {
		if len(line) > 80 {
			t.Errorf("too wide for an ordinary terminal: %s", line)
		}
	}
}
