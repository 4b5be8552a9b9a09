package shell

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/secret"
)

// Stream is an output, and what may be drawn on it.
type Stream struct {
	io.Writer
	// Terminal says that a person is reading.
	Terminal bool
	// Live allows redrawing a line, and Color allows colour.
	Live, Color bool
	// Measure returns the present width. It may be nil.
	Measure func() int
	// measureLines is to the height what Measure is to the width.
	measureLines func() int
}

// StreamOf finds out what a file can show, honouring NO_COLOR and TERM=dumb.
func StreamOf(file *os.File) Stream {
	terminal := IsTerminal(file)
	live := terminal && os.Getenv("TERM") != "dumb"
	return Stream{Writer: file, Terminal: terminal, Live: live, Color: live && os.Getenv("NO_COLOR") == "", Measure: func() int {
		width, _, _ := term.GetSize(int(file.Fd())) // zero if it is no terminal
		return width
	}, measureLines: func() int {
		_, height, _ := term.GetSize(int(file.Fd()))
		return height
	}}
}

// IsTerminal reports whether a file is a terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// columns returns the terminal's present width, or 0 if that is unknown.
func (s Stream) columns() int {
	if s.Measure == nil {
		return 0
	}
	return s.Measure()
}

// lines returns the terminal's present height, or 0 if that is unknown.
func (s Stream) lines() int {
	if s.measureLines == nil {
		return 0
	}
	return s.measureLines()
}

// width is columns, with a guess for an unknown one.
func (s Stream) width() int { return cmp.Or(s.columns(), 80) }

// paragraph makes a message printable, and on a terminal breaks it between words.
func (s Stream) paragraph(text string) string { return s.hanging(text, 2) }

// hanging is paragraph, with the lines after the first indented by so many cells.
func (s Stream) hanging(text string, indent int) string {
	if text = render.Printable(text); s.columns() == 0 {
		return text
	}
	return render.Paragraph(text, s.columns(), indent)
}

// print ignores errors: there is nowhere left to report them.
func (s Stream) print(text string) { _, _ = io.WriteString(s, text) }

// style is the parameter of an ANSI colour code.
type style string

const (
	errorStyle   style = "1;31"
	warningStyle style = "33"
	asideStyle   style = "2"
)

func (s Stream) paint(with style, text string) string {
	if !s.Color {
		return text
	}
	return fmt.Sprintf("\x1b[%sm%s\x1b[0m", with, text)
}

// Console keeps rows, messages and the progress bar out of each other's way. It
// may be used concurrently.
type Console struct {
	out, messages Stream
	display
	// Quiet drops notices and progress, but not warnings and errors.
	Quiet bool
	// JSON makes each message a JSON object on a line, and adds events that text leaves out.
	JSON    bool
	now     func() time.Time
	secrets secret.Redactor
	// run and row say, in events, what is running. They change only between statements.
	run int
	row string
	// paused is how long the running statement has waited for the user.
	paused time.Duration

	mutex sync.Mutex
	meter *meter
	// printingRows says that the statement's rows have begun to reach the terminal.
	printingRows bool
	// postponed, unless nil, collects the messages that come while a pager has the screen.
	postponed *strings.Builder
}

// NewConsole returns a console that writes rows to out and all else to messages.
func NewConsole(out, messages Stream) *Console {
	return &Console{out: out, messages: messages, now: time.Now}
}

func (c *Console) notify(notice fault.Notice) {
	notice.Message = c.secrets.Redact(notice.Message)
	switch {
	case c.JSON:
		c.logNotice(notice)
	case notice.Warning:
		if c.Quiet && !strings.Contains(notice.Message, c.row) {
			notice.Message = "for " + c.row + ": " + notice.Message // no notice has announced the row
		}
		c.say(c.messages.paint(warningStyle, c.messages.paragraph(notice.String())))
	default:
		c.aside(c.messages.paragraph(notice.String()))
	}
}

// aside prints a line that Quiet drops.
func (c *Console) aside(line string) {
	if !c.Quiet {
		c.say(c.messages.paint(asideStyle, line))
	}
}

func (c *Console) say(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.postponed != nil {
		c.postponed.WriteString(text + "\n")
		return
	}
	c.meter.erase()
	c.messages.print(text + "\n")
}

// pauseClock keeps the time until resume out of what \timing shows.
func (c *Console) pauseClock() (resume func()) {
	from := c.now()
	return func() { c.paused += c.now().Sub(from) }
}

// lendScreen holds messages and progress back while another program draws.
func (c *Console) lendScreen() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.meter.erase()
	c.printingRows, c.postponed = true, &strings.Builder{}
}

func (c *Console) takeScreenBack() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.messages.print(c.postponed.String())
	c.postponed = nil
}

func (c *Console) endStatement() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.meter.erase()
	c.meter, c.printingRows = nil, false
}
