package shell

import (
	"io"
	"os"

	"golang.org/x/term"
)

// saveTerminal returns a function that puts a terminal's modes back, which a program that is killed does not.
func saveTerminal(screen io.Writer) (restore func()) {
	if file, ok := screen.(*os.File); ok {
		if state, err := term.GetState(int(file.Fd())); err == nil {
			return func() { _ = term.Restore(int(file.Fd()), state) } // fails only if the terminal is gone
		}
	}
	return func() {}
}
