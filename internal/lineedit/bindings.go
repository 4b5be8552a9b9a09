package lineedit

import (
	"io"
	"slices"
	"strings"
)

// The keys that code names.
const (
	enter     keyName = "\r"
	tab       keyName = "\t"
	shiftTab  keyName = "\x1b[Z"
	escape    keyName = "\x1b"
	backspace keyName = "\x7f"
	ctrlC     keyName = "\x03"
	ctrlD     keyName = "\x04"
	ctrlG     keyName = "\x07"
	ctrlH     keyName = "\x08"
	ctrlR     keyName = "\x12"
	ctrlS     keyName = "\x13"
	undoKey   keyName = "\x1f"
)

const (
	typeTheAnswer = "Pasted text is no answer. Type it."
	typedTooSoon  = "What was typed before the question was dropped."
	undoLimit     = 100
)

func ctrl(letter byte) keyName { return keyName([]byte{letter & 0x1f}) }

// bindings are readline's default keys, in each spelling that terminals have for them.
var bindings = []struct {
	keys []keyName
	act  func(*entry)
}{
	{[]keyName{ctrl('B'), "\x1b[D", "\x1bOD"}, move((*buffer).left)},
	{[]keyName{ctrl('F'), "\x1b[C", "\x1bOC"}, move((*buffer).right)},
	{[]keyName{"\x1bb", "\x1b[1;5D", "\x1b[1;3D", "\x1bOd"}, move((*buffer).wordLeft)},
	{[]keyName{"\x1bf", "\x1b[1;5C", "\x1b[1;3C", "\x1bOc"}, move((*buffer).wordRight)},
	{[]keyName{ctrl('A'), "\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"}, move((*buffer).lineStart)},
	{[]keyName{ctrl('E'), "\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~"}, move((*buffer).lineEnd)},
	{[]keyName{"\x1b<", "\x1b[1;5H"}, func(n *entry) { n.cursor = 0 }},
	{[]keyName{"\x1b>", "\x1b[1;5F"}, func(n *entry) { n.cursor = len(n.text) }},
	{[]keyName{ctrl('P'), "\x1b[A", "\x1bOA"}, (*entry).up},
	{[]keyName{ctrl('N'), "\x1b[B", "\x1bOB"}, (*entry).down},
	{[]keyName{backspace, ctrlH}, func(n *entry) { n.replace(n.left(), "") }},
	{[]keyName{ctrlD, "\x1b[3~"}, func(n *entry) { n.replace(n.right(), "") }},
	{[]keyName{ctrl('W')}, kill((*buffer).fieldLeft)},
	{[]keyName{escape + backspace, escape + ctrlH}, kill((*buffer).wordLeft)},
	{[]keyName{"\x1bd", "\x1b[3;5~"}, kill((*buffer).wordRight)},
	{[]keyName{ctrl('U')}, kill((*buffer).lineStart)},
	{[]keyName{ctrl('K')}, kill(func(b *buffer) int { return max(b.lineEnd(), b.right()) })},
	{[]keyName{ctrl('Y')}, func(n *entry) { n.insert(n.editor.killed) }},
	{[]keyName{ctrl('T')}, (*entry).transpose},
	{[]keyName{escape + enter}, func(n *entry) { n.insert("\n") }},
	{[]keyName{undoKey}, (*entry).takeBack},
	{[]keyName{tab}, func(n *entry) { n.offer(1) }},
	{[]keyName{shiftTab}, func(n *entry) { n.offer(-1) }},
	{[]keyName{ctrlR}, (*entry).startSearch},
	{[]keyName{ctrl('L')}, func(n *entry) { n.display.clear() }},
	{[]keyName{ctrl('Z')}, (*entry).suspend},
}

// press acts on a key, and reports whether that submits the entry.
func (n *entry) press(k key) (submitted bool, err error) {
	defer n.keepUndo(k, n.buffer)
	n.note = ""
	if n.search != nil && n.searchWith(k) || n.menu != nil && n.closeMenuWith(k) {
		return false, nil
	}
	switch {
	case k.name == pasted && n.asking:
		n.editor.keys.discard()
		n.note = typeTheAnswer
	case k.name == typed, k.name == pasted:
		n.insert(k.text)
	case k.name == enter:
		return n.enter(), nil
	case k.name == ctrlC:
		return false, ErrDropped
	case k.name == ctrlD && n.cursor == len(n.text) && n.cursor == n.lineStart():
		return false, io.EOF
	}
	for _, binding := range bindings {
		if slices.Contains(binding.keys, k.name) {
			binding.act(n)
		}
	}
	return false, nil
}

func (n *entry) enter() (submitted bool) {
	if n.prompt.IsWhole(n.text) {
		return true
	}
	// On the last line Enter means "go on", wherever a correction left the cursor.
	if !strings.Contains(n.text[n.cursor:], "\n") {
		n.cursor = len(n.text)
	}
	n.insert("\n")
	return false
}

func move(to func(*buffer) int) func(*entry) { return func(n *entry) { n.cursor = to(&n.buffer) } }

// kill erases text that Ctrl-Y can put back. Kills in a row add up.
func kill(to func(*buffer) int) func(*entry) {
	return func(n *entry) {
		end, earlier := to(&n.buffer), ""
		if n.afterKill == n.buffer {
			earlier = n.editor.killed
		}
		if end > n.cursor {
			n.editor.killed = earlier + n.replace(end, "")
		} else if end < n.cursor {
			n.editor.killed = n.replace(end, "") + earlier
		}
		n.afterKill = n.buffer
	}
}

func (n *entry) transpose() {
	swapped := n.buffer
	if swapped.cursor == swapped.lineEnd() {
		swapped.cursor = swapped.left()
	}
	if swapped.cursor > swapped.lineStart() && swapped.cursor < swapped.lineEnd() {
		moved := swapped.replace(swapped.left(), "")
		swapped.cursor = swapped.right()
		swapped.insert(moved)
		n.buffer = swapped
	}
}

// keepUndo notes how the text was before a key changed it. Typing without a break is one change.
func (n *entry) keepUndo(k key, before buffer) {
	if before.text != n.text && k.name != undoKey && (k.name != typed || n.last != typed) {
		n.undo = append(n.undo[max(0, len(n.undo)-undoLimit):], before)
	}
	n.last = k.name
}

func (n *entry) takeBack() {
	if last := len(n.undo) - 1; last >= 0 {
		n.buffer, n.undo = n.undo[last], n.undo[:last]
	}
}

func (n *entry) suspend() {
	columns, _ := n.editor.terminal.size()
	n.display.finish(n.view(), columns)
	n.editor.terminal.suspend()
}
