package lineedit

import (
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

// terminal is the device, apart from its screen.
type terminal interface {
	// read returns the input that is there, or nothing if none comes in time.
	read(wait time.Duration) ([]byte, error)
	size() (columns, rows int)
	// enterRaw has keys handed over one at a time, and pastes bracketed.
	enterRaw() error
	leaveRaw()
	// suspend stops the process until its shell resumes it.
	suspend()
	// resumed reports once that the process was stopped from outside, and others have used the screen.
	resumed() bool
}

// console is the operating system's terminal.
type console struct {
	file      *os.File
	screen    io.Writer
	saved     *term.State
	continued chan os.Signal
	input     [4096]byte
}

const bracketPastes, leavePastes = "\x1b[?2004h", "\x1b[?2004l"

func (c *console) size() (columns, rows int) {
	columns, rows, err := term.GetSize(c.measured())
	if err != nil || columns == 0 || rows == 0 {
		return 80, 24
	}
	return columns, rows
}

func (c *console) enterRaw() (err error) {
	if c.saved, err = term.MakeRaw(int(c.file.Fd())); err != nil {
		return err
	}
	c.watchContinue()
	_, _ = io.WriteString(c.screen, bracketPastes)
	return nil
}

// leaveRaw fails only if the terminal is gone.
func (c *console) leaveRaw() {
	_ = term.Restore(int(c.file.Fd()), c.saved)
	_, _ = io.WriteString(c.screen, leavePastes)
}

func (c *console) resumed() bool {
	select {
	case <-c.continued:
		c.rawAgain()
		return true
	default:
		return false
	}
}

// rawAgain keeps the modes that enterRaw saved as those to go back to.
func (c *console) rawAgain() {
	_, _ = term.MakeRaw(int(c.file.Fd()))
	_, _ = io.WriteString(c.screen, bracketPastes)
}
