package shell

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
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
	vars map[string]string
	// given are those that came from outside the scripts.
	given map[string]string
	steps []grammar.Statement
	// typed holds the text of each statement that is in no included file.
	typed map[grammar.Statement]string
	// section is the one being read, and afterSQL says that it cuts a statement short.
	section  grammar.Section
	afterSQL bool
	// including holds the files that are being read, outermost first, and includes counts all.
	including []fs.FileInfo
	includes  int
	// written are the files that earlier steps will write.
	written []string
	// output and once are the files that will be taking results, and sources those that the latest SQL reads.
	output, once string
	sources      []string
	// quit is the place of the \q that has been met, and warned says that its reach has been pointed out.
	quit   fault.Position
	warned bool
}

// prepare returns the statements and actions of all the scripts, if every one may be run.
func (s *Shell) prepare(scripts []Script, vars map[string]string) ([]grammar.Statement, error) {
	p := s.newPreparation(vars)
	err := p.read(func() error {
		for _, script := range scripts {
			if err := p.addScript(script); err != nil {
				return err
			}
		}
		return nil
	})
	return p.steps, err
}

func (s *Shell) newPreparation(vars map[string]string) *preparation {
	p := &preparation{shell: s, vars: map[string]string{}, given: maps.Clone(vars), typed: map[grammar.Statement]string{}}
	maps.Copy(p.vars, vars)
	return p
}

// read adds steps, and checks that every one may be run.
func (p *preparation) read(add func() error) (err error) {
	defer fault.Recover(&err)
	if err := add(); err != nil {
		return err
	}
	return p.shell.session.Check(withoutActions(p.steps))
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
		case p.quit.Known():
			p.warnOfQuit()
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
		if p.shell.conversation != nil && len(p.including) == 0 {
			p.typed[statement] = strings.TrimSuffix(p.section.Text, ";") + ";"
		}
		if export, ok := statement.(*ast.CopyTo); ok {
			p.written = append(p.written, export.Path)
		}
	}
	p.steps, p.sources = append(p.steps, statements...), p.section.Sources(p.vars)
	if err != nil {
		return err
	}
	return p.checkSources()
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

func prepareQuit(p *preparation, _ string) error {
	if r := p.shell.conversation; r != nil && len(p.including) == 0 {
		p.later(func(context.Context) error {
			r.done = true
			return nil
		})
	}
	p.quit = p.section.Position()
	return nil
}

// warnOfQuit speaks up when \q ends more than its own file, which in psql it does not.
func (p *preparation) warnOfQuit() {
	if next := p.section.Position(); !p.warned && next.File != p.quit.File {
		p.warned = true
		p.later(func(context.Context) error {
			p.shell.console.notify(fault.Warningf("the run ended at %s, so nothing from %s on was run", p.quit, next))
			return nil
		})
	}
}
