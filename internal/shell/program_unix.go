//go:build !windows

package shell

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"time"
)

// oneProgram matches a command line that is a program and its arguments.
var oneProgram = regexp.MustCompile(`^[^\s=|&;()]+([ \t][^\n|&;()]*)?$`)

// systemCommand runs a command line as the system's shell reads it, until ctx ends. A lone program takes
// that shell's place, so that signals reach it. Else a trap keeps Ctrl-C from ending the shell under its programs.
func systemCommand(ctx context.Context, line string) *exec.Cmd {
	start := "trap : INT\n"
	if oneProgram.MatchString(line) {
		start = "exec "
	}
	command := exec.CommandContext(ctx, "/bin/sh", "-c", start+line)
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, 2*time.Second
	return command
}

func wasInterrupted(state *os.ProcessState) bool {
	status, _ := state.Sys().(syscall.WaitStatus)
	return status.Signal() == syscall.SIGINT || state.ExitCode() == 128+int(syscall.SIGINT)
}
