// Command lakesql is a SQL shell that maintains Delta Lake and Iceberg tables without Spark.
// This package turns flags into a shell, and the shell's outcome into an exit code.
package main

import (
	"context"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/lakesql/lakesql/cmd/lakesql/internal/early"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/shell"
	"github.com/lakesql/lakesql/internal/version"
)

func main() {
	early.Resume()
	// A closed pipe then comes as a write error, and statements clean up after themselves.
	signal.Ignore(syscall.SIGPIPE)
	// Libraries print through this logger, past the console's escaping and its JSON.
	log.SetOutput(io.Discard)
	restoreConsole := prepareConsole()
	console := shell.NewConsole(shell.StreamOf(os.Stdout), shell.StreamOf(os.Stderr))
	code, err := run(os.Args[1:], console)
	if err != nil {
		code = console.Fail(err)
	}
	restoreConsole()
	os.Exit(code)
}

// run returns the shell's exit code, or an error that has yet to be reported.
func run(args []string, console *shell.Console) (code int, err error) {
	defer fault.Recover(&err)
	console.JSON = wantsJSONLog(args)
	options, err := parseFlags(args, os.Getenv)
	switch {
	case err != nil:
		return 0, err
	case options.about != "":
		return 0, printText(options.about)
	}
	tuneRuntime(options.shell.Session)
	console.Quiet = options.quiet
	if len(options.inputs) > 0 || !shell.IsTerminal(os.Stdin) {
		return runJob(options, console)
	}
	if options.reportFile != "" && options.varsFile == "" {
		options.inputs = []input{{}} // a report needs no script
		return runJob(options, console)
	}
	if options.unattended != (unattended{}) || console.JSON {
		return 0, usageError("--vars, --every, --metrics-file and --log-format json are for scripts").WithNext("give the SQL with -c or -f")
	}
	sh, err := shell.New(options.shell, console)
	if err != nil {
		return 0, err
	}
	defer sh.Close()
	return sh.RunREPL(context.Background(), os.Stdin, version.Number, shell.HistoryPath()), nil
}

func runJob(options options, console *shell.Console) (int, error) {
	publishers, err := newPublishers(options)
	if err != nil {
		return 0, err
	}
	job := shell.Job{Every: options.every, Survey: options.reportFile != "", Publishers: publishers}
	sh, err := shell.New(options.shell, console)
	if err == nil {
		job.Scripts, err = readScripts(options.inputs, os.Stdin)
	}
	if err == nil && options.varsFile != "" {
		job.Fleet, err = readFleet(options.varsFile, os.Stdin)
	}
	if err == nil {
		return sh.Run(context.Background(), job), nil
	}
	// Monitoring should hear of a job that no longer starts.
	failed := journal.NewRun(1, time.Now())
	failed.ExitCode = console.Fail(err)
	for _, publish := range publishers {
		if err := publish(failed); err != nil {
			console.Fail(err)
		}
	}
	return failed.ExitCode, nil
}

func printText(text string) error {
	if _, err := os.Stdout.WriteString(text); err != nil {
		return fault.New("OUTPUT_FAILED", "standard output could not be written").WithCause(err)
	}
	return nil
}
