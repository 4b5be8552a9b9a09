//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/table"
)

func TestSignalEndsARepeatingJobCleanly(t *testing.T) {
	for _, c := range []struct{ script, signalAt, outcome string }{
		{"SELECT 1", `"event":"waiting"`, "done"},
		{endless, `"event":"run_started"`, "interrupted"},
	} {
		cmd := lakesql(t, "--csv", "--every", "1h", "--log-format", "json", "--metrics-file", "m.prom", "-c", c.script)
		stderr, err := cmd.StderrPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		var last string
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			if last = lines.Text(); strings.Contains(last, c.signalAt) {
				if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
					t.Fatal(err)
				}
			}
		}
		if err := cmd.Wait(); err != nil || !strings.Contains(last, `"event":"stopped"`) {
			t.Errorf("%s: %v after %s", c.script, err, last)
		}
		if metrics := readText(t, cmd.Dir, "m.prom"); !strings.Contains(metrics, `lakesql_runs_total{outcome="`+c.outcome+`"} 1`) {
			t.Errorf("%s:\n%s", c.script, metrics)
		}
		if left, err := os.ReadDir(cmd.Dir); len(left) != 1 {
			t.Errorf("%s left %v, %v", c.script, left, err)
		}
	}
}

func readText(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// sample is a line of Prometheus's text format, which knows three escapes.
var sample = regexp.MustCompile(`^(# (HELP|TYPE) \w+ .+|\w+(\{(\w+="([^"\\]|\\["\\n])*",?)+\})? [\d.]+)$`)

func TestHostileNamesShowAsText(t *testing.T) {
	lake := t.TempDir()
	names := []string{"<script>alert(1)", "a\x1b[2jb\u009b\u202e", "quote\"'`s", "two\nlines", "${x}"}
	script := []string{"SHOW STORAGE; SHOW TABLES;"}
	setUp := lakesql(t, "--warehouse", lake, "-c", `CREATE TABLE t (id INT); ALTER SCHEMA default ENABLE PREDICTIVE OPTIMIZATION;
		INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)`)
	if output, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// Other engines, and people with mv, make such names.
	const broken = "broken\x1b[2j\n<script>"
	for _, name := range append(names, broken) {
		if err := os.CopyFS(filepath.Join(lake, name), os.DirFS(filepath.Join(lake, "t"))); err != nil {
			t.Fatal(err)
		}
		quoted := strings.ReplaceAll(table.QuoteName(name), "${", "${dollar}{")
		script = append(script, strings.ReplaceAll("DESCRIBE HEALTH @; DESCRIBE STORAGE @; OPTIMIZE @ ZORDER BY (absent); VACUUM @; MAINTAIN TABLE @;", "@", quoted))
	}
	if err := os.WriteFile(filepath.Join(lake, broken, "_delta_log", "00000000000000000001.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{"text", "json"} {
		var stdout, stderr strings.Builder
		cmd := lakesql(t, "--warehouse", lake, "--continue-on-error", "--var", "dollar=$", "--log-format", format, "--metrics-file", "m.prom", "--report", "r.html", "-c", strings.Join(script, "")+"MAINTAIN")
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		if code := exitCode(cmd.Run()); code != 1 {
			t.Fatalf("exit %d: %s", code, &stderr)
		}
		if !strings.Contains(stderr.String(), "MAINTAIN_FAILED") {
			t.Errorf("MAINTAIN did not meet the broken table: %s", &stderr)
		}
		metrics, page := readText(t, cmd.Dir, "m.prom"), readText(t, cmd.Dir, "r.html")
		for output, text := range map[string]string{"rows": stdout.String(), "log": stderr.String(), "metrics": metrics, "page": page} {
			if !strings.Contains(strings.ReplaceAll(text, `\\`, `\`), `two\nlines`) {
				t.Errorf("the %s lack a table:\n%s", output, text)
			}
			for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
				if line != render.Printable(line) || strings.HasSuffix(line, "`two") && !strings.Contains(line, " | ") ||
					output == "metrics" && !sample.MatchString(line) || output == "log" && format == "json" && !json.Valid([]byte(line)) {
					t.Errorf("in the %s: %q", output, line)
				}
			}
		}
		if strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;alert(1)") {
			t.Errorf("the page has a script, or lacks the table:\n%s", page)
		}
		// Every name was read back for its health check.
		if got := strings.Count(metrics, `status="warning"`); got != len(names)+1 || strings.Count(metrics, "\nlakesql_table_unreadable{") != 1 {
			t.Errorf("%d tables were checked:\n%s", got, metrics)
		}
	}
}

func TestIcebergMaintenanceIsCountedUnderAnySpelling(t *testing.T) {
	cmd := lakesql(t, "--warehouse", t.TempDir(), "--metrics-file", "m.prom", "-c", `
		CREATE TABLE t (id BIGINT) USING iceberg; INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); REWRITE_MANIFESTS t;
		CALL main.system.rewrite_data_files(lower('T'), options => map('min-input-files', '2'));
		SET spark.databricks.delta.retentionDurationCheck.enabled = false;
		CALL system.expire_snapshots('t', now(), dry_run => 1 = 1); EXPIRE t RETAIN 0 HOURS; CALL system.remove_orphan_files('t')`)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	metrics := readText(t, cmd.Dir, "m.prom")
	for _, want := range []string{
		`files{table="main.default.t",action="checkpoint",outcome="done"} 2`, `files{table="main.default.t",action="compact",outcome="done"} 2`,
		`actions{table="main.default.t",action="vacuum",outcome="planned"} 1`, `actions{table="main.default.t",action="vacuum",outcome="done"} 1`,
		`actions{table="main.default.t",action="vacuum",outcome="skipped"} 1`,
	} {
		if !strings.Contains(metrics, want+"\n") {
			t.Errorf("there is no %s in:\n%s", want, metrics)
		}
	}
	if !regexp.MustCompile(`\nlakesql_deleted_bytes_total [1-9]`).MatchString(metrics) {
		t.Errorf("no deleted bytes are counted:\n%s", metrics)
	}
}
