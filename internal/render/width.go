package render

import (
	"regexp"
	"strings"

	"github.com/rivo/uniseg"
)

// ellipsis marks wherever text is cut, or is broken inside a word.
const ellipsis = "…"

var colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Width returns the number of terminal cells that printable text takes. Colours take none.
func Width(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return len(text)
	}
	if strings.Contains(text, "\x1b") {
		text = colorCode.ReplaceAllString(text, "")
	}
	return uniseg.StringWidth(text)
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// fitting returns the length of the longest start of text that fits, in whole characters as a reader sees them.
func fitting(text string, room int) int {
	rest, state := text, -1
	for rest != "" {
		_, after, width, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if room -= width; room < 0 {
			break
		}
		rest, state = after, next
	}
	return len(text) - len(rest)
}

// splitsNumber reports whether a cut before text[at] leaves a part of a number on each side.
func splitsNumber(text string, at int) bool {
	digit := func(i int) bool { return i >= 0 && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	inNumber := func(i int) bool {
		return digit(i) || digit(i-1) && digit(i+1) && (text[i] == '.' || text[i] == ',')
	}
	return inNumber(at-1) && inNumber(at)
}

// cutEnd shortens text to room cells. A number in it stays whole or goes.
func cutEnd(text string, room int) string {
	if fitting(text, room) == len(text) {
		return text
	}
	end := fitting(text, room-1)
	for splitsNumber(text, end) {
		end--
	}
	return text[:end] + ellipsis
}

// cutStart is cutEnd for text whose end tells the most.
func cutStart(text string, room int) string {
	excess := Width(text) - room
	if excess <= 0 {
		return text
	}
	rest, state := text, -1
	for excess++; rest != "" && (excess > 0 || splitsNumber(text, len(text)-len(rest))); {
		var width int
		_, rest, width, state = uniseg.FirstGraphemeClusterInString(rest, state)
		excess -= width
	}
	return ellipsis + rest
}

// breaker picks the space at which a line ends, or returns -1 to take the last one.
type breaker func(line string) int

func anySpace(string) int { return -1 }

// betweenItems keeps a map's key beside its value.
func betweenItems(line string) int {
	if comma := strings.LastIndex(line, ", "); comma >= 0 {
		return comma + 1
	}
	return -1
}

// outsideQuotes keeps SQL that is copied from the screen valid.
func outsideQuotes(line string) int {
	last, quote := -1, rune(0)
	for i, r := range line {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '\'' || r == '`':
			quote = r
		case r == ' ':
			last = i
		}
	}
	return last
}

// narrowestMarkedLine holds a wide character between two ellipses.
const narrowestMarkedLine = 4

// wrap spreads text over lines of room cells. A word that no line holds is broken,
// with an ellipsis on each side of the break. Indented text stays indented.
func wrap(text string, room int, prefer breaker) []string {
	if fitting(text, room) == len(text) {
		return []string{text}
	}
	indent := ""
	if depth := len(text) - len(strings.TrimLeft(text, " ")); depth > 0 && depth+2 <= room/2 {
		indent = spaces(depth + 2)
	}
	mark := ellipsis
	if room < narrowestMarkedLine {
		mark = ""
	}
	var lines []string
	for lead := ""; text != ""; {
		end := fitting(text, room-Width(lead))
		if end == len(text) {
			return append(lines, lead+text)
		}
		if space := breakingSpace(text[:end+1], prefer); space > 0 {
			lines, text, lead = append(lines, lead+text[:space]), text[space+1:], indent
			continue
		}
		end = fitting(text, room-Width(lead+mark))
		if end == 0 {
			// The screen is narrower than one character.
			character, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
			lines, text = append(lines, ellipsis), text[len(character):]
			continue
		}
		end = breakInWord(text, end)
		lines, text, lead = append(lines, lead+text[:end]+mark), text[end:], indent+mark
	}
	return lines
}

// breakingSpace returns the place of a space that follows some word, or -1.
func breakingSpace(line string, prefer breaker) int {
	for _, space := range []int{prefer(line), strings.LastIndexByte(line, ' ')} {
		if space > 0 && strings.TrimLeft(line[:space], " ") != "" {
			return space
		}
	}
	return -1
}

// breakInWord moves a break out of a number, unless the number fills the line.
func breakInWord(text string, end int) int {
	before := end
	for splitsNumber(text, before) {
		before--
	}
	if before > 0 {
		return before
	}
	return end
}
