package shell

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/help"
	"github.com/lakesql/lakesql/internal/render"
)

// command is a line that the shell acts on itself, at the prompt or in a script.
type command struct {
	// names holds psql's spellings and sqlite's.
	names []string
	// argument is in brackets if it is optional, and empty if there is none.
	argument string
	help     string
	// prepare checks the argument and adds the command's work, before anything runs.
	prepare func(p *preparation, argument string) error
	// endsStatement marks a command that stands in for a semicolon.
	endsStatement bool
	// onBuffer, in place of prepare, acts on what is being typed at the prompt.
	onBuffer func(r *repl, ctx context.Context) error

	// The argument is one of complete's values, or continues the SQL of completeAs, or is a file.
	complete   func() []string
	completeAs string
	takesFile  bool
}

// bareCommands need no backslash or dot.
var bareCommands = []string{"help", "quit", "exit"}

// commands is the one registry behind dispatch, help, completion and the manual.
func commands() []command {
	const onTable, onSchema = "DESCRIBE HISTORY ", "SHOW TABLES IN "
	onOff := choices("on", "off")
	return []command{
		{names: []string{"help", `\h`, ".help"}, argument: "[TOPIC]", help: "list the topics, or explain one", prepare: prepareHelp, complete: help.Names},
		{names: []string{`\?`}, help: "list these commands", prepare: prepareCommandList},
		{names: []string{`\q`, ".quit", ".exit", "quit", "exit"}, help: "leave", prepare: prepareQuit},

		{names: []string{`\dt`, ".tables"}, argument: "[PATTERN]", help: "list tables, or those of a schema", prepare: prepareTables(false), completeAs: onSchema},
		{names: []string{`\dt+`}, argument: "[PATTERN]", help: "list tables with format and size", prepare: prepareTables(true), completeAs: onSchema},
		{names: []string{`\d`}, argument: "[TABLE]", help: "describe a table, or list tables", prepare: prepareDescribe(false), completeAs: onTable},
		{names: []string{`\d+`}, argument: "[TABLE]", help: "describe it with location and properties", prepare: prepareDescribe(true), completeAs: onTable},
		{names: []string{".schema"}, argument: "[PATTERN]", help: "print tables as CREATE TABLE", prepare: prepareDefinitions, completeAs: onTable},
		{names: []string{`\dn`, ".databases"}, argument: "[PATTERN]", help: "list schemas", prepare: prepareList("SHOW SCHEMAS")},
		{names: []string{`\l`, `\list`}, argument: "[PATTERN]", help: "list catalogs", prepare: prepareList("SHOW CATALOGS")},
		{names: []string{`\df`}, argument: "[PATTERN]", help: "list functions", prepare: prepareList("SHOW FUNCTIONS")},
		{names: []string{`\c`, `\connect`}, argument: "SCHEMA", help: "USE a schema or a catalog", prepare: prepareUse, completeAs: "USE "},
		{names: []string{`\conninfo`, ".show"}, help: "show the warehouse, schema and switches", prepare: prepareStatus},

		{names: []string{`\i`, `\include`, ".read"}, argument: "FILE", help: "run a script", prepare: prepareInclude(false), takesFile: true},
		{names: []string{`\ir`}, argument: "FILE", help: "run one that lies beside this script", prepare: prepareInclude(true), takesFile: true},
		{names: []string{`\o`, `\out`, ".output"}, argument: "[FILE]", help: "send results to a file, or to the screen", prepare: prepareOutput, takesFile: true},
		{names: []string{".once"}, argument: "FILE", help: "send the next result to a file", prepare: prepareOnce, takesFile: true},
		{names: []string{`\echo`, ".print"}, argument: "[TEXT]", help: "print a line", prepare: prepareEcho},
		{names: []string{`\set`}, argument: "[NAME VALUE]", help: "give ${NAME} a value, or list variables", prepare: prepareSet},
		{names: []string{`\unset`}, argument: "NAME", help: "forget a variable", prepare: prepareUnset},

		{names: []string{".mode"}, argument: "[FORMAT]", help: "show or set the output format", prepare: prepareFormat, complete: render.FormatNames},
		{names: []string{`\x`}, argument: "[on|off|auto]", help: "give each column its own line", prepare: prepareVertical, complete: choices("on", "off", "auto")},
		{names: []string{".headers", ".header"}, argument: "[on|off]", help: "print column names", prepare: headers.prepare, complete: onOff},
		{names: []string{`\t`}, argument: "[on|off]", help: "print rows without column names", prepare: rowsOnly.prepare, complete: onOff},
		{names: []string{".pager"}, argument: "[on|off]", help: "page what overflows the screen", prepare: usePager.prepare, complete: onOff},
		{names: []string{`\timing`, ".timer"}, argument: "[on|off]", help: "show how long statements take", prepare: timing.prepare, complete: onOff},
		{names: []string{`\pset`}, argument: "OPTION [VALUE]", help: "set format, expanded, pager, tuples_only", prepare: preparePset, complete: psetNames},

		{names: []string{`\g`}, argument: "[FILE]", help: "run the statement, or the last again", prepare: prepareGo(false), endsStatement: true, takesFile: true},
		{names: []string{`\gx`, `\G`}, argument: "[FILE]", help: `\g with each column on its own line`, prepare: prepareGo(true), endsStatement: true, takesFile: true},
		{names: []string{`\e`, `\edit`}, help: "edit the statement, or the last, in $EDITOR", onBuffer: (*repl).editBuffer},
		{names: []string{`\p`, `\print`}, help: "print the statement, or the last", onBuffer: (*repl).printBuffer},
		{names: []string{`\r`, `\reset`}, help: "drop the unfinished statement", onBuffer: (*repl).resetBuffer},
	}
}

func choices(values ...string) func() []string {
	return func() []string { return values }
}

// CommandHelp describes a command for a manual.
type CommandHelp struct {
	Names          []string
	Argument, Help string
}

// Commands lists the commands in the order in which \? does.
func Commands() []CommandHelp {
	var described []CommandHelp
	for _, command := range commands() {
		described = append(described, CommandHelp{Names: command.names, Argument: command.argument, Help: command.help})
	}
	return described
}

func commandNames() []string {
	var names []string
	for _, command := range commands() {
		names = append(names, command.names...)
	}
	return names
}

// findCommand reports whether a line is meant as a command. One that does not
// exist is returned as a command without names, which fails.
func findCommand(line string) (found command, argument string, ok bool) {
	name, argument := cutWord(strings.TrimRight(strings.TrimSpace(line), "; \t"))
	all := commands()
	for _, spelling := range []string{name, strings.ToLower(name)} {
		if i := slices.IndexFunc(all, func(c command) bool { return slices.Contains(c.names, spelling) }); i >= 0 {
			return all[i], argument, true
		}
	}
	unknown := func(*preparation, string) error {
		return usageError("there is no command %s", name).WithNext(`\? lists the commands`).Suggest(name, commandNames())
	}
	return command{prepare: unknown}, "", strings.HasPrefix(name, `\`) || strings.HasPrefix(name, ".")
}

func cutWord(text string) (word, rest string) {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// checkArgument refuses an argument that is missing, or that has no use.
func (c command) checkArgument(argument string) error {
	switch {
	case argument != "" && c.argument == "":
		return usageError("%s takes no argument", c.names[0])
	case argument == "" && c.argument != "" && c.argument[0] != '[':
		return usageError("%s needs an argument", c.names[0]).WithNext("write %s %s", c.names[0], c.argument)
	}
	return nil
}

func usageError(format string, args ...any) *fault.Error {
	return fault.New("INVALID_COMMAND", format, args...).WithKind(fault.Usage)
}
