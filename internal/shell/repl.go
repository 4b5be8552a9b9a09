package shell

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
)

const (
	firstPrompt = "lakesql> "
	nextPrompt  = "     ..> "
)

// keyboard is what a conversation needs of the line editor.
type keyboard interface {
	ask(ctx context.Context, question string) (string, error)
	remember(entry string)
	hold()
}

// repl is the state of a conversation.
type repl struct {
	*Shell
	keyboard keyboard
	// input and screen are the terminal, for other programs and for what must be seen.
	input   *os.File
	screen  Stream
	history *history
	// pending holds an unfinished statement that a command has come between, and last the latest that was tried.
	pending, last string
	running       fault.Position
	done          bool
}

// RunREPL reads and runs statements from a terminal until the user leaves, and
// returns the exit code. An empty historyPath keeps no history file.
func (s *Shell) RunREPL(ctx context.Context, keyboard *os.File, version, historyPath string) int {
	ctx, release := untilSignal(ctx, syscall.SIGTERM)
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

	s.console.interactive, s.console.life, s.console.beforePager = true, ctx, editor.setAside
	r := s.newREPL(historyPath, editor, screen)
	r.input = keyboard
	s.console.aside("lakesql " + version + s.modes() + `. Type \? for help, \q to leave.`)
	for !r.done && ctx.Err() == nil {
		switch line, err := editor.readEntry(r.prompt(), r.isWhole); {
		case errors.Is(err, errDropped):
			r.pending = ""
		case err != nil:
			r.done, r.pending = true, r.pending+line
		default:
			running, stop := signal.NotifyContext(ctx, os.Interrupt)
			r.accept(running, line)
			stop()
		}
	}
	if r.pending != "" {
		s.console.notify(fault.Warningf("the unfinished statement was not run"))
	}
	code := 0
	if err := s.closeOutputs(); err != nil {
		code = s.console.Fail(err)
	}
	if ctx.Err() != nil {
		return int(fault.Interrupted)
	}
	return code
}

func (s *Shell) newREPL(historyPath string, keys keyboard, screen Stream) *repl {
	readOnly := s.config.Session.ReadOnly || s.config.Session.DryRun
	r := &repl{Shell: s, history: &history{path: historyPath, readOnly: readOnly}, keyboard: keys, screen: screen}
	s.conversation = r
	entries, err := r.history.load()
	if err != nil {
		s.console.notify(fault.Warningf("history could not be loaded: %v", err))
	}
	for _, entry := range entries {
		keys.remember(entry)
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

// isWhole reports whether Enter should run an entry, rather than start its next line.
func (r *repl) isWhole(entry string) bool {
	sections, _ := grammar.Sections([]byte(r.pending+entry), "", bareCommands) // accept reports an error
	return len(sections) == 0 || !sections[len(sections)-1].Unfinished
}

// accept takes an entry, which may be a pasted script. All of it is read before
// any of it runs, and it stops at its first failure.
func (r *repl) accept(ctx context.Context, entry string) {
	text := r.pending + entry
	r.pending = ""
	sections, err := grammar.Sections([]byte(text), "", bareCommands)
	switch {
	case err != nil:
		r.report(err, text)
	case len(sections) == 0:
	case sections[len(sections)-1].Unfinished:
		r.pending = text + "\n"
	case len(sections) == 1 && commandOf(sections[0]).endsStatement && r.last != "":
		r.accept(ctx, strings.TrimSuffix(r.last, ";")+"\n"+sections[0].Text)
	default:
		r.runEntry(ctx, text, sections)
	}
}

func (r *repl) runEntry(ctx context.Context, text string, sections []grammar.Section) {
	end := len(sections) - 1
	closing, argument, _ := findCommand(sections[end].Text)
	whole := strings.TrimSpace(text)
	// As in psql, a command may come in the middle of a statement, which then waits for the rest.
	if end > 0 && sections[end-1].Unfinished && closing.names != nil && !closing.endsStatement {
		r.pending = sections[end-1].Text + "\n"
		if sections = slices.Delete(sections, end-1, end); len(sections) == 1 {
			whole = strings.TrimSpace(sections[0].Text)
		}
	}
	toRun := sections
	onBuffer := sections[len(sections)-1].Command && closing.onBuffer != nil && argument == ""
	if onBuffer {
		toRun = sections[:len(sections)-1]
	}
	clear(r.included)
	p := r.newPreparation(r.config.Vars)
	err := p.read(func() error { return p.addSections(toRun) })
	r.record(whole, sections) // now that its secrets are known
	if err != nil {
		r.report(err, text)
		if slices.ContainsFunc(sections, func(s grammar.Section) bool { return !s.Command }) {
			r.last = whole // none of it ran, so \g may not pick out its end
		}
	}
	if err != nil || !r.runSteps(ctx, text, p) {
		if len(sections) > 1 {
			r.pending = ""
		}
	} else if onBuffer && !r.done {
		if err := closing.onBuffer(r, ctx); err != nil {
			r.report(err, text)
		}
	}
}

// runSteps reports whether all of them ran.
func (r *repl) runSteps(ctx context.Context, text string, p *preparation) bool {
	for i, step := range p.steps {
		r.running, r.last = step.Position(), cmp.Or(p.typed[step], r.last)
		err := r.perform(ctx, step, nil)
		if ctx.Err() != nil {
			r.console.say("") // the terminal has echoed ^C
			r.keyboard.hold()
		}
		if err != nil {
			r.report(err, text)
			r.reportSkipped(p.steps[i+1:])
			return false
		}
	}
	return true
}

func (r *repl) report(err error, text string) {
	r.keyboard.hold()
	if fault.ClassOf(err) == "NOT_CONFIRMED" {
		r.screen.print("Cancelled: the statement changed nothing.\n") // a no is no error
		return
	}
	r.console.report(err, r.withIncluded(Script{Text: []byte(text)}))
}
