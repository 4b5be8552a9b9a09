package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
)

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
