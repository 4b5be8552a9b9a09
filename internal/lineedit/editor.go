// Package lineedit lets a person edit text of several lines at a terminal's prompt.
//
// A paste arrives in one piece, and its tabs and line breaks are text and never keys,
// whether or not the terminal brackets it. No text reaches the screen as a control code.
// The terminal is read, and its modes are changed, only during Read, Ask and SetAside.
package lineedit

import (
	"context"
	"errors"
	"io"
	"os"
	"time"
)

// ErrDropped is the answer of a user who pressed Ctrl-C.
var ErrDropped = errors.New("the entry was dropped")

// Config describes an editor. Highlight and Complete may be nil.
type Config struct {
	Keyboard *os.File
	Screen   io.Writer
	// Plain leaves editing to the terminal itself, for a screen that cannot be redrawn.
	Plain     bool
	Highlight func(text string) []Span
	Complete  func(text string, cursor int) Completion
}

// Span colours the bytes from Start up to End. Style is the parameter of an ANSI colour code.
type Span struct {
	Start, End int
	Style      string
}

// Prompt is what stands before the lines of an entry.
type Prompt struct {
	First, Next string
	// IsWhole says whether Enter submits the text, or starts another line.
	IsWhole func(text string) bool
}

// Editor keeps what lasts from one entry to the next.
type Editor struct {
	config   Config
	terminal terminal
	keys     keyboard
	history  []string
	// killed is what Ctrl-Y puts back.
	killed string
	// holding keeps what was typed ahead from being submitted.
	holding bool
}

// New returns an editor. It leaves the terminal alone.
func New(config Config) *Editor {
	return newEditor(config, &console{file: config.Keyboard, screen: config.Screen})
}

func newEditor(config Config, terminal terminal) *Editor {
	return &Editor{config: config, terminal: terminal, keys: keyboard{terminal: terminal}}
}

// Remember makes an entry reachable by the arrow keys and Ctrl-R.
func (e *Editor) Remember(entry string) {
	if len(e.history) == 0 || e.history[len(e.history)-1] != entry {
		e.history = append(e.history, entry)
	}
}

// Hold makes whatever has been typed ahead wait at the next prompt for another Enter.
func (e *Editor) Hold() { e.holding = true }

// SetAside keeps what has been typed ahead for the next prompt, out of another program's reach.
func (e *Editor) SetAside() {
	if !e.config.Plain && e.terminal.enterRaw() == nil {
		e.keys.collectTypeAhead(0) // Read looks for cut lines
		e.terminal.leaveRaw()
	}
}

// Read returns the next entry, with \n between its lines. Ctrl-C gives ErrDropped.
// Ctrl-D, a lost terminal and the end of ctx give io.EOF, with the unsubmitted text.
func (e *Editor) Read(ctx context.Context, prompt Prompt) (string, error) {
	return e.read(ctx, &entry{prompt: prompt, history: e.history, highlight: e.config.Highlight, complete: e.config.Complete})
}

// Ask returns a line that was typed after the question was shown. It discards what
// was typed ahead, and takes no paste. Its errors are those of Read.
func (e *Editor) Ask(ctx context.Context, question string) (string, error) {
	return e.read(ctx, &entry{prompt: Prompt{First: question, IsWhole: func(string) bool { return true }}, asking: true})
}

func (e *Editor) read(ctx context.Context, n *entry) (string, error) {
	n.editor, n.recalled = e, len(n.history)
	defer func() { e.holding = false }()
	if e.config.Plain || e.terminal.enterRaw() != nil {
		return n.readPlain(ctx)
	}
	defer e.terminal.leaveRaw()
	n.display = display{out: e.config.Screen}
	n.takeTypeAhead()
	err := n.edit(ctx)
	last := n.view()
	if errors.Is(err, ErrDropped) {
		last.text += "^C"
	}
	columns, _ := e.terminal.size()
	n.display.finish(last, columns)
	return n.text, err
}

// entry is the state of one call of Read or Ask.
type entry struct {
	buffer
	editor    *Editor
	prompt    Prompt
	asking    bool
	highlight func(text string) []Span
	complete  func(text string, cursor int) Completion
	display   display
	// note is shown under the text until the next key.
	note string
	menu *menu

	history []string
	// recalled is the index in history of the text, and drafts holds the edits of the others.
	recalled int
	drafts   map[int]string
	search   *search

	undo []buffer
	last keyName
	// afterKill is how the last key that killed text left it.
	afterKill buffer
}

func (n *entry) takeTypeAhead() {
	keys := &n.editor.keys
	if n.asking {
		if keys.discard() {
			n.note = typedTooSoon
		}
		return
	}
	var wait time.Duration
	if n.editor.holding {
		wait = idleWait // the rest of a paste may still be on its way
	}
	switch {
	case keys.collectTypeAhead(wait):
		n.note = "Not run: the terminal may have cut a long line while the last statement ran. Ctrl-C drops it; then paste again."
	case n.editor.holding && keys.submitsTypeAhead():
		n.note = "Not run, because of the failure above. Enter runs it, Ctrl-C drops it."
	default:
		return
	}
	n.insert(keys.typeAheadText())
	keys.pending = nil
}

// edit takes keys until the entry is submitted or given up.
func (n *entry) edit(ctx context.Context) error {
	keys, terminal := &n.editor.keys, n.editor.terminal
	for stale := true; ctx.Err() == nil; {
		if terminal.resumed() {
			n.display.forget()
			stale = true
		}
		columns, rows := terminal.size()
		if (stale || columns != n.display.columns || rows != n.display.rows) && len(keys.pending) == 0 {
			n.display.draw(n.view(), columns, rows)
			stale = false
		}
		pressed, err := keys.next()
		if err != nil {
			break
		}
		if pressed.name == noKey {
			continue
		}
		if submitted, err := n.press(pressed); submitted || err != nil {
			return err
		}
		stale = true
	}
	return io.EOF
}

func (n *entry) view() view {
	v := view{buffer: n.buffer, first: n.prompt.First, next: n.prompt.Next, note: n.note, menu: n.menu}
	if n.highlight != nil {
		v.spans = n.highlight(n.text)
	}
	if n.search != nil {
		v.note = n.search.status()
	}
	return v
}
