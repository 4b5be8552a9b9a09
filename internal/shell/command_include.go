package shell

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/lakesql/lakesql/internal/fault"
)

const (
	// maxScriptBytes stops a data file or an endless stream from filling memory.
	maxScriptBytes = 256 << 20
	// maxIncludes stops scripts that each read the next several times.
	maxIncludes = 10_000
)

// ReadScript reads a script that is not absurdly long.
func ReadScript(name string, from io.Reader) (Script, error) {
	text, err := io.ReadAll(io.LimitReader(from, maxScriptBytes+1))
	if err != nil {
		return Script{}, Unreadable(name, err)
	}
	if len(text) > maxScriptBytes {
		return Script{}, Unreadable(name, fmt.Errorf("it is longer than %d MiB", maxScriptBytes>>20)).
			WithNext("check that it is SQL, and split it if so")
	}
	return Script{Name: name, Text: text}, nil
}

// Unreadable is the error of a script that cannot be read.
func Unreadable(name string, cause error) *fault.Error {
	return fault.New("SCRIPT_UNREADABLE", "the script %s cannot be read", name).WithKind(fault.Usage).WithCause(cause).WithState("nothing ran")
}

func prepareInclude(besideScript bool) func(*preparation, string) error {
	return func(p *preparation, argument string) error {
		path, err := p.path(argument)
		if err != nil {
			return err
		}
		if besideScript && !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(p.section.Position().File), path)
		}
		switch p.includes++; {
		case p.shell.fleet:
			// The columns are matched with the variables of the scripts that were given.
			return usageError("a script that runs with --vars cannot include another").WithNext("give each file its own -f")
		case p.includes > maxIncludes:
			return usageError("the scripts include more than %d files", maxIncludes).WithNext("run them in several parts")
		case slices.ContainsFunc(p.written, func(written string) bool { return sameFile(written, path) }):
			return usageError("%s would be read before this script has written it", path).WithNext("write it in one run, look at it, and run it in another")
		}
		return p.include(path)
	}
}

func (p *preparation) include(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return Unreadable(path, err)
	}
	defer func() { _ = file.Close() }() // only read
	info, err := file.Stat()
	if err != nil {
		return Unreadable(path, err)
	}
	if slices.ContainsFunc(p.including, func(open fs.FileInfo) bool { return os.SameFile(open, info) }) {
		return usageError("%s includes itself", path).WithNext(`remove this line`)
	}
	script, err := ReadScript(path, file)
	if err != nil {
		return err
	}
	if p.shell.included == nil {
		p.shell.included = map[string]Script{}
	}
	p.shell.included[path] = script
	p.including = append(p.including, info)
	defer func() { p.including = p.including[:len(p.including)-1] }()
	return p.addScript(script)
}

// withIncluded returns every script in which an error may lie.
func (s *Shell) withIncluded(scripts ...Script) []Script {
	return slices.AppendSeq(slices.Clip(scripts), maps.Values(s.included))
}
