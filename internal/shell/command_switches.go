package shell

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
)

// commandState is what commands keep, apart from the Config and the console's display.
type commandState struct {
	// conversation is nil outside the REPL.
	conversation *repl
	// fleet says that the scripts are run for each row of a file.
	fleet bool
	// inputs names the files of the job.
	inputs []string
	// included are the scripts that \i has read, by name.
	included map[string]Script

	timing bool
	// beforeVertical is the format that \x off goes back to.
	beforeVertical render.Format
	outputs
}

// keepSwitches returns a function that undoes what commands have set since.
func (s *Shell) keepSwitches() (restore func()) {
	config, shown, state := s.config, s.console.display, s.commandState
	return func() {
		s.config, s.console.display, s.commandState = config, shown, state
	}
}

// tell prints a line that was asked for, and is no result.
func (s *Shell) tell(line string) {
	if s.console.JSON {
		s.console.notify(fault.Noticef("%s", line))
	} else {
		s.console.say(render.Printable(s.console.secrets.Redact(line)))
	}
}

// acknowledge tells a person, and not a script's log, what a command did.
func (s *Shell) acknowledge(line string) {
	if s.conversation != nil {
		s.tell(line)
	}
}

// toggle is a switch that takes on or off, and goes to its other state without either.
type toggle struct {
	name string
	flag func(*Shell) *bool
	// inverted says that on clears the flag.
	inverted bool
}

var (
	timing   = toggle{name: "Timing", flag: func(s *Shell) *bool { return &s.timing }}
	headers  = toggle{name: "The header", flag: func(s *Shell) *bool { return &s.config.NoHeader }, inverted: true}
	rowsOnly = toggle{name: "Rows only", flag: headers.flag}
	usePager = toggle{name: "The pager", flag: func(s *Shell) *bool { return &s.console.noPager }, inverted: true}
)

func (t toggle) state(s *Shell) string {
	if *t.flag(s) != t.inverted {
		return "on"
	}
	return "off"
}

func (t toggle) prepare(p *preparation, argument string) error {
	next, err := parseToggle(argument)
	p.later(func(context.Context) error {
		flag := t.flag(p.shell)
		*flag = next(*flag != t.inverted) != t.inverted
		p.shell.acknowledge(t.name + " is " + t.state(p.shell) + ".")
		return nil
	})
	return err
}

// parseToggle returns how an argument changes a switch.
func parseToggle(argument string) (next func(on bool) bool, err error) {
	on, err := strconv.ParseBool(argument)
	switch strings.ToLower(argument) {
	case "":
		return func(on bool) bool { return !on }, nil
	case "on", "yes":
		on = true
	case "off", "no":
	default:
		if err != nil {
			return nil, usageError("expected on or off, not %s", argument)
		}
	}
	return func(bool) bool { return on }, nil
}

// formatAliases are the names that psql, sqlite and DuckDB have for our formats.
var formatAliases = map[string]render.Format{
	"aligned": render.Table, "box": render.Table, "column": render.Table, "columns": render.Table, "duckbox": render.Table,
	"line": render.Vertical, "lines": render.Vertical, "tabs": render.TSV,
}

func prepareFormat(p *preparation, name string) (err error) {
	s := p.shell
	format, known := formatAliases[strings.ToLower(name)]
	if !known && name != "" {
		format, err = render.ParseFormat(name)
	}
	p.later(func(context.Context) error {
		if name != "" {
			s.config.Format, s.console.autoVertical = format, false
		}
		if name == "" || s.conversation != nil {
			s.tell("The output format is " + s.formatName() + ".")
		}
		return nil
	})
	return err
}

func (s *Shell) formatName() string {
	if s.console.autoVertical {
		return s.config.Format.String() + ", or vertical where that is too wide"
	}
	return s.config.Format.String()
}

func prepareVertical(p *preparation, argument string) error {
	s, auto := p.shell, strings.EqualFold(argument, "auto")
	next, err := parseToggle(argument)
	if err != nil && !auto {
		return usageError("expected on, off or auto, not %s", argument)
	}
	p.later(func(context.Context) error {
		vertical := s.config.Format == render.Vertical
		if !vertical {
			s.beforeVertical = s.config.Format
		}
		switch s.console.autoVertical = auto; {
		case auto:
			s.config.Format = render.Table
		case next(vertical):
			s.config.Format = render.Vertical
		default:
			s.config.Format = s.beforeVertical
		}
		s.acknowledge("The output format is " + s.formatName() + ".")
		return nil
	})
	return nil
}

var psetOptions = map[string]func(*preparation, string) error{
	"format": prepareFormat, "expanded": prepareVertical, "pager": usePager.prepare, "tuples_only": rowsOnly.prepare,
}

func psetNames() []string { return slices.Sorted(maps.Keys(psetOptions)) }

func preparePset(p *preparation, argument string) error {
	name, value := cutWord(argument)
	prepare, ok := psetOptions[strings.ToLower(name)]
	if !ok {
		return usageError(`\pset has no option %s`, name).WithNext("choose one of: %s", strings.Join(psetNames(), ", ")).Suggest(name, psetNames())
	}
	return prepare(p, value)
}
