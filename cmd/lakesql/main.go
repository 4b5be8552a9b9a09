// Command lakesql is a SQL shell that maintains Delta Lake tables without Spark.
// This package turns flags into a shell, and the shell's outcome into an exit code.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/shell"
)

func main() {
	// A closed pipe then comes as a write error, and statements clean up after themselves.
	signal.Ignore(syscall.SIGPIPE)
	console := shell.NewConsole(shell.StreamOf(os.Stdout), shell.StreamOf(os.Stderr))
	code, err := run(os.Args[1:], console)
	if err != nil {
		code = console.Fail(err)
	}
	os.Exit(code)
}

// run returns the shell's exit code, or an error that has yet to be reported.
func run(args []string, console *shell.Console) (code int, err error) {
	defer fault.Recover(&err)
	options, err := parseFlags(args, os.Getenv)
	switch {
	case err != nil:
		return 0, err
	case options.help:
		return 0, printText(helpText())
	case options.version:
		return 0, printText("lakesql " + version() + "\n")
	}
	tuneRuntime(options.shell.Session)
	console.Quiet = options.quiet
	sh, err := shell.New(options.shell, console)
	if err != nil {
		return 0, err
	}
	if len(options.inputs) == 0 && shell.IsTerminal(os.Stdin) {
		return sh.RunREPL(context.Background(), os.Stdin, version(), shell.HistoryPath()), nil
	}
	scripts, err := readScripts(options.inputs, os.Stdin)
	if err != nil {
		return 0, err
	}
	return sh.RunScripts(context.Background(), scripts), nil
}

func printText(text string) error {
	if _, err := os.Stdout.WriteString(text); err != nil {
		return fault.New("OUTPUT_FAILED", "standard output could not be written").WithCause(err)
	}
	return nil
}
