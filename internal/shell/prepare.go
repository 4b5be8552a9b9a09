package shell

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/journal"
)

// action is the work of a command, in its place among the statements.
type action struct {
	ast.Inspection
	run func(ctx context.Context) error
}

// preparation reads scripts whole, with those that they include, so that a bad
// statement or command is found before the first one runs.
type preparation struct {
	shell *Shell
	// vars are the variables as the commands so far will have left them.
	vars  map[string]string
	steps []grammar.Statement
	// section is the one being read, and afterSQL says that it cuts a statement short.
	section  grammar.Section
	afterSQL bool
	// including holds the files that are being read, outermost first, and includes counts all.
	including []fs.FileInfo
	includes  int
	// written are the files that earlier steps will write.
	written []string
	// ended says that \q has been met.
	ended bool
}

// prepare returns the statements and actions of all the scripts, if every one may be run.
func (s *Shell) prepare(scripts []Script, vars map[string]string) ([]grammar.Statement, error) {
	return s.prepareWith(vars, func(p *preparation) error {
		for _, script := range scripts {
			if err := p.addScript(script); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Shell) prepareWith(vars map[string]string, add func(*preparation) error) (steps []grammar.Statement, err error) {
	defer fault.Recover(&err)
	p := &preparation{shell: s, vars: map[string]string{}}
	maps.Copy(p.vars, vars)
	if err := add(p); err != nil {
		return nil, err
	}
	return p.steps, s.session.Check(withoutActions(p.steps))
}

func withoutActions(steps []grammar.Statement) []grammar.Statement {
	return slices.DeleteFunc(slices.Clone(steps), isAction)
}

func isAction(step grammar.Statement) bool {
	_, is := step.(*action)
	return is
}

func (p *preparation) addScript(script Script) error {
	sections, err := grammar.Sections(script.Text, script.Name, bareCommands)
	if err != nil {
		return err
	}
	return p.addSections(sections)
}

func (p *preparation) addSections(sections []grammar.Section) error {
	for i, section := range sections {
		var err error
		switch p.section, p.afterSQL = section, i > 0 && sections[i-1].Unfinished; {
		case p.ended:
			return nil
		case section.Command:
			err = p.addCommand()
		case section.Unfinished && i+1 < len(sections) && !commandOf(sections[i+1]).endsStatement:
			// What follows the command may be the statement's WHERE.
			return cutShort(sections[i+1])
		default:
			err = p.addSQL()
		}
		if err != nil {
			return fault.Locate(err, section.Position())
		}
	}
	return nil
}

func commandOf(section grammar.Section) command {
	found, _, _ := findCommand(section.Text)
	return found
}

func cutShort(by grammar.Section) error {
	found := commandOf(by)
	if found.names == nil {
		return fault.New("PARSE_SYNTAX_ERROR", "a backslash cannot stand outside quotes in a statement").WithKind(fault.Usage).
			At(by.Position()).WithNext("remove it, or put the text in quotes")
	}
	return usageError("%s stands inside a statement", found.names[0]).At(by.Position()).WithNext("end the statement before it with a semicolon")
}

func (p *preparation) addSQL() error {
	statements, err := p.section.Parse(p.vars)
	for _, statement := range statements {
		p.shell.console.secrets.LearnStatement(statement)
		if export, ok := statement.(*ast.CopyTo); ok {
			p.written = append(p.written, export.Path)
		}
	}
	p.steps = append(p.steps, statements...)
	return err
}

func (p *preparation) addCommand() error {
	found, argument, _ := findCommand(p.section.Text)
	if found.onBuffer != nil {
		return usageError("%s works only at the prompt, as the last line of what is typed", found.names[0]).WithNext("remove it")
	}
	if err := found.checkArgument(argument); err != nil {
		return err
	}
	return found.prepare(p, argument)
}

// later adds work to be done when its turn comes.
func (p *preparation) later(run func(ctx context.Context) error) {
	step := &action{run: run}
	step.Pos = p.section.Position()
	p.steps = append(p.steps, step)
}

// text reads an argument as plain text: without quotes around all of it, and with its variables' values.
func (p *preparation) text(argument string) (string, error) {
	for _, quote := range []string{`'`, `"`} {
		inside, opens := strings.CutPrefix(argument, quote)
		if inside, closes := strings.CutSuffix(inside, quote); opens && closes && !strings.Contains(strings.ReplaceAll(inside, quote+quote, ""), quote) {
			argument = strings.ReplaceAll(inside, quote+quote, quote)
			break
		}
	}
	return p.section.Expand(argument, p.vars)
}

func prepareQuit(p *preparation, _ string) error {
	if r := p.shell.conversation; r != nil && len(p.including) == 0 {
		p.later(func(context.Context) error {
			r.done = true
			return nil
		})
	}
	p.ended = true
	return nil
}

// perform runs a statement or an action. The entry may be nil.
func (s *Shell) perform(ctx context.Context, step grammar.Statement, entry *journal.Entry) (err error) {
	if command, ok := step.(*action); ok {
		defer func() { err = fault.Locate(err, step.Position()) }()
		defer fault.Recover(&err)
		if err := ctx.Err(); err != nil {
			return fault.From(err).WithState("it had not started")
		}
		return command.run(ctx)
	}
	s.started = s.console.now()
	hadResult := false
	err = s.withResult(func() (err error) {
		hadResult, err = s.execute(ctx, step, entry)
		return err
	})
	if err == nil && !hadResult && s.conversation != nil {
		s.console.aside("OK")
	}
	if err == nil && s.timing {
		s.tell("Time: " + s.console.now().Sub(s.started).Round(100*time.Microsecond).String())
	}
	return err
}
