//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

const (
	prompt           = "lakesql> "
	ctrlC, ctrlD, up = "\x03", "\x04", "\x1b[A"
)

// pasted returns the keys that a terminal sends for a bracketed paste.
func pasted(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

// terminal is the user's side of a program on a pseudo-terminal.
type terminal struct {
	t    *testing.T
	cmd  *exec.Cmd
	file *os.File
	// unread is what was shown after the last match.
	unread string
}

// startTerminal runs a command from lakesql(), whose Env and Dir the caller may have changed.
func startTerminal(t *testing.T, cmd *exec.Cmd, rows, columns uint16) *terminal {
	t.Helper()
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: rows, Cols: columns})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return &terminal{t: t, cmd: cmd, file: file}
}

// openTerminal returns a REPL of 40 rows and 100 columns, without colour, at its first prompt.
func openTerminal(t *testing.T, args ...string) *terminal {
	t.Helper()
	user := startTerminal(t, lakesql(t, args...), 40, 100)
	user.press("", prompt)
	return user
}

// press sends keys, then waits for each text to be shown in turn. It returns what
// was shown up to the end of the last, with the terminal's \r\n for a line break.
func (u *terminal) press(keys string, texts ...string) string {
	u.t.Helper()
	// Both directions have small buffers, so a long paste is sent while its echo is read.
	sent := make(chan error, 1)
	go func() {
		_, err := u.file.WriteString(keys)
		sent <- err
	}()
	var shown strings.Builder
	buffer := make([]byte, 1<<16)
	for _, text := range texts {
		for !strings.Contains(u.unread, text) {
			n, err := u.file.Read(buffer)
			if err != nil {
				u.t.Fatalf("after %.200q, %q never came: %v\n%q", keys, text, err, u.unread)
			}
			passed := max(0, len(u.unread)-1<<14)
			shown.WriteString(u.unread[:passed])
			u.unread = u.unread[passed:] + string(buffer[:n])
		}
		before, after, _ := strings.Cut(u.unread, text)
		shown.WriteString(before + text)
		u.unread = after
	}
	if err := <-sent; err != nil {
		u.t.Fatal(err)
	}
	return shown.String()
}

func (u *terminal) resize(rows, columns uint16) {
	u.t.Helper()
	if err := pty.Setsize(u.file, &pty.Winsize{Rows: rows, Cols: columns}); err != nil {
		u.t.Fatal(err)
	}
}

// expectExit returns what was still shown.
func (u *terminal) expectExit(want int) string {
	u.t.Helper()
	rest, _ := io.ReadAll(u.file) // Linux ends a terminal with an error
	if code := exitCode(u.cmd.Wait()); code != want {
		u.t.Errorf("exit code %d, want %d, after %q", code, want, rest)
	}
	return u.unread + string(rest)
}
