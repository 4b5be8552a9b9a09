//go:build unix

package lineedit

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// normalLineLimit is how much of a line a terminal keeps in its normal mode.
var normalLineLimit = func() int {
	if runtime.GOOS == "linux" {
		return 4095
	}
	return 1023
}()

func (c *console) measured() int { return int(c.file.Fd()) }

func (c *console) read(wait time.Duration) ([]byte, error) {
	descriptor := int(c.file.Fd())
	for {
		// macOS cannot poll a terminal.
		var readable unix.FdSet
		readable.Set(descriptor)
		timeout := unix.NsecToTimeval(wait.Nanoseconds())
		ready, err := unix.Select(descriptor+1, &readable, nil, nil, &timeout)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || ready == 0 {
			return nil, err
		}
		switch count, err := unix.Read(descriptor, c.input[:]); {
		case errors.Is(err, unix.EINTR), errors.Is(err, unix.EAGAIN):
		case err != nil:
			return nil, err
		case count == 0:
			return nil, io.EOF
		default:
			return c.input[:count], nil
		}
	}
}

// watchContinue also forgets a stop from before, which left the normal mode in force.
func (c *console) watchContinue() {
	if c.continued == nil {
		c.continued = make(chan os.Signal, 1)
		signal.Notify(c.continued, unix.SIGCONT)
	}
	select {
	case <-c.continued:
	default:
	}
}

func (c *console) suspend() {
	c.leaveRaw()
	if unix.Kill(0, unix.SIGTSTP) == nil {
		// The stop takes a moment, and never comes where no shell could resume us.
		select {
		case <-c.continued:
		case <-time.After(time.Second):
		}
	}
	c.rawAgain()
}
