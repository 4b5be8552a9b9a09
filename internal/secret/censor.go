package secret

import (
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// Censor returns a copy of an error in a script whose message, state and next
// step show no secret, and whether its line must stay hidden. The cause is left
// for Redact.
func (r *Redactor) Censor(err error, script string) (failure *fault.Error, hidden bool) {
	failure = fault.From(err)
	position := failure.Position
	hidden = position.Known() && (MayBeIn(statementUpTo(position, script)) || r.Redact(position.LineText) != position.LineText)
	if hidden && strings.Contains(failure.Class, "SYNTAX") {
		// A syntax error quotes the text that it met.
		failure.Message = "the statement is not valid at this place"
		failure.Cause, failure.Next = nil, ""
	}
	failure.Message, failure.State, failure.Next = r.Redact(failure.Message), r.Redact(failure.State), r.Redact(failure.Next)
	return failure, hidden
}

// statementUpTo returns the line at a position, after the earlier lines of its
// statement: a secret's name may stand on one line and its value on the next.
func statementUpTo(position fault.Position, script string) string {
	// Without its zero bytes, UTF-16 shows its ASCII, which is all that is sought.
	text := strings.ReplaceAll(script, "\x00", "")
	lines := strings.SplitN(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n", position.Line)
	end := len(lines) - 1
	start := end
	for start > 0 && !strings.HasSuffix(strings.TrimSpace(lines[start-1]), ";") {
		start--
	}
	return strings.Join(append(lines[start:end], position.LineText), "\n")
}
