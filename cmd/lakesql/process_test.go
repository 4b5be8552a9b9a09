//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// endless gives more rows than any test waits for.
const endless = "SELECT id FROM range(1000000000000)"

// lakesql returns a command with a new directory as its home and warehouse. The
// timeout only keeps a broken test from hanging.
func lakesql(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "lakesql", args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "HOME="+cmd.Dir, "XDG_STATE_HOME=", "LAKESQL_WAREHOUSE=", "TERM=xterm", "NO_COLOR=1", "LAKESQL_PAGER=")
	return cmd
}

// startStreaming returns once a command has printed its first line.
func startStreaming(t *testing.T, cmd *exec.Cmd) (stdout io.ReadCloser, stderr *strings.Builder) {
	t.Helper()
	stderr = &strings.Builder{}
	cmd.Stderr = stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = bufio.NewReader(stdout).ReadString('\n')
	}
	if err != nil {
		t.Fatal(err)
	}
	return stdout, stderr
}

func TestSignalsCancelTheScript(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		cmd := lakesql(t, "--csv", "--continue-on-error", "-c", endless, "-c", "CREATE TABLE later (id INT)")
		stdout, stderr := startStreaming(t, cmd)
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		rest, err := io.ReadAll(stdout)
		if code := exitCode(cmd.Wait()); code != 130 || err != nil || !strings.Contains(stderr.String(), "<command>:1:1: error: [INTERRUPTED]") {
			t.Errorf("%v: exit %d, %v: %s", signal, code, err, stderr)
		}
		if !strings.Contains(string(rest), "incomplete result") {
			t.Errorf("%v: the rows look complete", signal)
		}
		if made, err := os.ReadDir(cmd.Dir); len(made) > 0 || err != nil {
			t.Errorf("%v: the next statement made %v, %v", signal, made, err)
		}
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	cmd := lakesql(t, "--csv", "-c", endless)
	stdout, stderr := startStreaming(t, cmd)
	if err := stdout.Close(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil || stderr.Len() > 0 {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestUnwritableOutputFails(t *testing.T) {
	readOnly, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = readOnly.Close() }()
	cmd, stderr := lakesql(t, "-c", "SELECT 1"), &strings.Builder{}
	cmd.Stdout, cmd.Stderr = readOnly, stderr
	if code := exitCode(cmd.Run()); code != 1 || !strings.Contains(stderr.String(), "OUTPUT_FAILED") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestLostCommitRaceHasItsOwnExitCode(t *testing.T) {
	warehouse := "--warehouse=" + t.TempDir()
	run := func(sql string) {
		t.Helper()
		if output, err := lakesql(t, warehouse, "-c", sql).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", sql, err, output)
		}
	}
	run("CREATE TABLE t (id INT)")

	// The padded key draws a warning too long for a pipe, which holds the loser
	// between its plan and its commit until the warning is read.
	loser := lakesql(t, warehouse)
	loser.Stdin = strings.NewReader("ALTER TABLE t SET TBLPROPERTIES ('" + strings.Repeat(" ", 1<<21) + "delta.appendOnly' = 'x')")
	stderr, err := loser.StderrPipe()
	if err == nil {
		err = loser.Start()
	}
	if err == nil {
		_, err = stderr.Read(make([]byte, 1))
	}
	if err != nil {
		t.Fatal(err)
	}
	run("ALTER TABLE t SET TBLPROPERTIES ('team' = 'winner')")
	messages, err := io.ReadAll(stderr)
	if code := exitCode(loser.Wait()); code != 4 || err != nil {
		t.Errorf("exit %d, %v: %s", code, err, messages[max(0, len(messages)-500):])
	}
}

func TestResultsSentToTheLogLeaveItWhole(t *testing.T) {
	cmd := lakesql(t, "--csv", "-t", "-c", "SELECT 1;\n\\o /dev/stdout\nSELECT 2;\n\\o /dev/stderr\nSELECT 3;\n\\o\nSELECT 4")
	log, err := os.CreateTemp(t.TempDir(), "log")
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := errors.Join(cmd.Run(), log.Close()); err != nil {
		t.Fatal(err)
	}
	if text, err := os.ReadFile(log.Name()); string(text) != "1\n2\n3\n4\n" || err != nil {
		t.Errorf("the log holds %q, %v", text, err)
	}
}
