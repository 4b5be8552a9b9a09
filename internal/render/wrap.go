package render

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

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
	last, quote, previous := -1, rune(0), ' '
	for i, r := range line {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '\'' && !unicode.IsLetter(previous), r == '`':
			quote = r
		case r == ' ':
			last = i
		}
		previous = r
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

// unbreakable matches a word, in which quoted text may have spaces, or a command line.
var unbreakable = regexp.MustCompile(`lakesql --.*|(?:\B'[^']*'|` + "`[^`]*`" + `|[^ ])+`)

// Paragraph breaks a message between words, for a terminal of a width, and indents the lines
// after the first. What is quoted or has no spaces stays in one piece for copying, however long.
func Paragraph(text string, width, indent int) string {
	var out strings.Builder
	taken, from := 0, 0
	for _, word := range unbreakable.FindAllStringIndex(text, -1) {
		next := text[from:word[1]]
		if taken > 0 && taken+Width(next) > width {
			out.WriteString("\n")
			taken, next = 0, spaces(indent)+text[word[0]:word[1]]
		}
		out.WriteString(next)
		taken, from = taken+Width(next), word[1]
	}
	return out.String()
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

// breakInWord moves a break back to a separator that is near, and out of a number unless that fills the line.
func breakInWord(text string, end int) int {
	before := end
	if separator := strings.LastIndexAny(text[:end], "/,"); separator >= end/2 {
		before = separator + 1
	}
	for splitsNumber(text, before) {
		before--
	}
	if before > 0 {
		return before
	}
	return end
}
