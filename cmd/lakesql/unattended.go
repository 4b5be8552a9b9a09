package main

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/schedule"
)

// unattended is the part of the command line that serves fleets and schedulers.
type unattended struct {
	varsFile, metricsFile, reportFile string
	every                             time.Duration
}

var logFormats = []string{"text", "json"}

func (c *commandLine) addUnattendedFlags() {
	c.flags.Func("vars", "run once for each row of the CSV `FILE`,\nwith its columns as variables", func(path string) error {
		c.varsFiles = append(c.varsFiles, path)
		return nil
	})
	c.flags.StringVar(&c.interval, "every", "", "run again each `PERIOD`, as 1h, until stopped")
	c.flags.StringVar(&c.logFormat, "log-format", "text", "write standard error in this `FORMAT`\n(default text): "+strings.Join(logFormats, ", "))
	c.flags.StringVar(&c.metricsFile, "metrics-file", "", "after each run, put Prometheus metrics in `FILE`")
	c.flags.StringVar(&c.reportFile, "report", "", "after each run, put a web page of the lake's\nstorage, health and actions in `FILE`")
}

func (c *commandLine) readUnattended() (err error) {
	if !slices.Contains(logFormats, strings.ToLower(c.logFormat)) {
		return usageError("there is no --log-format %q", c.logFormat).WithNext("choose text or json")
	}
	if c.flags.Changed("every") {
		if c.every, err = schedule.ParseInterval(c.interval); err != nil {
			return usageError("%q is not a valid period for --every", c.interval).WithNext("%v", err)
		}
	}
	if len(c.varsFiles) > 1 {
		return usageError("--vars takes one file").WithNext("join the files, or run lakesql once for each")
	} else if len(c.varsFiles) == 1 {
		c.varsFile = c.varsFiles[0]
	}
	for flag, path := range map[string]string{"vars": c.varsFile, "metrics-file": c.metricsFile, "report": c.reportFile} {
		// An unset shell variable leaves a flag empty, or lets it swallow the next, which may be --dry-run.
		if c.flags.Changed(flag) && (path == "" || strings.HasPrefix(path, "-") && (path != "-" || flag != "vars")) {
			return usageError("--%s needs the name of a file", flag).WithNext("write --%s FILE", flag)
		}
	}
	if c.varsFile == "-" && (len(c.inputs) == 0 || slices.Contains(c.inputs, standardInput)) {
		return usageError("standard input can be read only once").WithNext("with --vars -, give the SQL with -c or -f FILE")
	}
	return c.checkOutputsAreNoInputs()
}

func (c *commandLine) checkOutputsAreNoInputs() error {
	taken := []string{c.varsFile}
	for _, in := range c.inputs {
		if in.isFile {
			taken = append(taken, in.value)
		}
	}
	for _, output := range []string{c.metricsFile, c.reportFile} {
		if output != "" && slices.ContainsFunc(taken, func(other string) bool { return sameFile(output, other) }) {
			return usageError("%s is named twice, and would be overwritten", output).WithNext("give --metrics-file and --report files of their own")
		}
		taken = append(taken, output)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || cmp.Or(firstErr, secondErr) == nil && os.SameFile(first, second)
}

// wantsJSONLog looks for --log-format alone, so that errors in other flags are logged as asked.
func wantsJSONLog(args []string) bool {
	var format string
	for i, arg := range args {
		switch name, value, joined := strings.Cut(arg, "="); {
		case name != "--log-format" && name != "-log-format":
		case joined:
			format = value
		case i+1 < len(args):
			format = args[i+1]
		}
	}
	return strings.EqualFold(format, "json")
}
