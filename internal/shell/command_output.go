package shell

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
)

// outputs say where results go instead of standard output, and how the next one differs.
type outputs struct {
	output, once *os.File
	verticalOnce bool
}

func (o *outputs) outputName() string {
	if o.output == nil {
		return "standard output"
	}
	return o.output.Name()
}

// withResult has a result printed where the commands have sent it.
func (s *Shell) withResult(printResult func() error) error {
	s.console.redirect = cmp.Or(s.once, s.output)
	format := s.config.Format
	if s.verticalOnce {
		s.config.Format = render.Vertical
	}
	err := printResult()
	s.console.redirect, s.config.Format, s.verticalOnce = nil, format, false
	return cmp.Or(err, closeOutput(&s.once))
}

// printText prints lines that may come from a table, in place of a result.
func (s *Shell) printText(ctx context.Context, text string) error {
	file := s.console.redirect
	if file == nil && s.console.out.Terminal || file != nil && IsTerminal(file) {
		text = printableLines(text)
	}
	if file != nil {
		return render.WriteText(file, text)
	}
	return s.console.page(ctx, text)
}

func printableLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = render.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func (o *outputs) closeOutputs() error { return cmp.Or(closeOutput(&o.once), closeOutput(&o.output)) }

func prepareOutput(p *preparation, argument string) error {
	s := p.shell
	if argument != "" && argument != "stdout" {
		return p.redirect(&s.output, &p.output, argument)
	}
	p.output = ""
	p.later(func(context.Context) error {
		s.acknowledge("Results go to standard output.")
		return closeOutput(&s.output)
	})
	return nil
}

func prepareOnce(p *preparation, argument string) error {
	return p.redirect(&p.shell.once, &p.once, argument)
}

// redirect adds a step that empties a file, and puts it in the place of another.
func (p *preparation) redirect(place **os.File, planned *string, argument string) error {
	s := p.shell
	path, err := p.path(argument)
	if err != nil {
		return err
	}
	if s.config.Session.ReadOnly && !s.config.Session.DryRun {
		return fault.New("READ_ONLY", "this command writes a file, and --read-only forbids that").WithKind(fault.Refused).
			WithState("nothing ran").WithNext("run the statement with -c, and redirect standard output")
	}
	if s.isInput(path) {
		return wouldEmpty(path)
	}
	p.written, *planned = append(p.written, path), path
	p.later(func(ctx context.Context) error {
		file, err := s.openOutput(ctx, path)
		if file == nil {
			return err
		}
		err = closeOutput(place)
		if *place = file; place == &s.output {
			s.acknowledge("Results go to " + path + `, until \o alone.`)
		}
		return err
	})
	return nil
}

// prepareGo slips its switches in before the statement that it ends.
func prepareGo(vertical bool) func(*preparation, string) error {
	return func(p *preparation, file string) error {
		if !p.afterSQL {
			return usageError(`no statement is waiting to be run`).WithNext(`write \g in place of a semicolon`)
		}
		last := len(p.steps) - 1
		statement := p.steps[last]
		p.steps = p.steps[:last]
		if file != "" {
			if err := prepareOnce(p, file); err != nil {
				return err
			}
			if err := p.checkSources(); err != nil {
				return err
			}
		}
		p.later(func(context.Context) error {
			p.shell.verticalOnce = vertical
			return nil
		})
		p.steps = append(p.steps, statement)
		return nil
	}
}
