package shell

import (
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/lineedit"
)

// complete offers nothing rather than let a panic take the user's text with it.
func (e *editor) complete(text string, cursor int) (found lineedit.Completion) {
	_ = fault.Guard(func() error {
		found = e.completeEntry(text, cursor)
		return nil
	})()
	return found
}

func (e *editor) completeEntry(text string, cursor int) lineedit.Completion {
	before := text[:cursor]
	sql, open := withoutCommands(before)
	if open != "" {
		return e.completeCommand(before, open)
	}
	start := grammar.LastStatement(sql)
	found := e.sql.SQL(sql+text[cursor:], cursor)
	// A lone dot, and a part of a word such as quit, are not commands yet.
	if names := e.sql.Words(before, start, commandNames()); before[start:] == "." {
		return names
	} else if start < cursor && found.Start == start {
		found.Candidates = append(found.Candidates, names.Candidates...)
	}
	return found
}

// completeCommand serves the name or the argument of the command line that text ends with.
func (e *editor) completeCommand(text, line string) lineedit.Completion {
	space := strings.IndexAny(line, " \t")
	if space < 0 {
		return e.sql.Words(text, len(text)-len(line), commandNames())
	}
	argument := strings.TrimLeft(line[space:], " \t")
	start := len(text) - len(argument)
	switch command, _, _ := findCommand(line); {
	case command.takesFile:
		return e.sql.File(text, start)
	case command.completeAs != "":
		found := e.sql.SQL(command.completeAs+argument, len(command.completeAs+argument))
		found.Start += start - len(command.completeAs)
		return found
	case command.complete != nil:
		return e.sql.Words(text, start, command.complete())
	}
	return lineedit.Completion{}
}

// withoutCommands blanks out an entry's commands, in which an apostrophe opens no
// string. It also returns the command that is still being typed at its end, if any.
func withoutCommands(entry string) (sql, open string) {
	sections, _ := grammar.Sections([]byte(entry), "", bareCommands) // Enter reports an error
	blanked := []byte(entry)
	for _, section := range sections {
		// A byte order mark would shift the offsets.
		if rest := entry[min(section.Offset(), len(entry)):]; section.Command && strings.HasPrefix(rest, section.Text) {
			copy(blanked[section.Offset():], strings.Repeat(" ", len(section.Text)))
			if rest == section.Text && !strings.HasSuffix(rest, ";") {
				open = rest
			}
		}
	}
	return string(blanked), open
}
