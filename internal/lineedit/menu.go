package lineedit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/lakesql/lakesql/internal/render"
)

// Completion is what may take the place of the text from Start up to the cursor.
type Completion struct {
	Start      int
	Candidates []Candidate
	// Note says why the candidates may be too few.
	Note string
}

// Candidate is one completion.
type Candidate struct {
	Text string
	// Suffix follows Text once it is chosen: a space, a bracket, a closing quote.
	Suffix string
}

// menu is a list of candidates under the text, which further Tabs go through.
type menu struct {
	candidates []Candidate
	// before is the text without a choice, and start is where a choice goes in it.
	before buffer
	start  int
	// chosen is -1 at first.
	chosen int
}

// offer completes as far as all candidates agree and lists them, or steps through that list.
func (n *entry) offer(step int) {
	if m := n.menu; m != nil {
		if m.chosen += step; m.chosen < 0 {
			m.chosen = len(m.candidates) - 1
		}
		m.chosen %= len(m.candidates)
		n.buffer = m.before
		n.choose(m.start, m.candidates[m.chosen], false)
		return
	}
	if n.complete == nil {
		return
	}
	found := n.complete(n.text, n.cursor)
	switch n.note = found.Note; {
	case len(found.Candidates) == 1 && found.Note == "":
		n.choose(found.Start, found.Candidates[0], true)
	case len(found.Candidates) > 0:
		if shared := sharedPrefix(found.Candidates); len(shared) > n.cursor-found.Start && found.Note == "" {
			n.replace(found.Start, shared)
		}
		n.menu = &menu{candidates: found.Candidates, before: n.buffer, start: found.Start, chosen: -1}
	}
}

// choose puts a candidate in. What already follows the cursor is not doubled.
func (n *entry) choose(start int, candidate Candidate, final bool) {
	n.replace(start, candidate.Text)
	suffix := candidate.Suffix
	if !final || strings.IndexAny(n.text[n.cursor:], ",);") == 0 {
		suffix = strings.TrimRight(suffix, " ")
	}
	if rest := n.text[n.cursor:]; suffix != "" && strings.HasPrefix(rest, suffix[:1]) {
		n.cursor++
	} else {
		n.insert(suffix)
	}
}

// closeMenuWith reports whether a key was used up by closing the menu.
func (n *entry) closeMenuWith(k key) bool {
	m := n.menu
	if k.name == tab || k.name == shiftTab {
		return false
	}
	n.menu = nil
	if k.name == escape || k.name == ctrlG {
		n.buffer = m.before
	}
	return k.name == enter && m.chosen >= 0
}

// sharedPrefix ignores letter case, and takes that of the first candidate.
func sharedPrefix(candidates []Candidate) string {
	shared := candidates[0].Text
	for _, candidate := range candidates[1:] {
		rest := candidate.Text
		for i, r := range shared {
			other, size := utf8.DecodeRuneInString(rest)
			if rest = rest[size:]; unicode.ToLower(other) != unicode.ToLower(r) {
				shared = shared[:i]
				break
			}
		}
	}
	return shared
}

// rows lays out the page of candidates that has the chosen one.
func (m *menu) rows(width, height int) []row {
	const gap = 2
	cell := 0
	for _, candidate := range m.candidates {
		cell = max(cell, uniseg.StringWidth(render.Printable(candidate.Text))+gap)
	}
	across := max(1, (width+gap)/cell)
	page := across * height
	if len(m.candidates) > page {
		page = across * max(1, height-1)
	}
	first := max(m.chosen, 0) / page * page
	shown := m.candidates[first:min(first+page, len(m.candidates))]
	rows := make([]row, (len(shown)+across-1)/across)
	for i, candidate := range shown {
		r, style := &rows[i%len(rows)], ""
		if first+i == m.chosen {
			style = "7"
		}
		r.add(strings.Repeat(" ", i/len(rows)*cell-r.width), "")
		r.add(clip(render.Printable(candidate.Text), width), style)
	}
	if len(shown) < len(m.candidates) && height > 1 {
		var footer row
		footer.add(clip(fmt.Sprintf("%d-%d of %d; Tab goes on", first+1, first+len(shown), len(m.candidates)), width), "")
		return slices.Concat(rows, []row{footer})
	}
	return rows
}

// clip shortens text to a width, with a mark.
func clip(text string, width int) string {
	if uniseg.StringWidth(text) <= width {
		return text
	}
	end := 0
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		if width -= characters.Width(); width < 1 {
			break
		}
		_, end = characters.Positions()
	}
	return text[:end] + "…"
}
