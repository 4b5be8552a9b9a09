package shell

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/table"
)

// display is how results are shown, beyond their format. It changes only between statements.
type display struct {
	// interactive says that a REPL is running, and so that someone is there to leave a pager.
	interactive bool
	// life ends with the REPL, and takes a pager or an editor with it.
	life context.Context
	// beforePager keeps the pager from taking a part of what was typed ahead for its own keys.
	beforePager func()
	noPager     bool
	// autoVertical prints a table that is too wide for the terminal vertically.
	autoVertical bool
	// redirect, unless nil, takes the results in place of standard output.
	redirect *os.File
}

// printResult prints a statement's rows. Those of a change are never paged: the work
// must not wait for a reader or end with one, and its outcome belongs on the screen.
func (c *Console) printResult(ctx context.Context, rows table.Rows, options render.Options, ofChange bool) error {
	if c.redirect != nil {
		options.Terminal = IsTerminal(c.redirect)
		return render.Write(c.redirect, rows, options)
	}
	options.Terminal, options.Width, options.Color = c.out.Terminal, c.out.columns(), c.out.Color
	options.AutoVertical, options.Interactive, options.Unrepeatable = c.autoVertical, c.interactive, ofChange
	if ofChange {
		return render.Write(c.results(), rows, options)
	}
	return c.paged(ctx, func(w io.Writer) error { return render.Write(w, rows, options) })
}

// page prints text, such as help, through the pager if it overflows the screen.
func (c *Console) page(ctx context.Context, text string) error {
	return c.paged(ctx, func(w io.Writer) error { return render.WriteText(w, text) })
}

// paged gives write the screen, and returns once the reader has left the pager, if it took one.
func (c *Console) paged(ctx context.Context, write func(io.Writer) error) error {
	command := pagerCommand()
	if !c.interactive || c.noPager || !c.out.Live || c.out.lines() == 0 || command == "" {
		return write(c.results())
	}
	pager := &pager{ctx: ctx, console: c, command: command, columns: c.out.width(), lines: c.out.lines()}
	defer pager.close()
	if err := write(pager); !errors.Is(err, errPagerLeft) && !errors.Is(context.Cause(ctx), errPagerLeft) {
		return err
	}
	return nil
}

type stopKey struct{}

// untilPagerLeft returns a context for a statement, which ends when its reader leaves the pager.
func (c *Console) untilPagerLeft(ctx context.Context) (context.Context, context.CancelFunc) {
	if !c.interactive {
		return ctx, func() {}
	}
	ctx, stop := context.WithCancelCause(ctx)
	return context.WithValue(ctx, stopKey{}, stop), func() { stop(nil) }
}

// results returns the writer for rows that go straight to standard output.
func (c *Console) results() io.Writer {
	if c.out.Terminal {
		return terminalRows{c}
	}
	return c.out
}

// terminalRows takes the terminal over from the progress bar.
type terminalRows struct{ console *Console }

func (r terminalRows) Write(data []byte) (int, error) {
	r.console.mutex.Lock()
	defer r.console.mutex.Unlock()
	r.console.meter.erase()
	r.console.printingRows = true
	return r.console.out.Write(data)
}
