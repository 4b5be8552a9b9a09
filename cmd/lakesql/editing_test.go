//go:build unix

package main

import (
	"os"
	"path/filepath"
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

func TestPastedTabsSurvive(t *testing.T) {
	user := openTerminal(t, "--json")
	user.press("\x1b[200~SELECT\t'a\tb'\r\tAS s;\x1b[201~\r", `[{"s":"a\tb"}]`, prompt)
	user.press(ctrlD)
	user.expectExit(0)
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
