package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/secret"
)

const (
	firstPrompt = "lakesql> "
	nextPrompt  = "     ..> "
)

// repl is the state of a conversation, apart from the terminal that it is held on.
type repl struct {
	*Shell
	history *history
	// remember hands an entry to the line editor.
	remember func(entry string)
	// pending holds the lines of an unfinished statement.
	pending      string
	timing, done bool
}

// RunREPL reads and runs statements from a terminal until the user leaves, and
// returns the exit code. An empty historyPath keeps no history file.
func (s *Shell) RunREPL(ctx context.Context, keyboard *os.File, version, historyPath string) int {
	ctx, release := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer release()
	// Ctrl-C must not end the process in the moments between prompt and statement.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	screen := s.console.messages
	if !screen.Terminal && s.console.out.Terminal {
		screen = s.console.out
	}
	editor := newEditor(ctx, keyboard, screen, s.session)

	s.console.interactive = true
	r := s.newREPL(historyPath, editor.remember)
	s.console.aside("lakesql " + version + s.modes() + `. Type \? for help, \q to leave.`)
	for !r.done {
		switch line, err := editor.readEntry(r.prompt(), isWhole); {
		case errors.Is(err, errDropped):
			r.pending = ""
		case err != nil:
			if r.done = true; line != "" {
				s.console.notify(fault.Warningf("the unfinished statement was not run"))
			}
		default:
			running, stop := signal.NotifyContext(ctx, os.Interrupt)
			r.accept(running, line)
			stop()
		}
		if ctx.Err() != nil {
			return int(fault.Interrupted)
		}
	}
	return 0
}

func (s *Shell) newREPL(historyPath string, remember func(entry string)) *repl {
	readOnly := s.config.Session.ReadOnly || s.config.Session.DryRun
	r := &repl{Shell: s, history: &history{path: historyPath, readOnly: readOnly}, remember: remember}
	entries, err := r.history.load()
	if err != nil {
		s.console.notify(fault.Warningf("history could not be loaded: %v", err))
	}
	for _, entry := range entries {
		remember(entry)
	}
	return r
}

// modes names the flags that change what statements do.
func (s *Shell) modes() string {
	var modes string
	if s.config.Session.ReadOnly {
		modes += ", read-only"
	}
	if s.config.Session.DryRun {
		modes += ", dry run"
	}
	if s.config.Session.Strict {
		modes += ", strict"
	}
	return modes
}

func (r *repl) prompt() string {
	if r.pending == "" {
		return firstPrompt
	}
	return nextPrompt
}

// accept takes one line, and runs what it completes.
func (r *repl) accept(ctx context.Context, line string) {
	text := r.pending + line
	var err error
	if command, argument, ok := findCommand(line); ok && r.pending == "" {
		r.record(line, strings.TrimSpace(line))
		err = command.call(ctx, r, argument)
	} else if grammar.Complete(text) {
		r.pending = ""
		r.record(text, grammar.OneLine(text))
		err = r.runAll(ctx, text)
	} else if r.pending = text + "\n"; holdsNoSQL(text) {
		r.pending = ""
	}
	if err != nil {
		r.console.report(err, []Script{{Text: []byte(text)}})
	}
}

// isWhole reports whether Enter should run an entry, rather than start its next line.
func isWhole(entry string) bool {
	_, _, isCommand := findCommand(entry)
	return isCommand || grammar.Complete(entry) || holdsNoSQL(entry)
}

// holdsNoSQL reports whether text is only space, whole comments and cell markers.
func holdsNoSQL(text string) bool {
	text = strings.TrimSpace(text)
	if text != "" && !strings.ContainsAny(text[:1], "-/%") {
		return false
	}
	statements, err := grammar.Parse([]byte(text), grammar.Options{})
	return err == nil && len(statements) == 0
}

// record saves the one-line form of what was typed, unless that may hold a secret.
func (r *repl) record(typed, entry string) {
	// A line break in backticks has no one-line form, and a fragment could be run.
	if entry == "" || strings.ContainsAny(entry, "\r\n") || secret.MayBeIn(typed) {
		return
	}
	r.remember(entry)
	if err := r.history.add(entry); err != nil {
		r.console.notify(fault.Warningf("history will not be saved: %v", err))
	}
}

// runAll runs the statements of text up to the first that fails.
func (r *repl) runAll(ctx context.Context, text string) error {
	statements, err := r.prepare([]Script{{Text: []byte(text)}}, r.config.Vars)
	if err != nil {
		return err
	}
	for i, statement := range statements {
		if err := r.run(ctx, statement); err != nil {
			r.console.report(err, []Script{{Text: []byte(text)}})
			r.reportSkipped(statements[i+1:])
			break
		}
	}
	return nil
}

// runOne runs the statement that a command stands for. The command's argument is
// part of text, and may not add a second statement.
func (r *repl) runOne(ctx context.Context, text string) error {
	statements, err := r.prepare([]Script{{Text: []byte(text)}}, r.config.Vars)
	if err != nil {
		return err
	}
	if len(statements) != 1 {
		return usageError("the command takes one name")
	}
	return r.run(ctx, statements[0])
}

func (r *repl) run(ctx context.Context, statement grammar.Statement) error {
	started := r.console.now()
	hadResult, err := r.execute(ctx, statement, nil)
	if ctx.Err() != nil {
		r.console.say("") // the terminal has echoed ^C
	}
	if err == nil && !hadResult {
		r.console.aside("OK")
	}
	if err == nil && r.timing {
		r.console.say(fmt.Sprint("Time: ", r.console.now().Sub(started).Round(100*time.Microsecond)))
	}
	return err
}
