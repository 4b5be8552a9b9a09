package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
)

// command is a line that the REPL acts on itself.
type command struct {
	// names holds psql's spelling and sqlite's.
	names []string
	// argument names the optional argument, and is empty if there is none.
	argument string
	help     string
	run      func(ctx context.Context, r *repl, argument string) error
	// complete lists the values of the argument. Or else it goes on from the SQL in completeAs, or is a file.
	complete   func() []string
	completeAs string
	takesFile  bool
}

// commands is the one registry behind dispatch, help and completion.
func commands() []command {
	return []command{
		{names: []string{`\?`, ".help", "help"}, help: "show this help", run: showHelp},
		{names: []string{`\q`, ".quit", ".exit", "quit", "exit"}, help: "leave", run: quit},
		{names: []string{`\dt`, ".tables"}, argument: "SCHEMA", help: "list tables", run: listTables},
		{names: []string{`\dn`, ".databases"}, help: "list schemas", run: listSchemas},
		{names: []string{`\d`, ".schema"}, argument: "TABLE", help: "describe a table, or list tables", run: describe, completeAs: "DESCRIBE HISTORY "},
		{
			names: []string{".mode"}, argument: "FORMAT", help: "show or set the output format", run: setFormat,
			complete: render.FormatNames,
		},
		{names: []string{`\x`}, argument: "on|off", help: "give each column its own line", run: setVertical},
		{names: []string{`\timing`, ".timer"}, argument: "on|off", help: "show how long statements take", run: setTiming},
	}
}

func commandNames() []string {
	var names []string
	for _, command := range commands() {
		names = append(names, command.names...)
	}
	return names
}

// findCommand reports whether a line is meant as a command. One that does not
// exist is returned as a command that fails.
func findCommand(line string) (found command, argument string, ok bool) {
	line = strings.TrimRight(strings.TrimSpace(line), "; \t")
	words := strings.Fields(line)
	if len(words) == 0 {
		return command{}, "", false
	}
	name := words[0]
	argument = strings.TrimSpace(line[len(name):])
	for _, command := range commands() {
		if slices.Contains(command.names, strings.ToLower(name)) {
			return command, argument, true
		}
	}
	unknown := func(context.Context, *repl, string) error {
		return usageError("there is no command %s", name).WithNext(`\? lists the commands`).Suggest(name, commandNames())
	}
	return command{run: unknown}, "", name[0] == '\\' || name[0] == '.'
}

func (c command) call(ctx context.Context, r *repl, argument string) error {
	if argument != "" && c.argument == "" {
		return usageError("%s takes no argument", c.names[0])
	}
	return c.run(ctx, r, argument)
}

func usageError(format string, args ...any) *fault.Error {
	return fault.New("INVALID_COMMAND", format, args...).WithKind(fault.Usage)
}

const helpIntroduction = `A statement may span lines, and ends with a semicolon. For example:
  SHOW TABLES;
  DESCRIBE HISTORY orders;
  SELECT count(*) FROM orders VERSION AS OF 3;
  OPTIMIZE orders ZORDER BY (customer_id);
  VACUUM orders DRY RUN;
  EXPLAIN OPTIMIZE orders;
  SHOW STORAGE;
  DESCRIBE HEALTH orders;
  MAINTAIN TABLE orders DRY RUN;

Tab completes, Ctrl-R searches history, Ctrl-C drops or cancels a statement.

Commands:
`

func showHelp(_ context.Context, r *repl, _ string) error {
	r.console.out.print(helpIntroduction)
	for _, command := range commands() {
		usage := strings.Join(command.names, ", ")
		if command.argument != "" {
			usage += " [" + command.argument + "]"
		}
		r.console.out.print(fmt.Sprintf("  %-30s %s\n", usage, command.help))
	}
	return nil
}

func quit(_ context.Context, r *repl, _ string) error {
	r.done = true
	return nil
}

func listTables(ctx context.Context, r *repl, schema string) error {
	if schema == "" {
		return r.runOne(ctx, "SHOW TABLES")
	}
	return r.runOne(ctx, "SHOW TABLES IN "+schema)
}

func listSchemas(ctx context.Context, r *repl, _ string) error { return r.runOne(ctx, "SHOW SCHEMAS") }

func describe(ctx context.Context, r *repl, tableName string) error {
	if tableName == "" {
		return listTables(ctx, r, "")
	}
	return r.runOne(ctx, "DESCRIBE TABLE "+tableName)
}

func setFormat(_ context.Context, r *repl, name string) error {
	if name != "" {
		format, err := render.ParseFormat(name)
		if err != nil {
			return err
		}
		r.config.Format = format
	}
	r.console.say("The output format is " + r.config.Format.String() + ".")
	return nil
}

func setVertical(ctx context.Context, r *repl, argument string) error {
	vertical, err := toggle(r.config.Format == render.Vertical, argument)
	switch {
	case err != nil:
		return err
	case vertical:
		return setFormat(ctx, r, render.Vertical.String())
	default:
		return setFormat(ctx, r, render.Table.String())
	}
}

func setTiming(_ context.Context, r *repl, argument string) (err error) {
	if r.timing, err = toggle(r.timing, argument); err != nil {
		return err
	}
	if r.timing {
		r.console.say("Timing is on.")
	} else {
		r.console.say("Timing is off.")
	}
	return nil
}

// toggle reads on or off, and takes no argument to mean the other state.
func toggle(state bool, argument string) (bool, error) {
	switch strings.ToLower(argument) {
	case "":
		return !state, nil
	case "on":
		return true, nil
	case "off":
		return false, nil
	default:
		return state, usageError("expected on or off, not %s", argument)
	}
}
