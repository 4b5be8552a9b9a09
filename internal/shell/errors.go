package shell

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
)

// Fail reports an error that belongs to no script, and returns the exit code.
func (c *Console) Fail(err error) int { return int(c.report(err, nil)) }

// report prints an error with its place in one of the scripts, and returns its kind.
func (c *Console) report(err error, scripts []Script) fault.Kind {
	failure, hidden := c.censor(err, scripts)
	if c.JSON {
		c.logError(failure)
	} else {
		c.printError(failure, hidden)
	}
	return failure.Kind
}

// censor returns an error that shows no secret, and whether its line must stay hidden.
func (c *Console) censor(err error, scripts []Script) (failure *fault.Error, hidden bool) {
	file, text := fault.From(err).Position.File, ""
	if index := slices.IndexFunc(scripts, func(script Script) bool { return script.Name == file }); index >= 0 {
		text = string(scripts[index].Text)
	}
	return c.secrets.Censor(err, text)
}

func (c *Console) printError(failure *fault.Error, hidden bool) {
	position := failure.Position
	headline := fmt.Sprintf("error: [%s] %s", failure.Class, failure.Message)
	if position.Known() {
		headline = position.String() + ": " + headline
	}
	lines := []string{strings.Replace(c.messages.paragraph(headline), "error:", c.messages.paint(errorStyle, "error:"), 1)}
	switch {
	case hidden:
		lines = append(lines, "  (the line is not shown, as it may hold a secret)")
	case position.Known() && strings.TrimSpace(position.LineText) != "":
		number := strconv.Itoa(position.Line)
		width := 100
		if c.messages.Terminal {
			width = max(c.messages.width()-len(number)-6, 20)
		}
		text, caret := excerpt(position.LineText, position.Column, width)
		lines = append(lines, "  "+number+" | "+text,
			"  "+strings.Repeat(" ", len(number))+" | "+strings.Repeat(" ", caret)+c.messages.paint(errorStyle, "^"))
	}
	for _, detail := range failure.Details() {
		lines = append(lines, c.messages.hanging("  "+c.secrets.Redact(detail), len("  cause: ")))
	}
	if crash, ok := errors.AsType[*fault.Panic](failure); ok {
		lines = append(lines, "", strings.TrimSpace(crash.Stack))
	}
	c.say(strings.Join(lines, "\n"))
}

// excerpt returns the part of a line around a column, in at most width cells,
// and the cell at which that column starts.
func excerpt(line string, column, width int) (text string, caret int) {
	runes := []rune(strings.TrimRight(line, "\r\n"))
	at := min(max(column-1, 0), len(runes))
	shown := func(from, to int) string {
		return render.Printable(strings.ReplaceAll(string(runes[from:to]), "\t", "    "))
	}
	// Grow both ways in turn, keeping two cells for the marks of what is left out.
	from, to, room := at, at, width-2
	fits := func(i int) bool {
		cells := max(render.Width(shown(i, i+1)), 1)
		if cells > room {
			return false
		}
		room -= cells
		return true
	}
	for grew := true; grew; {
		grew = false
		if to < len(runes) && fits(to) {
			to, grew = to+1, true
		}
		if from > 0 && fits(from-1) {
			from, grew = from-1, true
		}
	}
	before, after := shown(from, at), shown(at, to)
	if from > 0 {
		before = "…" + before
	}
	if to < len(runes) {
		after += "…"
	}
	return before + after, render.Width(before)
}
