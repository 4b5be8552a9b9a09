package lineedit

import (
	"bytes"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// idleWait is how often a resize, a signal or the end of the context is looked for.
	idleWait = 100 * time.Millisecond
	// burstGap is the longest pause inside one burst of input. Nobody types faster.
	burstGap = 25 * time.Millisecond

	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
)

// keyName is a key's control character, or what a terminal sends for it.
type keyName string

// The names that are not sent as they stand.
const (
	noKey keyName = ""
	typed keyName = "typed"
	// pasted is text that came in brackets, or as several lines at once.
	pasted keyName = "pasted"
)

type key struct {
	name keyName
	text string
}

// keyboard tells keys from pastes in what a terminal sends.
type keyboard struct {
	terminal terminal
	pending  []byte
	// searched is how much of an unfinished bracketed paste is known not to hold its end.
	searched int
	err      error
}

// fill reports whether more input came in time.
func (k *keyboard) fill(wait time.Duration) bool {
	if k.err != nil {
		return false
	}
	var data []byte
	data, k.err = k.terminal.read(wait)
	k.pending = append(k.pending, data...)
	return len(data) > 0
}

// settle reads up to a pause.
func (k *keyboard) settle(pause time.Duration) {
	for more := true; more; {
		more = k.fill(pause)
	}
}

// discard drops all input up to a pause, and reports whether there was any.
func (k *keyboard) discard() bool {
	k.settle(idleWait)
	found := len(k.pending) > 0
	k.pending, k.searched = nil, 0
	return found
}

// collectTypeAhead takes what came while the terminal was in its normal mode, and
// reports whether a part of it may be lost.
func (k *keyboard) collectTypeAhead(wait time.Duration) (cut bool) {
	if k.fill(wait) {
		k.settle(max(wait, burstGap))
	}
	// Linux keeps a Ctrl-D of that mode as a zero byte.
	k.pending = bytes.ReplaceAll(k.pending, []byte{0}, []byte(ctrlD))
	return k.hasCutLine()
}

func (k *keyboard) hasCutLine() bool {
	return slices.ContainsFunc(bytes.FieldsFunc(k.pending, isLineEnd), func(line []byte) bool { return len(line) >= normalLineLimit })
}

// submitsTypeAhead reports whether the input starts with text that has an Enter in or after it.
func (k *keyboard) submitsTypeAhead() bool {
	return bytes.ContainsFunc(k.pending, isLineEnd) && strings.TrimSpace(k.typeAheadText()) != ""
}

// typeAheadText is the waiting input as text, without its last line break.
func (k *keyboard) typeAheadText() string {
	text := strings.NewReplacer(pasteStart, "", pasteEnd, "", string(ctrlD), "").Replace(string(k.pending))
	return strings.TrimSuffix(unixLines(text), "\n")
}

// next returns the next key, or noKey after a short wait.
func (k *keyboard) next() (key, error) {
	if len(k.pending) == 0 && !k.fill(idleWait) {
		return key{}, k.err
	}
	switch first := k.pending[0]; {
	case first == '\x1b':
		return k.escape()
	case isText(first):
		return k.text(), nil
	}
	return key{name: keyName(k.take(1))}, nil
}

func (k *keyboard) take(count int) string {
	taken := string(k.pending[:count])
	k.pending = k.pending[count:]
	return taken
}

func isText(b byte) bool { return b >= ' ' && b != 0x7f || b == '\t' || isLineEnd(rune(b)) }

func isLineEnd(r rune) bool { return r == '\r' || r == '\n' }

func unixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// text reads a run of text. Only a Tab or an Enter that ends its burst is a key:
// any other is part of a paste that the terminal did not bracket.
func (k *keyboard) text() key {
	run := k.textRun()
	if bytes.ContainsAny(run, "\t\r\n") || !utf8.Valid(run) {
		k.settle(burstGap)
		run = k.textRun()
	}
	if text := string(run); text == "\r" || text == "\n" || text == "\r\n" {
		k.take(len(run))
		return key{name: enter}
	}
	if len(bytes.Trim(run, "\t")) == 0 {
		return key{name: keyName(k.take(1))}
	}
	body := bytes.TrimSuffix(bytes.TrimSuffix(run, []byte("\n")), []byte("\r"))
	if len(body) == len(run) {
		body = bytes.TrimRight(run, "\t")
	}
	text := unixLines(k.take(len(body)))
	if strings.Contains(text, "\n") {
		return key{name: pasted, text: text}
	}
	return key{name: typed, text: text}
}

func (k *keyboard) textRun() []byte {
	if end := slices.IndexFunc(k.pending, func(b byte) bool { return !isText(b) }); end >= 0 {
		return k.pending[:end]
	}
	return k.pending
}

func (k *keyboard) escape() (key, error) {
	if bytes.HasPrefix(k.pending, []byte(pasteStart)) {
		return k.bracketedPaste()
	}
	if length := sequenceLength(k.pending); length > 0 {
		return key{name: keyName(k.take(length))}, nil
	}
	if k.fill(idleWait) {
		return k.escape()
	}
	return key{name: keyName(k.take(len(k.pending)))}, nil
}

// sequenceLength measures the escape sequence that input starts with, and is 0 if it is unfinished.
func sequenceLength(input []byte) int {
	switch {
	case len(input) < 2:
		return 0
	case input[1] == '\x1b':
		return 1
	case input[1] != '[' && input[1] != 'O':
		_, size := utf8.DecodeRune(input[1:])
		return 1 + size
	}
	if last := slices.IndexFunc(input[2:], func(b byte) bool { return b < ' ' || b >= '@' }); last >= 0 {
		return last + 3
	}
	return 0
}

// bracketedPaste waits for the paste's end however slowly it comes. So that a lost
// end cannot trap the user, a Ctrl-C that is followed by a pause gives it up.
func (k *keyboard) bracketedPaste() (key, error) {
	for {
		if end := bytes.Index(k.pending[k.searched:], []byte(pasteEnd)); end >= 0 {
			whole := k.take(k.searched + end + len(pasteEnd))
			k.searched = 0
			return key{name: pasted, text: unixLines(whole[len(pasteStart) : len(whole)-len(pasteEnd)])}, nil
		}
		k.searched = len(k.pending) - len(pasteEnd)
		if k.fill(idleWait) {
			continue
		}
		if bytes.HasSuffix(k.pending, []byte(ctrlC)) {
			k.pending, k.searched = nil, 0
			return key{name: ctrlC}, nil
		}
		return key{}, k.err
	}
}
