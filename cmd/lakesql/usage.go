package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
)

func helpText() string {
	return `lakesql keeps Delta Lake tables small, fast and recoverable, in Spark's SQL.

Usage:
  lakesql [flags]                       start the interactive shell
  lakesql [flags] -c SQL -f FILE ...    run SQL and scripts, in the order given
  lakesql [flags] < FILE                run a script from standard input

All SQL is parsed before any of it runs, and a run stops at the first error.
Rows go to standard output; notices, progress and errors to standard error.

Flags:
` + flagList() + `
Examples:
  lakesql --warehouse /data/lake -c 'OPTIMIZE orders' -c 'VACUUM orders DRY RUN'
  lakesql --dry-run --var day=2026-01-01 -f maintenance.sql
  lakesql --format json -c "DESCRIBE DETAIL '/data/lake/orders'"
  lakesql --vars tables.csv -c 'VACUUM ${table} RETAIN ${hours} HOURS'
  lakesql --every 1h --log-format json --report lake.html -c MAINTAIN

Exit codes:
  0    done
  1    a statement failed
  2    bad flags or syntax; nothing ran
  3    refused by a safety check
  4    lost a commit conflict; safe to run again
  130  interrupted
`
}

// flagList is narrower than pflag's own, which adds [=true|false] to each switch.
func flagList() string {
	const indent = 33
	var list strings.Builder
	newCommandLine().flags.VisitAll(func(flag *pflag.Flag) {
		spelling := "    --" + flag.Name
		if flag.Shorthand != "" {
			spelling = "-" + flag.Shorthand + ", --" + flag.Name
		}
		placeholder, usage := pflag.UnquoteUsage(flag)
		if flag.NoOptDefVal == "" {
			spelling += " " + placeholder
		}
		fmt.Fprintf(&list, "%-*s%s\n", indent, "  "+spelling, strings.ReplaceAll(usage, "\n", "\n"+strings.Repeat(" ", indent)))
	})
	return list.String()
}

// borrowedFlags answers the flags that people bring from other SQL shells.
var borrowedFlags = map[string]string{
	"-e":         "pass SQL with -c",
	"--execute":  "pass SQL with -c",
	"--query":    "pass SQL with -c",
	"--sql":      "pass SQL with -c",
	"-o":         "redirect the rows with > FILE",
	"--output":   "choose a format with --format, and redirect the rows with > FILE",
	"--conf":     "did you mean --set?",
	"--hivevar":  "did you mean --var?",
	"--database": "start the script with USE",
	"-V":         "did you mean --version?",
	"-n":         "did you mean --dry-run?",
	"-w":         "did you mean --warehouse?",
}

func (c *commandLine) explainFlagError(err error) error {
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		placeholder, _ := pflag.UnquoteUsage(missing.GetFlag())
		return usageError("--%s needs a value", missing.GetFlag().Name).WithNext("write --%s %s", missing.GetFlag().Name, placeholder)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return usageError("--%s takes no value", invalid.GetFlag().Name).WithNext("give the flag alone, or leave it out")
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return usageError("%v", err)
	}
	name, dashes := unknown.GetSpecifiedName(), "--"
	if unknown.GetSpecifiedShortnames() != "" {
		name, _, _ = strings.Cut(unknown.GetSpecifiedShortnames(), "=")
		dashes = "-"
	}
	failure := usageError("there is no flag %s", dashes+name)
	if next, ok := borrowedFlags[dashes+name]; ok {
		return failure.WithNext("%s", next)
	}
	return c.suggestFlag(failure, name)
}

// suggestFlag names the flag that word misspells or starts, if there is one.
func (c *commandLine) suggestFlag(failure *fault.Error, word string) *fault.Error {
	var names []string
	c.flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if name, ok := fault.Closest(word, names); ok {
		return failure.WithNext("did you mean --%s?", name)
	}
	if index := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, word) }); index >= 0 && len(word) > 1 {
		return failure.WithNext("did you mean --%s?", names[index])
	}
	return failure
}

// explainArgument guesses what was meant by arguments that follow no flag. It
// echoes only a path that exists: anything else may be a secret.
func (c *commandLine) explainArgument(args []string) error {
	failure := usageError("lakesql takes flags only, and was given a bare argument")
	first, _, _ := strings.Cut(strings.TrimSpace(args[0]), " ")
	switch info, err := os.Stat(args[0]); {
	case err == nil && info.IsDir():
		return failure.WithNext("to use its tables: lakesql --warehouse %s", args[0])
	case err == nil:
		return failure.WithNext("to run it: lakesql -f %s", args[0])
	case strings.HasSuffix(args[0], ".sql"):
		return failure.WithNext("pass a script with -f")
	case c.flags.Lookup(args[0]) != nil:
		return failure.WithNext("did you mean --%s?", args[0])
	case slices.ContainsFunc(c.inputs, func(in input) bool { return !in.isFile }):
		return failure.WithNext("put the whole of the SQL after -c in quotes")
	case isKeyword(first):
		return failure.WithNext("pass SQL with -c, in quotes: lakesql -c '%s …'", strings.ToUpper(first))
	}
	return c.suggestFlag(failure, args[0])
}

func isKeyword(word string) bool { return slices.Contains(grammar.Keywords(), strings.ToUpper(word)) }
