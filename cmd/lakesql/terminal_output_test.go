//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/lakesql/lakesql/internal/render"
)

// openPaged returns a REPL of 12 rows and 60 columns with a pager.
func openPaged(t *testing.T, pager string) *terminal {
	t.Helper()
	cmd := lakesql(t)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(entry string) bool { return strings.HasPrefix(entry, "LESS=") })
	cmd.Env = append(cmd.Env, "PAGER=false", "LAKESQL_PAGER="+pager)
	user := startTerminal(t, cmd, 12, 60)
	user.press("", prompt)
	return user
}

func TestOnlyWhatOverflowsIsPaged(t *testing.T) {
	user := openPaged(t, `echo "LESS is $LESS"; cat >paged; echo closed`)
	// Six rows, their frame, the count and the prompt fill the screen.
	if shown := user.press("SELECT * FROM range(6);\r", "(6 rows)", prompt); strings.Contains(shown, "LESS is") {
		t.Errorf("a result that fits was paged: %q", shown)
	}
	user.press("SELECT * FROM range(7);\r", "LESS is FRX", "closed", prompt)
	paged, err := os.ReadFile(filepath.Join(user.cmd.Dir, "paged"))
	if text := string(paged); err != nil || !strings.HasPrefix(text, "┌") || strings.Count(text, "\n") != 12 || !strings.HasSuffix(text, "(7 rows)\n") {
		t.Errorf("the pager got %q, %v", paged, err)
	}

	user.resize(3, 60)
	user.press("CREATE TABLE t (id INT);\r", "OK", prompt)
	if shown := user.press("INSERT INTO t VALUES (1);\r", "(1 row)", prompt); strings.Contains(shown, "LESS is") {
		t.Errorf("the outcome of a change was paged: %q", shown)
	}
	user.press(ctrlD)
	user.expectExit(0)
}

func TestLeavingThePagerStopsTheQueryQuietly(t *testing.T) {
	// The second query has no more rows to write, by which to find the pipe closed.
	for pager, query := range map[string]string{
		"head -n 4":    endless,
		"head -n 1004": "SELECT id FROM range(1000000000000000) WHERE id % 1000000000000000 < 1500",
	} {
		user := openPaged(t, pager)
		user.press(query+"; SELECT 6 * 7;\r", " 0 │")
		if shown := user.press("", " 42 │", prompt); strings.Contains(shown, "error") || strings.Contains(shown, "warning") {
			t.Errorf("%s: %q", pager, shown)
		}
		user.press(ctrlD)
		user.expectExit(0)
	}
}

func TestAFailedPagerLosesNoRow(t *testing.T) {
	for pager, rows := range map[string]int{"no-such-pager": 20000, "cat >/dev/null; exit 3": 20} {
		user := openPaged(t, pager)
		shown := user.press("SELECT id, 'row' FROM range("+strconv.Itoa(rows)+");\r", " rows)", "warning: the pager", prompt)
		if got := strings.Count(shown, "│ row │") - strings.Count(shown, "┌"); got != rows {
			t.Errorf("%s: %d rows of %d were shown", pager, got, rows)
		}
		user.press(ctrlD)
		user.expectExit(0)
	}
}

func TestCtrlCInThePagerKeepsTheSession(t *testing.T) {
	// As less does, this pager outlives Ctrl-C and reads the keyboard.
	user := openPaged(t, `trap '' INT; echo paging; read key </dev/tty; echo "left by $key"`)
	user.press(endless+";\r", "paging")
	user.press(ctrlC, "^C")
	user.press("q\r", "left by q", prompt)
	user.press("SELECT 6 * 7;\r", " 42 │", prompt)
	user.press(ctrlD)
	user.expectExit(0)
}

func TestThePagerGetsNothingThatWasTypedAhead(t *testing.T) {
	user := openPaged(t, `echo paging; read key </dev/tty; echo "left by $key."`)
	user.typeAhead("SELECT * FROM range(100)", "SELECT 6 * 7;")
	user.press("", "paging")
	user.press("q\r", "left by q.", " 42 │", prompt)
	user.press(ctrlD)
	user.expectExit(0)
}

func TestTerminationEndsAPagerOrAnEditor(t *testing.T) {
	program := filepath.Join(t.TempDir(), "waits.sh")
	const script = `stty raw </dev/tty; echo "waiting now"; exec sleep 120`
	if err := os.WriteFile(program, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, keys := range []string{endless + ";\r", "\\e\r"} {
		cmd := lakesql(t)
		cmd.Env = append(cmd.Env, "LAKESQL_PAGER=sh "+program, "VISUAL=sh "+program)
		user := startTerminal(t, cmd, 12, 60)
		user.press("", prompt)
		user.press(keys, "waiting now")
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		// A terminal that is still raw would not add the carriage return.
		if shown := user.expectExit(130); !strings.HasSuffix(shown, "\r\n") {
			t.Errorf("%q left the terminal raw: %q", keys, shown)
		}
	}
}

func TestMaintenanceFitsTheTerminal(t *testing.T) {
	const script = `
		CREATE TABLE orders PARTITIONED BY (day) AS SELECT id, '2026-01-01' AS day, 3145728 AS size_bytes FROM range(500);
		INSERT INTO orders SELECT * FROM orders;
		CREATE TABLE trips USING iceberg AS SELECT id FROM range(500);
		DESCRIBE HEALTH orders; EXPLAIN OPTIMIZE orders; MAINTAIN TABLE orders DRY RUN; OPTIMIZE orders DRY RUN; OPTIMIZE orders;
		SET spark.databricks.delta.retentionDurationCheck.enabled = false;
		VACUUM orders RETAIN 0 HOURS DRY RUN; DESCRIBE HISTORY orders; DESCRIBE DETAIL orders; SHOW STORAGE;
		RESTORE TABLE orders TO VERSION AS OF 0; CALL system.rewrite_data_files(table => 'trips');
		SELECT 'own' AS kind, size_bytes FROM orders LIMIT 1;
		SELECT 'stored' AS kind, sum(file_size_in_bytes) FROM trips.files WHERE content = 0;
		SELECT 'derived' AS kind, file_size_in_bytes * 0 + 2048 AS n FROM trips.files`
	for _, width := range []uint16{60, 120} {
		cmd := lakesql(t, "-q", "-c", script)
		cmd.Env = append(cmd.Env, "LAKESQL_PAGER=echo paged")
		shown := startTerminal(t, cmd, 10, width).expectExit(0)
		for line := range strings.SplitSeq(shown, "\r\n") {
			if render.Width(line) > int(width) || strings.Contains(line, "stored │") && !strings.Contains(line, "B │") {
				t.Errorf("at %d: %s", width, line)
			}
		}
		if width == 120 && !strings.Contains(shown, "│ 500 rows written …") {
			t.Errorf("the history does not count a commit's rows:\n%s", shown)
		}
		for _, want := range []string{".parquet", " KiB)", " 3145728 │", "│ stored │", " 2048 │", "a value opens", "everything)"} {
			if !strings.Contains(shown, want) || strings.Contains(shown, "paged") {
				t.Fatalf("at %d, no %q in\n%s", width, want, shown)
			}
		}
	}
}

func TestNarrowStorageListKeepsThePartsThatHoldBytes(t *testing.T) {
	cmd := lakesql(t, "-q", "-c", "CREATE TABLE orders AS SELECT id FROM range(500); CREATE TABLE trips (id INT); SHOW STORAGE")
	shown := startTerminal(t, cmd, 40, 80).expectExit(0)
	for heading, wanted := range map[string]bool{"total": true, "live": true, "log": true, "tagged": false, "monthly_cost": false} {
		if strings.Contains(shown, " "+heading+" │") != wanted {
			t.Errorf("%s in view should be %t:\n%s", heading, wanted, shown)
		}
	}
}
