// Package completion proposes what may stand at the cursor in unfinished SQL.
//
// The grammar says which keywords and what kind of name can come next. Names are
// looked up in the background, so a slow store delays a proposal only briefly.
package completion

import (
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/grammar/scan"
	"github.com/lakesql/lakesql/internal/lineedit"
)

// Completer proposes completions. It remembers the names that it finds until Finish.
type Completer struct {
	names engine.Names
	// patience is how long one proposal waits for names.
	patience time.Duration
	lookups  *lookups
}

// New returns a completer that asks names one question at a time.
func New(names engine.Names) *Completer {
	return &Completer{names: names, patience: 2 * time.Second, lookups: newLookups(nil)}
}

// Finish cancels the look-ups and forgets their answers. The channel is closed once
// none is running, and a statement may use the session.
func (c *Completer) Finish() <-chan struct{} {
	c.lookups.cancel()
	c.lookups = newLookups(c.lookups.last)
	return c.lookups.last
}

// SQL completes the word at the cursor, a byte offset in text.
func (c *Completer) SQL(text string, cursor int) lineedit.Completion {
	at, ok := locate(text, cursor)
	if !ok {
		return lineedit.Completion{}
	}
	p := c.newProposal(at)
	p.statement()
	return p.completion()
}

// File completes the path that text ends with, from an offset on.
func (c *Completer) File(text string, start int) lineedit.Completion {
	p := c.newProposal(place{start: start, typed: text[start:]})
	p.paths(anyFile)
	return p.completion()
}

// Words completes what text has from an offset on to one of some choices.
func (c *Completer) Words(text string, start int, choices []string) lineedit.Completion {
	p := c.newProposal(place{start: start, typed: text[start:]})
	for _, choice := range choices {
		p.offerText(choice, "")
	}
	return p.completion()
}

// proposal gathers the candidates for one press of Tab.
type proposal struct {
	*Completer
	place
	deadline   time.Time
	candidates []lineedit.Candidate
	// late is set when an answer did not come in time.
	late bool
}

func (c *Completer) newProposal(at place) *proposal {
	return &proposal{Completer: c, place: at, deadline: time.Now().Add(c.patience)}
}

func (p *proposal) completion() lineedit.Completion {
	found, seen := lineedit.Completion{Start: p.start}, map[string]bool{}
	for _, candidate := range p.candidates {
		if !seen[candidate.Text] {
			seen[candidate.Text], found.Candidates = true, append(found.Candidates, candidate)
		}
	}
	if p.late {
		found.Note = "Names are still being looked up; try Tab again in a moment."
	}
	return found
}

func (p *proposal) statement() {
	if p.setting() || p.procedure() || p.property() || p.tag() {
		return
	}
	expected := grammar.Expect(p.beginning, p.typed)
	switch {
	case p.inString():
		p.location(expected)
		return
	case expected.Table:
		p.tables()
	case expected.Expression:
		p.operands()
	case expected.Name:
		p.otherNames()
	}
	// Where a column can be offered, the words that start other expressions would bury it.
	if !expected.Expression || p.typed != "" || len(p.candidates) == 0 {
		p.offerKeywords(expected.Keywords, " ")
	}
}

func (p *proposal) offer(name, text, suffix string) {
	if len(name) >= len(p.typed) && strings.HasPrefix(strings.ToLower(name), strings.ToLower(p.typed)) {
		p.candidates = append(p.candidates, lineedit.Candidate{Text: text, Suffix: suffix})
	}
}

func (p *proposal) offerText(text, suffix string) { p.offer(text, text, suffix) }

// offerKeywords follows the letter case of what is typed, or else of the statement's first word.
func (p *proposal) offerKeywords(keywords []string, suffix string) {
	if p.quote != "" || len(p.qualifier) > 0 {
		return
	}
	model := p.typed
	if model == "" && len(p.before) > 0 {
		model = p.before[0].Text
	}
	spell := strings.ToUpper
	if model != "" && model == strings.ToLower(model) {
		spell = strings.ToLower
	}
	for _, keyword := range keywords {
		p.offerText(spell(keyword), suffix)
	}
}

// offerNames spells each name as it is stored, in backticks if it needs them or one was typed.
func (p *proposal) offerNames(names []string, ending, suffix string) {
	for _, name := range names {
		text := quoteName(name, p.quote == "`")
		if p.quoteClosed && p.quote == "`" {
			p.offer(name, strings.TrimSuffix(text, "`"), "`")
		} else {
			p.offer(name, text+ending, suffix)
		}
	}
}

// offerStrings opens a string unless one is open, and closes it once a choice is made.
func (p *proposal) offerStrings(values []string, suffix string) {
	for _, value := range values {
		p.offerQuoted(value, true, suffix)
	}
}

func (p *proposal) offerQuoted(value string, whole bool, suffix string) {
	quote := p.quote
	if quote == "" {
		quote = "'"
	}
	if suffix = quote + suffix; !whole {
		suffix = ""
	}
	p.offer(value, quote+escape(value, quote), suffix)
}

func isOneOf(token scan.Token, words ...string) bool { return slices.ContainsFunc(words, token.Is) }
