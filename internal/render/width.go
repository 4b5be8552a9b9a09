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

// narrowestFileName tells most data files apart.
const narrowestFileName = 16

// cutPath keeps the end of a path, and where there is room its last directory too, which names the partition.
func cutPath(path string, room int) string {
	name := strings.LastIndexByte(path, '/') + 1
	directory := path[:name]
	if above := strings.LastIndexByte(path[:max(name-1, 0)], '/'); above > 0 {
		directory = ellipsis + path[above:name]
	}
	if left := room - Width(directory); left >= narrowestFileName && left < Width(path[name:]) {
		return directory + cutStart(path[name:], left)
	}
	return cutStart(path, room)
}
