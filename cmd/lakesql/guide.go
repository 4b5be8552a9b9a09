package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakesql/lakesql/cmd/lakesql/internal/describe"
	"github.com/lakesql/lakesql/internal/help"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/shell"
	"github.com/lakesql/lakesql/internal/version"
)

// guide is the source of --help, --man, --completion and the manual's table of flags.
func guide() describe.Program {
	return describe.Program{
		Version: version.Number,
		Date:    version.Date,
		Summary: "keep Delta Lake and Iceberg tables small, fast and recoverable",
		Usage: []describe.Item{
			{Term: "[flags]", Text: "start the interactive shell"},
			{Term: "[flags] -c SQL -f FILE ...", Text: "run SQL and scripts, in the order given"},
			{Term: "[flags] < FILE", Text: "run a script from standard input"},
		},
		Behaviour: `The SQL is Spark's; lakesql -c HELP lists the statements.
All SQL is parsed before any of it runs, and a run stops at the first error.
Rows go to standard output; notices, progress and errors to standard error.`,
		Flags: describeFlags(),
		Examples: []string{
			`lakesql --warehouse /data/lake -c 'OPTIMIZE orders' -c 'VACUUM orders DRY RUN'`,
			`lakesql --dry-run --var day=2026-01-01 -f maintenance.sql`,
			`lakesql --format json -c "DESCRIBE DETAIL '/data/lake/orders'"`,
			`lakesql --vars tables.csv -c 'VACUUM ${table} RETAIN ${hours} HOURS'`,
			`lakesql --every 1h --log-format json --report lake.html -c MAINTAIN`,
		},
		ExitCodes: []describe.Item{
			{Term: "0", Text: "done"},
			{Term: "1", Text: "a statement failed"},
			{Term: "2", Text: "bad flags or syntax; nothing ran"},
			{Term: "3", Text: "refused by a safety check"},
			{Term: "4", Text: "lost a commit conflict; safe to run again"},
			{Term: "130", Text: "interrupted"},
		},
		Sections: []describe.Section{statements(), metaCommands(), environment()},
	}
}

func describeFlags() (flags []describe.Flag) {
	notes := flagNotes()
	newCommandLine().flags.VisitAll(func(flag *pflag.Flag) {
		placeholder, usage := pflag.UnquoteUsage(flag)
		if flag.NoOptDefVal != "" {
			placeholder = ""
		}
		flags = append(flags, describe.Flag{Name: flag.Name, Short: flag.Shorthand, Placeholder: placeholder, Usage: usage, Notes: notes[flag.Name]})
	})
	return flags
}

// flagNotes links to pages of the manual as docs/shell.md must.
func flagNotes() map[string]describe.Notes {
	return map[string]describe.Notes{
		"command":   {Repeats: true},
		"file":      {Path: describe.File, Repeats: true},
		"warehouse": {Path: describe.Directory, More: "It may be the URL of an [object store](object-stores.md)."},
		"var":       {Repeats: true},
		"set":       {Repeats: true, More: "`SET -v` lists the [settings](settings.md)."},
		"format":    {Choices: render.FormatNames()},
		"dry-run":   {More: "Each plan, or count of the rows and files that would change, is made against the unchanged table."},
		"strict": {More: "Also, `DELETE` needs a `WHERE`, and a [procedure](procedures.md) that deletes files needs `older_than`. " +
			"All this is checked before anything runs."},
		"continue-on-error": {More: "The code is that of the failures, or 1 if their codes differ."},
		"memory-limit":      {More: "Rewrites and sorts spill; a query that cannot fit says so. A table's list of files comes on top."},
		"remote":            {More: "Plans are [still checked here](spark.md)."},
		"vars":              {Path: describe.File, More: "This serves [fleets of tables](unattended.md#fleets)."},
		"every":             {More: "A signal ends the [repetition](unattended.md#repeating), with exit code 0."},
		"log-format":        {Choices: logFormats, More: "The [JSON log](unattended.md#the-json-log) has an object on each line."},
		"metrics-file":      {Path: describe.File, More: "The [metrics](unattended.md#metrics) appear whole or not at all."},
		"report":            {Path: describe.File, More: "[The report](unattended.md#the-report) needs no script."},
		"completion":        {Choices: shellNames(), More: "The manual says [where to put them](install.md#completions-and-the-man-page)."},
		"version":           {More: "With it come the commit, the compiler and the platform."},
	}
}

func statements() describe.Section {
	section := describe.Section{Title: "Statements", Intro: "`HELP` and a name, as in `lakesql -c 'HELP vacuum'`, prints the syntax and an example."}
	for _, topic := range help.Statements() {
		section.Items = append(section.Items, describe.Item{Term: topic.Name, Text: topic.Summary})
	}
	return section
}

func metaCommands() describe.Section {
	section := describe.Section{Title: "Meta-commands", Intro: "Each takes one line, at the prompt or in a script."}
	for _, command := range shell.Commands() {
		term := strings.TrimSpace(strings.Join(command.Names, ", ") + " " + command.Argument)
		section.Items = append(section.Items, describe.Item{Term: term, Text: command.Help})
	}
	return section
}

func environment() describe.Section {
	return describe.Section{
		Title: "Environment",
		Intro: "Credentials for S3, Azure and GCS come from each cloud's own variables and files.",
		Items: []describe.Item{
			{Term: "LAKESQL_WAREHOUSE", Text: "The warehouse, without `--warehouse`."},
			{Term: "LAKESQL_CATALOG_<NAME>_TOKEN, LAKESQL_CATALOG_<NAME>_CREDENTIAL", Text: "The secret of a REST catalog."},
			{Term: "LAKESQL_REMOTE_TOKEN", Text: "The token for the server of `--remote`."},
			{Term: "LAKESQL_PAGER, PAGER", Text: "The interactive shell's pager, by default `less`. Empty means none."},
			{Term: "NO_COLOR", Text: "Turns colour off, unless it is empty."},
			{Term: "TMPDIR", Text: "Where sorts spill, without the setting `lakesql.spill.directory`."},
			{Term: "XDG_STATE_HOME", Text: "Holds `lakesql/history`. The default is `~/.local/state`, and on Windows `%LocalAppData%`."},
		},
	}
}

func shellNames() (names []string) {
	for _, known := range describe.Shells() {
		names = append(names, known.Name)
	}
	return names
}

// aboutItself returns what a flag asks lakesql to say of itself, or "" if none does.
func (c *commandLine) aboutItself() (string, error) {
	switch {
	case c.help:
		return guide().Help(), nil
	case c.version:
		return "lakesql " + version.Full() + "\n", nil
	case c.man:
		return guide().Man(), nil
	case c.flags.Changed("completion"):
		index := slices.Index(shellNames(), strings.ToLower(c.completion))
		if index < 0 {
			return "", usageError("there is no --completion for %q", c.completion).WithNext("choose one of %s", strings.Join(shellNames(), ", "))
		}
		return describe.Shells()[index].Completion(describeFlags()), nil
	}
	return "", nil
}
