package shell

import (
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/secret"
)

// record lets the arrow keys bring an entry back whole, to be corrected. The history
// file, whose entries are lines, gets each command and each run of statements between them.
func (r *repl) record(whole string, sections []grammar.Section) {
	if whole != ";" && !r.mayHoldSecret(whole) {
		r.keyboard.remember(whole)
	}
	var statements []string
	flush := func() {
		typed := strings.Join(statements, "\n")
		r.save(typed, grammar.OneLine(typed))
		statements = nil
	}
	for i, section := range sections {
		switch text := section.Text; {
		case section.Command:
			if flush(); !commandOf(section).endsStatement {
				r.save(text, strings.TrimSpace(text))
			}
		case !section.Unfinished:
			statements = append(statements, text)
		case commandOf(sections[i+1]).endsStatement:
			// Only \g makes it whole: before another command it may lack its WHERE.
			statements = append(statements, text+";")
		default:
			flush()
			return // and what follows that command is its other half
		}
	}
	flush()
}

func (r *repl) mayHoldSecret(typed string) bool {
	return secret.MayBeIn(typed) || r.console.secrets.Redact(typed) != typed
}

// save adds the one-line form of what was typed to the history file.
func (r *repl) save(typed, oneLine string) {
	// A line break in backticks has no one-line form, and a fragment could be run.
	if oneLine == "" || strings.ContainsAny(oneLine, "\r\n") || r.mayHoldSecret(typed) {
		return
	}
	if err := r.history.add(oneLine); err != nil {
		r.console.notify(fault.Warningf("history will not be saved: %v", err))
	}
}
