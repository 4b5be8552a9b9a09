//go:build !windows

package shell

import (
	"os"
	"os/exec"
	"syscall"
)

// systemCommand runs a command line as the system's shell reads it. The trap keeps Ctrl-C
// from ending that shell under a program that goes on.
func systemCommand(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", "trap : INT\n"+line) }

func wasInterrupted(state *os.ProcessState) bool {
	return state.ExitCode() == 128+int(syscall.SIGINT)
}
