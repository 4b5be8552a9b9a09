package shell

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/chzyer/readline"
	"golang.org/x/term"
)

// editor reads lines from a terminal. To readline it adds pasting that keeps
// tabs, and an end of input that never submits a half-typed line.
type editor struct {
	lines  *readline.Instance
	keys   *keyReader
	cancel io.Closer
	// completer and tabWasPasted belong to readline's goroutine while a line is read.
	completer    *completer
	tabWasPasted bool
	screen       Stream
}

// newEditor returns an editor whose input ends when ctx does.
func newEditor(ctx context.Context, keyboard *os.File, screen Stream, completer *completer) (*editor, error) {
	input := readline.NewCancelableStdin(keyboard)
	context.AfterFunc(ctx, func() { _ = input.Close() })
	e := &editor{keys: &keyReader{input: bufio.NewReader(input)}, cancel: input, completer: completer, screen: screen}
	mode := &rawMode{descriptor: int(keyboard.Fd()), screen: screen}
	var err error
	e.lines, err = readline.NewEx(&readline.Config{
		Stdin:                  io.NopCloser(e.keys),
		Stdout:                 screen,
		Stderr:                 screen,
		HistoryLimit:           historyLimit,
		HistorySearchFold:      true,
		DisableAutoSaveHistory: true,
		EOFPrompt:              "\n",
		AutoComplete:           e,
		Listener:               e,
		FuncFilterInputRune:    e.filterKey,
		FuncGetWidth:           screen.width,
		FuncIsTerminal:         func() bool { return true },
		FuncMakeRaw:            mode.enter,
		FuncExitRaw:            mode.leave,
	})
	return e, err
}

// errDropped is the answer of a user who pressed Ctrl-C.
var errDropped = errors.New("the entry was dropped")

// readEntry reads lines until isWhole accepts their text. What was pasted is one
// entry. Ctrl-C gives errDropped, and Ctrl-D gives io.EOF with the unfinished text.
func (e *editor) readEntry(prompt string, isWhole func(text string) bool) (string, error) {
	for e.completer.earlier = ""; ; prompt = strings.Repeat(" ", max(0, len(prompt)-len("..> "))) + "..> " {
		line, err := e.readLine(prompt)
		text := e.completer.earlier + line
		if errors.Is(err, readline.ErrInterrupt) {
			return "", errDropped
		} else if err != nil || isWhole(text) {
			return text, err
		}
		e.completer.earlier = text + "\n"
	}
}

// ask reads one line in answer to a question. Nothing that was typed or pasted
// before the question was shown counts. Its errors are those of readEntry.
func (e *editor) ask(_ context.Context, question string) (string, error) {
	return e.readEntry(question, func(string) bool { return true })
}

// readLine returns readline.ErrInterrupt for Ctrl-C and io.EOF for Ctrl-D.
func (e *editor) readLine(prompt string) (string, error) {
	e.lines.SetPrompt(prompt)
	line, err := e.lines.Readline()
	if e.keys.ended.Load() {
		return "", io.EOF // readline would act as if Enter had been pressed
	}
	return line, err
}

// remember makes an entry reachable by the arrow keys and Ctrl-R.
func (e *editor) remember(entry string) {
	_ = e.lines.SaveHistory(entry) // fails only on a file, and readline is given none
}

func (e *editor) close() {
	_ = e.cancel.Close()
	_ = e.lines.Close() // fails only if the terminal is gone
}

func (e *editor) filterKey(key rune) (rune, bool) {
	if e.tabWasPasted = key == pastedTab; e.tabWasPasted {
		return readline.CharTab, true
	}
	return key, true
}

// Do gives readline the endings that Tab offers, and the length of what they follow.
func (e *editor) Do(line []rune, cursor int) ([][]rune, int) {
	if e.tabWasPasted {
		return [][]rune{{'\t'}}, 0
	}
	word, candidates := e.completer.complete(string(line[:cursor]), string(line[cursor:]))
	typed := len([]rune(word))
	endings, tooWide := make([][]rune, len(candidates)), false
	for i, candidate := range candidates {
		endings[i] = []rune(candidate)[typed:]
		tooWide = tooWide || (readline.Runes{}).WidthAll([]rune(candidate))+2 > e.screen.width()
	}
	if tooWide && len(endings) > 1 {
		// readline divides by the number of candidates that fit on a line.
		shared, _ := readline.Runes{}.Aggregate(endings)
		return [][]rune{shared}, typed
	}
	return endings, typed
}

// OnChange respells a name that Tab has completed, since readline only appends.
func (e *editor) OnChange(line []rune, cursor int, key rune) ([]rune, int, bool) {
	if key != readline.CharTab || e.tabWasPasted {
		return nil, 0, false
	}
	before := string(line[:cursor])
	respelled := e.completer.respell(before)
	return append([]rune(respelled), line[cursor:]...), len([]rune(respelled)), respelled != before
}

// rawMode hands keys over one at a time, and asks the terminal to bracket pastes.
type rawMode struct {
	descriptor int
	screen     Stream
	saved      *term.State
}

func (m *rawMode) enter() (err error) {
	if m.saved, err = term.GetState(m.descriptor); err != nil {
		return err
	}
	if m.screen.Live {
		m.screen.print("\x1b[?2004h")
	}
	// Unlike term.MakeRaw, this still turns \n into a new line on output.
	_, err = readline.MakeRaw(m.descriptor)
	return err
}

func (m *rawMode) leave() error {
	saved := m.saved
	if m.saved = nil; saved == nil {
		return nil
	}
	if m.screen.Live {
		m.screen.print("\x1b[?2004l")
	}
	return term.Restore(m.descriptor, saved)
}

const (
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	// pastedTab, a Unicode noncharacter, carries a tab past readline's key bindings.
	pastedTab = '\ufdd0'
)

// keyReader passes keys on, marking the tabs inside a bracketed paste.
type keyReader struct {
	input   *bufio.Reader
	recent  string
	pasting bool
	ended   atomic.Bool
}

// Read returns one key. readline's buffer always has room for it.
func (k *keyReader) Read(buffer []byte) (int, error) {
	key, err := k.input.ReadByte()
	if err != nil {
		k.ended.Store(true)
		return 0, io.EOF
	}
	k.recent = k.recent[max(0, len(k.recent)+1-len(pasteStart)):] + string([]byte{key})
	k.pasting = k.recent == pasteStart || k.pasting && k.recent != pasteEnd
	if key == '\t' && k.pasting {
		return copy(buffer, string(pastedTab)), nil
	}
	return copy(buffer, []byte{key}), nil
}
