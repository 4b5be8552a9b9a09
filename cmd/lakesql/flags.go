package main

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/shell"
	"github.com/lakesql/lakesql/internal/units"
)

// options is the command line, checked.
type options struct {
	unattended
	shell  shell.Config
	inputs []input
	quiet  bool
	// about, if set, is printed, and nothing runs.
	about string
}

// commandLine is the command line as typed.
type commandLine struct {
	options
	flags                        *pflag.FlagSet
	format, memoryLimit, threads string
	csv, json, vertical          bool
	help, version, man           bool
	completion                   string
	interval, logFormat, remote  string
	vars, varsFiles, settings    []string
}

func newCommandLine() *commandLine {
	flags := pflag.NewFlagSet("lakesql", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "readonly" { // as sqlite3 and duckdb spell it
			return "read-only"
		}
		return pflag.NormalizedName(name)
	})
	c := &commandLine{flags: flags}
	session := &c.shell.Session
	addInput := func(isFile bool) func(string) error {
		return func(value string) error {
			c.inputs = append(c.inputs, input{isFile: isFile, value: value})
			return nil
		}
	}
	flags.FuncP("command", "c", "run this `SQL`", addInput(false))
	flags.FuncP("file", "f", "run the script in `FILE`; - is standard input", addInput(true))
	flags.StringVar(&session.Warehouse, "warehouse", "", "find tables by name in `DIR` (default\n$LAKESQL_WAREHOUSE, else the current directory)")
	flags.StringArrayVarP(&c.vars, "var", "v", nil, "give ${name} a value, as `name=value`")
	flags.StringArrayVar(&c.settings, "set", nil, "start with a setting, as `key=value`")
	flags.StringVar(&c.format, "format", "", "print rows in this `FORMAT` (default table):\n"+strings.Join(render.FormatNames(), ", "))
	flags.BoolVar(&c.csv, "csv", false, "short for --format csv")
	flags.BoolVar(&c.json, "json", false, "short for --format json")
	flags.BoolVarP(&c.vertical, "vertical", "x", false, "short for --format vertical")
	flags.BoolVarP(&c.shell.NoHeader, "no-header", "t", false, "omit column names from a table, CSV or TSV")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "drop notices and progress, but not warnings")
	flags.BoolVar(&session.DryRun, "dry-run", false, "print the plan of each change; write nothing")
	flags.BoolVar(&session.ReadOnly, "read-only", false, "refuse a script that would change anything")
	flags.BoolVar(&session.Strict, "strict", false, "for unattended runs: VACUUM needs RETAIN, and\ndeleting needs --acknowledge-destructive")
	flags.BoolVar(&session.AcknowledgeDestructive, "acknowledge-destructive", false, "under --strict, allow deleting rows or files")
	flags.BoolVar(&c.shell.ContinueOnError, "continue-on-error", false, "go on after a failure, and exit non-zero")
	flags.StringVar(&c.memoryLimit, "memory-limit", "", "stay within `SIZE` of memory (default 1GB)")
	flags.StringVar(&c.threads, "threads", "", "use `N` threads (default one for each processor)")
	flags.StringVar(&c.remote, "remote", "", "run queries, DML and rewrites on the Spark\nConnect server at `URL`, as sc://host:15002")
	c.addUnattendedFlags()
	flags.StringVar(&c.completion, "completion", "", "print the completions for a `SHELL`:\n"+strings.Join(shellNames(), ", "))
	flags.BoolVar(&c.man, "man", false, "print the man page")
	flags.BoolVar(&c.version, "version", false, "print the version")
	flags.BoolVarP(&c.help, "help", "h", false, "print this help")
	return c
}

// parseFlags reads the command line. Every error is a usage error.
func parseFlags(args []string, getenv func(string) string) (options, error) {
	c := newCommandLine()
	if err := c.flags.Parse(c.withLongFlagsDoubled(args)); err != nil {
		return options{}, c.explainFlagError(err)
	}
	if about, err := c.aboutItself(); about != "" || err != nil {
		return options{about: about}, err
	}
	for _, check := range []func() error{c.readPairs, c.readRemote, c.checkArguments, c.readFormat, c.readLimits, c.readUnattended} {
		if err := check(); err != nil {
			return options{}, err
		}
	}
	c.shell.Session.Warehouse = cmp.Or(c.shell.Session.Warehouse, getenv("LAKESQL_WAREHOUSE"))
	return c.options, nil
}

// withLongFlagsDoubled turns -csv into --csv. sqlite3 and duckdb take that
// spelling, and pflag would read it as -c with the SQL "sv".
func (c *commandLine) withLongFlagsDoubled(args []string) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		spelled, _, hasValue := strings.Cut(args[i], "=")
		name := strings.TrimLeft(spelled, "-")
		if name == spelled || name == "" {
			continue
		}
		flag := c.flags.Lookup(name)
		if flag != nil && spelled == "-"+name {
			args[i] = "-" + args[i]
		} else if len(name) == 1 {
			flag = c.flags.ShorthandLookup(name)
		}
		if flag != nil && flag.NoOptDefVal == "" && !hasValue {
			i++ // the flag's value
		}
	}
	return args
}

func (c *commandLine) readPairs() (err error) {
	if c.shell.Vars, err = splitPairs("--var", "name", c.vars); err != nil {
		return err
	}
	c.shell.Session.Settings, err = splitPairs("--set", "key", c.settings)
	return err
}

func (c *commandLine) readRemote() error {
	if !c.flags.Changed("remote") {
		return nil
	}
	// Most likely an unset shell variable, which must not bring a cluster's work here.
	if c.remote == "" {
		return usageError("--remote is empty").WithNext("give an address such as sc://host:15002, or leave the flag out")
	}
	for key := range c.shell.Session.Settings {
		if strings.EqualFold(key, settings.Remote.Key) {
			return usageError("both --remote and --set name a server").WithNext("keep one")
		}
	}
	c.shell.Session.Settings[settings.Remote.Key] = c.remote
	return nil
}

// splitPairs never echoes a pair, which may be a secret.
func splitPairs(flag, left string, pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			return nil, usageError("%s takes %s=value", flag, left).WithNext("join the two with = and no space")
		}
		values[key] = value
	}
	return values, nil
}

func (c *commandLine) checkArguments() error {
	if c.flags.NArg() > 0 {
		return c.explainArgument(c.flags.Args())
	}
	// Most likely an unset shell variable, which must not mean "whatever is here".
	if c.flags.Changed("warehouse") && c.shell.Session.Warehouse == "" {
		return usageError("--warehouse is empty").WithNext("name a directory; . is the current one")
	}
	for i, in := range c.inputs {
		switch {
		case in == standardInput && slices.Contains(c.inputs[:i], in):
			return usageError("standard input can be read only once").WithNext("give -f - once")
		case strings.HasPrefix(in.value, "--") && c.flags.Lookup(in.value[2:]) != nil:
			// As SQL this is a comment, and the flag that it swallowed may be --dry-run.
			return usageError("-c or -f took %s as its value", in.value).WithNext("put the SQL or the file right after -c or -f")
		}
	}
	return nil
}

func (c *commandLine) readFormat() error {
	var chosen []render.Format
	if c.flags.Changed("format") {
		format, err := render.ParseFormat(c.format)
		if err != nil {
			return err
		}
		chosen = append(chosen, format)
	}
	for format, given := range map[render.Format]bool{render.CSV: c.csv, render.JSON: c.json, render.Vertical: c.vertical} {
		if given && !slices.Contains(chosen, format) {
			chosen = append(chosen, format)
		}
	}
	if slices.Sort(chosen); len(chosen) > 1 {
		return usageError("the flags ask for both %s and %s output", chosen[0], chosen[1]).WithNext("choose one format")
	} else if len(chosen) == 1 {
		c.shell.Format = chosen[0]
	}
	if c.shell.NoHeader && !slices.Contains([]render.Format{render.Table, render.CSV, render.TSV}, c.shell.Format) {
		return usageError("%s output cannot do without column names", c.shell.Format).WithNext("use --no-header with table, csv or tsv")
	}
	return nil
}

func (c *commandLine) readLimits() (err error) {
	session := &c.shell.Session
	session.MemoryLimit = executor.DefaultMemoryLimit
	if c.flags.Changed("memory-limit") {
		if session.MemoryLimit, err = units.ParseBytes(c.memoryLimit); err != nil {
			return usageError("%q is not a valid --memory-limit", c.memoryLimit).WithNext("%v", err)
		}
		if session.MemoryLimit < 1<<20 {
			return usageError("a --memory-limit of %s is too small to work in", units.Bytes(session.MemoryLimit)).
				WithNext("give at least 1MB; a number without a unit counts bytes")
		}
	}
	if c.flags.Changed("threads") {
		if session.Threads, err = strconv.Atoi(c.threads); err != nil || session.Threads < 1 || session.Threads > maxThreads {
			return usageError("%q is not a valid number of --threads", c.threads).WithNext("give a whole number from 1 to %d", maxThreads)
		}
	}
	return nil
}

const maxThreads = 4096

func usageError(format string, args ...any) *fault.Error {
	return fault.New("INVALID_USAGE", format, args...).WithKind(fault.Usage).WithNext("lakesql --help lists the flags")
}
