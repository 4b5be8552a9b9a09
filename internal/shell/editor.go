package shell

import (
	"context"
	"os"
	"os/signal"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/lakesql/lakesql/internal/completion"
	"github.com/lakesql/lakesql/internal/highlight"
	"github.com/lakesql/lakesql/internal/lineedit"
)

// errDropped is the answer of a user who pressed Ctrl-C.
var errDropped = lineedit.ErrDropped

// editor is a line editor that knows SQL and the shell's commands.
type editor struct {
	// life ends the input when it is done.
	life  context.Context
	lines *lineedit.Editor
	sql   *completion.Completer
}

// newEditor returns an editor whose input ends when ctx does.
func newEditor(ctx context.Context, keyboard *os.File, screen Stream, s session) *editor {
	e := &editor{life: ctx, sql: completion.New(s.Names())}
	config := lineedit.Config{Keyboard: keyboard, Screen: screen, Plain: !screen.Live, Complete: e.complete}
	if screen.Color {
		config.Highlight = highlightEntry
	}
	e.lines = lineedit.New(config)
	return e
}

// readEntry reads lines until isWhole accepts their text. What was pasted is one
// entry. Ctrl-C gives errDropped, and Ctrl-D gives io.EOF with the unfinished text.
func (e *editor) readEntry(prompt string, isWhole func(text string) bool) (string, error) {
	const more = "..> "
	next := strings.Repeat(" ", max(0, uniseg.StringWidth(prompt)-len(more))) + more
	entry, err := e.lines.Read(e.life, lineedit.Prompt{First: prompt, Next: next, IsWhole: isWhole})
	idle := e.sql.Finish()
	if err != nil {
		return entry, err
	}
	// The session serves one caller at a time, and a hung disk ignores cancellation.
	waiting, stop := signal.NotifyContext(e.life, os.Interrupt)
	defer stop()
	select {
	case <-idle:
		return entry, nil
	case <-waiting.Done():
		return "", errDropped
	}
}

// ask reads one line in answer to a question. Nothing that was typed or pasted
// before the question was shown counts. Its errors are those of readEntry.
func (e *editor) ask(ctx context.Context, question string) (string, error) {
	return e.lines.Ask(ctx, question)
}

// hold makes what was typed ahead wait for another Enter.
func (e *editor) hold() { e.lines.Hold() }

// setAside keeps what was typed ahead for the next prompt.
func (e *editor) setAside() { e.lines.SetAside() }

// remember makes an entry reachable by the arrow keys and Ctrl-R.
func (e *editor) remember(entry string) { e.lines.Remember(entry) }

func highlightEntry(text string) []lineedit.Span {
	sql, _ := withoutCommands(text)
	return highlight.SQL(sql)
}
