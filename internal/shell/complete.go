package shell

import (
	"strings"

	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/lineedit"
)

// complete serves a command's name and argument, and leaves the rest to SQL.
func (e *editor) complete(text string, cursor int) lineedit.Completion {
	before := text[:cursor]
	line := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
	start := cursor - len(line)
	if !betweenStatements(text[:start]) {
		return e.sql.SQL(text, cursor)
	}
	if !strings.ContainsAny(line, " \t") {
		found := e.sql.Words(before, start, commandNames())
		if strings.IndexAny(line, `\.`) == 0 {
			return found
		}
		verbs := e.sql.SQL(text, cursor)
		if line != "" && verbs.Start == start {
			verbs.Candidates = append(verbs.Candidates, found.Candidates...)
		}
		return verbs
	}
	command, _, ok := findCommand(line)
	if !ok {
		return e.sql.SQL(text, cursor)
	}
	argument := strings.TrimLeft(line[strings.IndexAny(line, " \t"):], " \t")
	start = cursor - len(argument)
	switch {
	case command.takesFile:
		return e.sql.File(before, start)
	case command.completeAs != "":
		found := e.sql.SQL(command.completeAs+argument, len(command.completeAs+argument))
		found.Start += start - len(command.completeAs)
		return found
	case command.complete != nil:
		return e.sql.Words(before, start, command.complete())
	}
	return lineedit.Completion{}
}

// betweenStatements reports whether a command could follow text.
func betweenStatements(text string) bool { return grammar.LastStatement(text) == len(text) }
