package lineedit

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// buffer is text and a byte offset in it. Its other methods name places to move or delete to.
type buffer struct {
	text   string
	cursor int
}

// replace puts text in the place of what lies between the cursor and another offset, and returns that.
func (b *buffer) replace(to int, text string) string {
	start, end := min(b.cursor, to), max(b.cursor, to)
	replaced := b.text[start:end]
	b.text, b.cursor = b.text[:start]+text+b.text[end:], start+len(text)
	return replaced
}

func (b *buffer) insert(text string) { b.replace(b.cursor, text) }

func (b *buffer) lineStart() int { return strings.LastIndexByte(b.text[:b.cursor], '\n') + 1 }

func (b *buffer) lineEnd() int {
	rest, _, _ := strings.Cut(b.text[b.cursor:], "\n")
	return b.cursor + len(rest)
}

// left and right pass one character as a reader sees it, with its accents and joiners.
func (b *buffer) left() int {
	previous := max(b.cursor-1, 0)
	for walker := (buffer{b.text, b.lineStart()}); walker.cursor < b.cursor; walker.cursor = walker.right() {
		previous = walker.cursor
	}
	return previous
}

func (b *buffer) right() int {
	character, _, _, _ := uniseg.FirstGraphemeClusterInString(b.text[b.cursor:], -1)
	return b.cursor + len(character)
}

func isWordPart(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) }

func isNotWordPart(r rune) bool { return !isWordPart(r) }

func (b *buffer) wordLeft() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(b.text[:b.cursor], isNotWordPart), isWordPart))
}

func (b *buffer) wordRight() int {
	return len(b.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(b.text[b.cursor:], isNotWordPart), isWordPart))
}

// fieldLeft is wordLeft for words that only space ends.
func (b *buffer) fieldLeft() int {
	before := strings.TrimRightFunc(b.text[:b.cursor], unicode.IsSpace)
	return len(strings.TrimRightFunc(before, func(r rune) bool { return !unicode.IsSpace(r) }))
}

// sameColumnAt returns the place under or over the cursor in the line that holds an offset.
func (b *buffer) sameColumnAt(offset int) int {
	other := buffer{b.text, offset}
	other.cursor = other.lineStart()
	for column, end := uniseg.StringWidth(b.text[b.lineStart():b.cursor]), other.lineEnd(); column > 0 && other.cursor < end; {
		next := other.right()
		column -= uniseg.StringWidth(b.text[other.cursor:next])
		other.cursor = next
	}
	return other.cursor
}
