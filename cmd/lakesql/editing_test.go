//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestConversation(t *testing.T) {
	user := openTerminal(t)
	user.press("CREATE TABLE orders AS\r", "..> ")
	user.press("SELECT 41 AS customerId;\r", "OK", prompt)
	user.press("sele\t", "select ")
	user.press("CUSTOM + 1 from ord\t", "orders ")
	user.press("\x7f;"+strings.Repeat("\x1b[D", len(" + 1 from orders;"))+"\t", "customerId")
	user.press("\r", "│", " 42 │", "(1 row)", prompt)
	user.press(up+"\r", " 42 │", prompt)
	user.press("SELEC 1;\r", "error:", "1 | SELEC 1;", "^", prompt)
	user.press("SET fs.s3a.secret.key = hunter2;\r", "does nothing here", prompt)
	user.press("\\dt\r", "│ orders", prompt)
	user.press(ctrlD)
	user.expectExit(0)

	history, err := os.ReadFile(filepath.Join(user.cmd.Dir, ".local", "state", "lakesql", "history"))
	want := "CREATE TABLE orders AS SELECT 41 AS customerId;\nselect customerId + 1 from orders;\nSELEC 1;\n\\dt\n"
	if string(history) != want || err != nil {
		t.Errorf("history is %q, %v", history, err)
	}
}

func TestCtrlCKeepsTheSession(t *testing.T) {
	user := openTerminal(t, "--csv")
	user.press("SELECT 'dropped\r", "..> ")
	user.press(ctrlC, "^C", prompt)
	user.press(endless+";\r", "\n1000\r")
	user.press(ctrlC, "[INTERRUPTED]", prompt)
	user.press("SELECT 6 * 7;\r", "\n42\r", prompt)
	user.press("\\q\r")
	user.expectExit(0)
}

func TestCompletionFindsRealNames(t *testing.T) {
	user := openTerminal(t)
	user.press(pasted("CREATE SCHEMA sales; CREATE TABLE sales.items USING iceberg AS SELECT 1 AS `unit price`, 2 AS `x\x1b[2J`;\n"+
		"CREATE TABLE orders AS SELECT 1 AS id; ALTER TABLE orders CREATE TAG year_end;\n\\o notes.txt\n\\o\n\\echo ready")+"\r", "\nready\r\n", prompt)
	for keys, want := range map[string]string{
		"VACUUM main.sa":                   "main.sales.",
		"\\echo it's\x1b\rOPTIMIZE sales.": "sales.items",
		"UPDATE sales.items SET un":        "`unit price`",
		"DELETE FROM sales.items WHERE `x": `\x1b`,
		"RESTORE orders VERSION AS OF '":   "'year_end'",
		"VACUUM delta.`ord":                "`orders`",
		`\d+ or`:                           "orders",
		`\i not`:                           "notes.txt",
		`\tim`:                             `\timing`,
		".mode js":                         "json",
		"help vacu":                        "VACUUM",
		"qui":                              "quit",
		"ALTER TABLE orders SET TBLPROPERTIES ('delta.checkpointPolicy' = 'v": "'v2'",
		"ALTER TABLE sales.items SET TBLPROPERTIES ('write.delete.mode' = 'm": "'merge-on-read'",
	} {
		if shown := user.press(keys+"\t", want); strings.Contains(shown, "\x1b[2J") {
			t.Errorf("%q: a name cleared the screen", keys)
		}
		user.press(ctrlC, "^C", prompt)
	}
}

func TestColourRunsAcrossLines(t *testing.T) {
	cmd := lakesql(t)
	cmd.Env = append(cmd.Env, "NO_COLOR=")
	user := startTerminal(t, cmd, 24, 80)
	user.press("", prompt)
	user.press("select 'one\r", "\x1b[1;34mselect\x1b[0m \x1b[32m'one\x1b[0m", "..> ")
	user.press("from' 2", "\x1b[32mfrom'\x1b[0m \x1b[35m2\x1b[0m")
}

func TestPastesSurvive(t *testing.T) {
	user := openTerminal(t, "--json")
	long := strings.Repeat("日本😀", 2000)
	script := "SELECT\t'a\tb\r\nc' AS s,\r\n\tlength('" + long + "') AS n;\r\n"
	for _, keys := range []string{pasted(script) + "\r", "SELECT\t'a\tb\rc' AS s,\r\t6000 AS n;\r"} {
		user.press(keys, `[{"s":"a\tb\nc","n":6000}]`, prompt)
	}
	user.press(pasted("CREATE TABLE early (id INT);\nSELEC 1;\n")+"\r", "PARSE_SYNTAX_ERROR", prompt)
	user.press("OPTIMIZE missing;\rCREATE TABLE late (id INT);\r", "1 later statement did not run", prompt)
	user.press("SHOW TABLES;\r", "[]\r\n", prompt)
}

// held returns a command that runs until release is called, by reading a named pipe.
func held(t *testing.T) (command string, release func(script string)) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	return `\i ` + pipe + "\r", func(script string) {
		if err := os.WriteFile(pipe, []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTypeAheadIsKeptButNotRunAfterAFailure(t *testing.T) {
	user := openTerminal(t, "--json")
	command, release := held(t)
	for script, outcome := range map[string]string{"SELECT 1;": "", "OPTIMIZE missing;": "\r"} {
		user.press(command, leftRawMode)
		user.press("SELECT 'a\tb'\rAS s;\r", "AS s;\r\n") // the terminal's own echo
		if release(script); outcome != "" {
			user.press("", "error:", "Not run")
		}
		user.press(outcome, `[{"s":"a\tb"}]`, prompt)
	}
}

const leftRawMode = "\x1b[?2004l"

// TestModesAreRestored has the shell that started lakesql compare the terminal's modes.
func TestModesAreRestored(t *testing.T) {
	cmd := lakesql(t)
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-m", "-c", `
		modes=$(stty -g)
		check() { test "$(stty -g)" = "$modes" && echo "restored after $1"; }
		lakesql; check stop
		fg; check exit
		sh -c 'echo "pid $$;"; exec lakesql'; check signal`}
	user := startTerminal(t, cmd, 24, 80)
	user.press("", prompt)
	user.press("SELECT 6\x1a", leftRawMode, "restored after stop", prompt+"SELECT 6")
	user.press(" * 7;\r", " 42 ", prompt)
	user.press(ctrlD, leftRawMode, "restored after exit", "pid ")
	pid, err := strconv.Atoi(strings.TrimSuffix(user.press("", ";"), ";"))
	if user.press("", prompt); err == nil {
		err = syscall.Kill(pid, syscall.SIGTERM)
	}
	if err != nil {
		t.Fatal(err)
	}
	user.press("", leftRawMode, "restored after signal")
	user.expectExit(0)
}

func TestResizeWrapsAnew(t *testing.T) {
	user := openTerminal(t)
	user.press("SELECT '日本語日本語'", "語'")
	user.resize(40, 23)
	user.press("", prompt+"SELECT '日本\x1b[K\r\n語日本語'")
}

func TestDumbTerminalGetsNoCodes(t *testing.T) {
	cmd := lakesql(t, "--json")
	cmd.Env = append(cmd.Env, "TERM=dumb", "NO_COLOR=")
	user := startTerminal(t, cmd, 24, 80)
	shown := user.press("", prompt) + user.press("SELECT 'dropped\r", "..> ") + user.press(ctrlC, prompt) +
		user.press("SELECT 'a\tb'\r", "..> ") + user.press("AS s;\r", `[{"s":"a\tb"}]`, prompt) + user.press(ctrlD) + user.expectExit(0)
	if strings.Contains(shown, "\x1b") {
		t.Errorf("showed %q", shown)
	}
}

func TestTerminationDoesNotSubmitTheLine(t *testing.T) {
	user := openTerminal(t)
	user.press("CREATE TABLE unsent (id INT);", ";")
	if err := user.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	user.expectExit(130)
	if made, err := os.ReadDir(user.cmd.Dir); len(made) > 0 || err != nil {
		t.Errorf("it made %v, %v", made, err)
	}
}

func TestReadOnlyREPLWritesNothing(t *testing.T) {
	user := openTerminal(t, "--read-only")
	user.press("CREATE TABLE t (id INT);\r", "[READ_ONLY]", prompt)
	user.press("SELECT\r", "..> ")
	user.press(ctrlD, "unfinished statement was not run")
	user.expectExit(0)
	if made, err := os.ReadDir(user.cmd.Dir); len(made) > 0 || err != nil {
		t.Errorf("it made %v, %v", made, err)
	}
}
