package shell

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
)

const (
	// lessDefaults pass colour through, and leave the last page on the screen.
	lessDefaults = "FRX"
	// replayBytes is well above what a pipe takes in for a pager that never reads.
	replayBytes = 1 << 20
	// linesAfterResult are kept free for the prompt.
	linesAfterResult = 1
)

var errPagerLeft = errors.New("the reader left the pager")

// pagerCommand returns the pager's command line, or "" for none.
func pagerCommand() string {
	for _, name := range []string{"LAKESQL_PAGER", "PAGER"} {
		if command, set := os.LookupEnv(name); set {
			return strings.TrimSpace(command)
		}
	}
	if _, err := exec.LookPath("less"); err == nil {
		return "less"
	}
	return ""
}

// pager holds output back until it overflows the screen, and from then on streams it to a program.
type pager struct {
	// ctx ends at Ctrl-C, which the program gets too.
	ctx            context.Context
	console        *Console
	command        string
	columns, lines int

	state pagerState
	// held is the output so far, for printing without the program. It is dropped beyond replayBytes.
	held    []byte
	dropped bool
	input   io.WriteCloser
	// ended gives the program's failure, or nil once the reader has left it.
	ended chan error
	// failure is told after the output, where it is seen.
	failure error
}

type pagerState uint8

const (
	holding pagerState = iota
	paging
	bypassed
	left
)

func (p *pager) Write(data []byte) (int, error) {
	switch p.state {
	case bypassed:
		return p.console.results().Write(data)
	case left:
		return 0, errPagerLeft
	}
	unsent := data
	if p.dropped = p.dropped || p.state == paging && len(p.held) > replayBytes; p.dropped {
		p.held = nil
	} else {
		p.held = append(p.held, data...)
	}
	if p.state == holding {
		if !p.overflows() {
			return len(data), nil
		}
		if err := p.start(); err != nil {
			return len(data), p.bypass(err)
		}
		unsent = p.held
	}
	resume := p.console.pauseClock()
	_, err := p.input.Write(unsent)
	if resume(); err != nil {
		return len(data), p.wait()
	}
	return len(data), nil
}

func (p *pager) overflows() bool {
	taken := linesAfterResult
	for line := range strings.Lines(string(p.held)) {
		if taken += 1 + max(render.Width(strings.TrimSuffix(line, "\n"))-1, 0)/p.columns; taken > p.lines {
			return true
		}
	}
	return false
}

func (p *pager) start() (err error) {
	process := systemCommand(p.console.life, p.command)
	process.Stdout, process.Stderr = p.console.out.Writer, p.console.messages.Writer
	// Of two values the last counts, so the user's win. Results are UTF-8 whatever the locale says.
	process.Env = append([]string{"LESS=" + lessDefaults, "LESSCHARSET=utf-8"}, os.Environ()...)
	if p.input, err = process.StdinPipe(); err != nil {
		return err
	}
	restore := saveTerminal(p.console.out.Writer)
	p.console.lendScreen()
	p.console.beforePager()
	if err := process.Start(); err != nil {
		p.console.takeScreenBack()
		return err
	}
	p.state, p.ended = paging, make(chan error, 1)
	go func() {
		err := process.Wait()
		restore()
		if p.ctx.Err() != nil || wasInterrupted(process.ProcessState) {
			err = nil
		}
		// A query may go a long time without a row, and would not notice the closed pipe.
		if stop, ok := p.ctx.Value(stopKey{}).(context.CancelCauseFunc); ok && err == nil {
			stop(errPagerLeft)
		}
		p.ended <- err
	}()
	return nil
}

// wait lets the program end. It returns errPagerLeft unless the screen has taken the program's place.
func (p *pager) wait() error {
	defer p.console.pauseClock()()
	_ = p.input.Close() // the program may have gone already
	err := <-p.ended
	p.console.takeScreenBack()
	switch p.state = left; {
	case err == nil:
	case p.dropped:
		p.console.notify(fault.Warningf("the pager %q failed (%v), and may not have shown all of the result", p.command, err))
	default:
		return p.bypass(err)
	}
	return errPagerLeft
}

// bypass prints to the screen what a failed program was given, and sends the rest there too.
func (p *pager) bypass(cause error) error {
	p.state, p.console.noPager = bypassed, true
	_, err := p.console.results().Write(p.held)
	p.failure = cause
	return err
}

// close prints what fitted the screen, or else waits for the reader.
func (p *pager) close() {
	// There is nowhere left to report a terminal's error.
	switch {
	case p.state == holding && len(p.held) > 0:
		_, _ = p.console.results().Write(p.held)
	case p.state == paging:
		_ = p.wait()
	}
	if p.failure != nil {
		p.console.notify(fault.Warningf("the pager %q failed (%v), so paging is now off; LAKESQL_PAGER names the program", p.command, p.failure))
	}
}
