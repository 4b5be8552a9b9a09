package shell

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/grammar/scan"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/secret"
	"github.com/lakesql/lakesql/internal/table"
)

func prepareSet(p *preparation, argument string) error {
	if argument == "" {
		p.listVariables()
		return nil
	}
	name, value := cutWord(argument)
	if reference := "${" + name + "}"; scan.VariableLength(reference) != len(reference) || strings.HasPrefix(value, "= ") {
		return usageError("expected a variable's name, a space and its value").WithNext(`write \set name value; a setting is changed by SET key = value;`)
	}
	buildsOnItself := strings.Contains(value, "${"+name+"}")
	value, err := p.value(value)
	if err != nil {
		return err
	}
	// The value that is lost may be a longer retention, or the table of a fleet's row.
	if given, ok := p.given[name]; ok && given != value && !buildsOnItself && p.shell.conversation == nil {
		return usageError("this would replace the value that --var or --vars gave to ${%s}", name).
			WithNext(`give it in one place, or write \unset %s first`, name)
	}
	// These two steer psql itself, and a script that counts on them must not go on as if they had.
	if name == "ON_ERROR_STOP" || name == "AUTOCOMMIT" {
		return p.setPsqlSwitch(name, value)
	}
	p.shell.console.secrets.LearnVariables(map[string]string{name: value})
	p.vars[name] = value
	p.keepVariables()
	return nil
}

func (p *preparation) setPsqlSwitch(name, value string) error {
	if next, err := parseToggle(value); err != nil || !next(false) {
		return usageError("%s can only be on", name).WithNext("each statement commits by itself, and only --continue-on-error goes on after a failure")
	}
	p.later(func(context.Context) error {
		p.shell.config.ContinueOnError = p.shell.config.ContinueOnError && name != "ON_ERROR_STOP"
		return nil
	})
	return nil
}

func prepareUnset(p *preparation, name string) error {
	if _, ok := p.vars[name]; !ok {
		return usageError("there is no variable %s", name).WithNext(`\set lists the variables`).Suggest(name, slices.Sorted(maps.Keys(p.vars)))
	}
	delete(p.vars, name)
	delete(p.given, name)
	p.keepVariables()
	return nil
}

// keepVariables hands the values to later entries at the prompt, once this step is reached.
func (p *preparation) keepVariables() {
	vars := maps.Clone(p.vars)
	p.later(func(context.Context) error {
		p.shell.config.Vars = vars
		return nil
	})
}

func (p *preparation) listVariables() {
	vars := maps.Clone(p.vars)
	p.laterRows(func(context.Context) (table.Rows, error) {
		var pairs [][2]string
		for _, name := range slices.Sorted(maps.Keys(vars)) {
			value := vars[name]
			if secret.NamedBy(name) {
				value = "[redacted]" // even one too short to be struck out of other text
			}
			pairs = append(pairs, [2]string{name, value})
		}
		return p.shell.namedValues(pairs), nil
	})
}

func prepareEcho(p *preparation, argument string) error {
	text, err := p.text(argument)
	p.later(func(context.Context) error {
		console := p.shell.console
		line := console.secrets.Redact(text)
		if console.out.Terminal {
			line = render.Printable(line)
		}
		return render.WriteText(console.out, line+"\n")
	})
	return err
}
