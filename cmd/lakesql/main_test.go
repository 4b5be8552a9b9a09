package main

import (
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lakesql/lakesql/executor"
)

// TestMain puts this package's main on the PATH as lakesql.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"lakesql": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "save-as-windows": saveAsWindows},
	})
}

// exits CODE PROGRAM ARGS... runs a program and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if code := strconv.Itoa(exitCode(ts.Exec(args[1], args[2:]...))); code != args[0] {
		ts.Fatalf("exit code %s, want %s", code, args[0])
	}
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// save-as-windows FILE rewrites a file in UTF-16 with a byte order mark and CRLF.
func saveAsWindows(ts *testscript.TestScript, _ bool, args []string) {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n"))) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o600))
}

func TestMemoryLimitBindsTheRuntime(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	t.Setenv("GOTRACEBACK", "single")
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	for limit, want := range map[int64]int64{1000 << 20: 900 << 20, 1 << 20: 64 << 20} {
		if tuneRuntime(executor.Config{MemoryLimit: limit}); debug.SetMemoryLimit(-1) != want || debug.SetGCPercent(100) != gcPercent {
			t.Errorf("a limit of %d gave the runtime %d, want %d", limit, debug.SetMemoryLimit(-1), want)
		}
	}
}

func TestFlagsReachTheSession(t *testing.T) {
	got, err := parseFlags(strings.Fields("-readonly --memory-limit 512MB --threads=3 -v a=1,2=3 -c -csv_x --var=b= -csv"), func(string) string { return "lake" })
	if err != nil {
		t.Fatal(err)
	}
	session := got.shell.Session
	if !session.ReadOnly || session.MemoryLimit != 512<<20 || session.Threads != 3 || session.Warehouse != "lake" ||
		got.shell.Vars["a"] != "1,2=3" || len(got.shell.Vars) != 2 || got.shell.Format.String() != "csv" || len(got.inputs) != 1 {
		t.Errorf("got %+v", got)
	}
}
