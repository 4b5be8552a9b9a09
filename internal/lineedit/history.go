package lineedit

import (
	"regexp"
	"strings"
)

func (n *entry) up() {
	if start := n.lineStart(); start > 0 {
		n.cursor = n.sameColumnAt(start - 1)
	} else if n.recalled > 0 {
		n.recall(n.recalled - 1)
	}
}

func (n *entry) down() {
	if end := n.lineEnd(); end < len(n.text) {
		n.cursor = n.sameColumnAt(end + 1)
	} else if n.recalled < len(n.history) {
		n.recall(n.recalled + 1)
	}
}

// recall shows another entry, and keeps the edits of the one that it leaves.
func (n *entry) recall(index int) {
	if n.drafts == nil {
		n.drafts = map[int]string{}
	}
	n.drafts[n.recalled] = n.text
	text, edited := n.drafts[index]
	if !edited {
		text = n.history[index]
	}
	n.buffer, n.recalled = buffer{text, len(text)}, index
}

// search is the state of Ctrl-R.
type search struct {
	query  buffer
	failed bool
	// start and startIndex are what Ctrl-G goes back to.
	start      buffer
	startIndex int
}

func (s *search) status() string {
	if s.failed {
		return "search (no match): " + s.query.text
	}
	return "search: " + s.query.text
}

func (n *entry) startSearch() {
	if !n.asking {
		n.search = &search{start: n.buffer, startIndex: n.recalled}
	}
}

// searchWith reports whether a key was for the search. Any other ends it, and acts on what was found.
func (n *entry) searchWith(k key) bool {
	s := n.search
	switch k.name {
	case typed, pasted:
		s.query.insert(k.text)
		n.find(min(n.recalled, len(n.history)-1), -1, "")
	case backspace, ctrlH:
		s.query.replace(s.query.left(), "")
		n.find(len(n.history)-1, -1, "")
	case ctrlR:
		n.find(n.recalled-1, -1, n.text)
	case ctrlS:
		n.find(n.recalled+1, 1, n.text)
	case ctrlG:
		n.recall(s.startIndex)
		n.buffer, n.search = s.start, nil
	default:
		// What is shown after a failed search is not what was asked for, so Enter must not run it.
		n.search = nil
		return k.name == enter && s.failed || k.name == tab
	}
	return true
}

// find recalls the first entry from an index on that holds the query, in any letter case.
func (n *entry) find(from, step int, except string) {
	query := regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(n.search.query.text, "")))
	n.search.failed = true
	for i := from; i >= 0 && i < len(n.history); i += step {
		if at := query.FindStringIndex(n.history[i]); at != nil && n.history[i] != except {
			n.recall(i)
			n.buffer, n.search.failed = buffer{n.history[i], at[0]}, false
			return
		}
	}
}
