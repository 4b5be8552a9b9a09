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
	if file := cmp.Or(s.once, s.output); file != nil {
		s.console.redirect = file
	}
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
	if file := cmp.Or(s.once, s.output); file != nil {
		if _, err := file.WriteString(text); err != nil {
			return unwritable(file.Name(), err)
		}
		return nil
	}
	if s.console.out.Terminal {
		text = printableLines(text)
	}
	s.console.page(ctx, text)
	return nil
}

func printableLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = render.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func closeOutput(file **os.File) error {
	open := *file
	if *file = nil; open == nil {
		return nil
	}
	if err := open.Close(); err != nil {
		return unwritable(open.Name(), err)
	}
	return nil
}

func (s *Shell) closeOutputs() {
	for _, file := range []**os.File{&s.once, &s.output} {
		if err := closeOutput(file); err != nil {
			s.console.notify(fault.Warningf("%s", fault.Brief(err)))
		}
	}
}

func unwritable(path string, cause error) error {
	return fault.New("OUTPUT_FAILED", "%s cannot be written", path).WithCause(cause).WithNext("check its directory, or choose another file")
}

func prepareOutput(p *preparation, argument string) error {
	s := p.shell
	if argument != "" && argument != "stdout" {
		return p.redirect(&s.output, argument)
	}
	p.later(func(context.Context) error {
		s.acknowledge("Results go to standard output.")
		return closeOutput(&s.output)
	})
	return nil
}

func prepareOnce(p *preparation, argument string) error { return p.redirect(&p.shell.once, argument) }

// redirect adds a step that empties a file, and puts it in the place of another.
func (p *preparation) redirect(place **os.File, argument string) error {
	s := p.shell
	path, err := p.path(argument)
	if err != nil {
		return err
	}
	if s.config.Session.ReadOnly && !s.config.Session.DryRun {
		return fault.New("READ_ONLY", "this command writes a file, and --read-only forbids that").WithKind(fault.Refused).
			WithState("nothing ran").WithNext("run the statement with -c, and redirect standard output")
	}
	p.written = append(p.written, path)
	p.later(func(ctx context.Context) error {
		if err := s.session.CheckOutsideTables(ctx, path); err != nil {
			return err
		}
		if s.config.Session.DryRun {
			s.console.notify(fault.Noticef("a real run would write results to %s", path))
			return nil
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
		if err != nil {
			return unwritable(path, err)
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
		}
		p.later(func(context.Context) error {
			p.shell.verticalOnce = vertical
			return nil
		})
		p.steps = append(p.steps, statement)
		return nil
	}
}
