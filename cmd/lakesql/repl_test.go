//go:build unix

package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

const question = "Go ahead? [y/N] "

// openOrders returns a REPL in a warehouse whose table has three rows, and a file that only its history needs.
func openOrders(t *testing.T, environment ...string) (user *terminal, warehouse string) {
	warehouse = t.TempDir()
	cmd := lakesql(t, "--warehouse", warehouse, "--csv")
	cmd.Env = append(cmd.Env, environment...)
	user = startTerminal(t, cmd, 50, 100)
	user.press("", prompt)
	user.press(pasted("CREATE TABLE orders AS SELECT 0 AS id;\nINSERT OVERWRITE orders VALUES (1), (2), (3);\n\\echo ready")+"\r", "\nready\r\n", prompt)
	return user, warehouse
}

// typeAhead enters a line when the shell has taken on some SQL, and not yet run it.
func (u *terminal) typeAhead(sql, line string) {
	u.t.Helper()
	slow := filepath.Join(u.t.TempDir(), "slow.sql")
	if err := unix.Mkfifo(slow, 0o600); err != nil {
		u.t.Fatal(err)
	}
	u.press(`\i ` + slow + "\r")
	script, err := os.OpenFile(slow, os.O_WRONLY, 0) // returns once the shell is reading it
	if err != nil {
		u.t.Fatal(err)
	}
	u.press(line+"\r", line+"\r\n")
	if _, err = script.WriteString(sql); errors.Join(err, script.Close()) != nil {
		u.t.Fatal("the script was not read: ", err)
	}
}

func TestTheREPLAsksBeforeItDestroys(t *testing.T) {
	user, warehouse := openOrders(t)
	expectFiles := func(want int) {
		t.Helper()
		if files, err := filepath.Glob(filepath.Join(warehouse, "orders", "*.parquet")); err != nil || len(files) != want {
			t.Fatalf("the data files are %q, want %d: %v", files, want, err)
		}
	}
	for _, no := range []string{"\r", "n\r", ctrlC, ctrlD, "DELETE FROM orders;\r"} {
		user.press("DELETE FROM orders; DROP TABLE orders PURGE;\r", "Delete from orders at version 1", "with 3 rows", "every row of orders", question)
		user.press(no, "Cancelled", "1 later statement did not run", prompt)
	}
	// A yes that comes before the question, or from the clipboard, answers nothing.
	user.typeAhead("DROP TABLE orders PURGE", "y")
	user.press("", "Purge table orders", "for good", question)
	user.press(pasted("y\n"), "Pasted text is no answer")
	user.press("\r", "Cancelled", prompt)
	user.press("SELECT sum(id) * 111 AS total FROM orders;\r", "666", prompt)

	user.press("VACUUM orders RETAIN 0 HOURS;\r", "RETENTION_PERIOD_TOO_SHORT", prompt)
	user.press("SET spark.databricks.delta.retentionDurationCheck.enabled = false; VACUUM orders RETAIN 0 HOURS;\r", "delete 1 file", "less than the safe 7 days", question)
	expectFiles(2)
	user.press("y\r", "deleted_files", prompt)
	expectFiles(1)

	user.press("DROP TABLE orders PURGE;\r", question)
	if output, err := lakesql(t, "--warehouse", warehouse, "-c", "INSERT INTO orders VALUES (4)").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	user.press("yes\r", "changed while the plan waited", prompt)
	expectFiles(2)
	user.press("DROP TABLE orders PURGE;\r", question)
	user.press("yes\r", "OK", prompt)
	expectFiles(0)
	user.press(ctrlD)
	user.expectExit(0)
}

func TestCommandsAtThePrompt(t *testing.T) {
	scratch := t.TempDir()
	editor := filepath.Join(scratch, "editor.sh")
	// The editor doubles a number if there is one to double, and else leaves without saving.
	if err := os.WriteFile(editor, []byte(`if grep -q 21 "$1"; then text=$(cat "$1"); echo "$text * 2 AS doubled;" > "$1"; fi`), 0o600); err != nil {
		t.Fatal(err)
	}
	user, _ := openOrders(t, "VISUAL=", "EDITOR=sh "+editor, "HOME="+scratch, "LAKESQL_PAGER=")
	user.press("help vacuum\r", "Syntax:", "RETAIN n", "Example:", prompt)
	user.press("\\dt+\r", "default,orders,delta,1,", prompt)
	user.press("SELECT sum(id) * 111\r\\d orders\r", "id,int", "..> ")
	user.press("FROM orders \\gx\r", "| 666", prompt)

	user.press(pasted("\\o ~/my rows.csv\nSELECT repeat('ab', 100) AS wide;\n\\o\nSELECT 1 / 0;\nDELETE FROM orders WHERE id = 1;")+"\r",
		"DIVIDE_BY_ZERO", "1 later statement did not run", prompt)
	if rows, err := os.ReadFile(filepath.Join(scratch, "my rows.csv")); err != nil || string(rows) != "wide\n"+strings.Repeat("ab", 100)+"\n" {
		t.Errorf("the file holds %q: %v", rows, err)
	}

	user.press("SELECT 21\r\\e\r", "doubled\r\n42", prompt)
	user.press("SELECT sum(id) * 111 FROM orders;\r", "666", prompt)
	user.press("\\e\r", "nothing was saved", prompt)
	user.press("exit\r")
	user.expectExit(0)
}
