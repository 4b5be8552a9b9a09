package shell

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/fault"
)

// openOutput empties a file for results, unless that would do harm. A dry run gets no file.
func (s *Shell) openOutput(ctx context.Context, path string) (*os.File, error) {
	// To open /dev/stdout anew would empty the log that it leads to.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if isOpenAs(path, stream) {
			return stream, nil
		}
	}
	for _, spelling := range []string{path, followLinks(path)} {
		if err := s.session.CheckOutsideTables(ctx, spelling); err != nil {
			return nil, err
		}
	}
	if s.config.Session.DryRun {
		s.console.notify(fault.Noticef("a real run would write results to %s", path))
		return nil, nil
	}
	// \o is next to \i on the keyboard.
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && strings.EqualFold(filepath.Ext(path), ".sql") &&
		!s.confirm(ctx, engine.Confirmation{Risk: "empties the script " + path}) {
		return nil, fault.New("NOT_CONFIRMED", "the command was not confirmed").WithKind(fault.Refused)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, unwritable(path, err)
	}
	return file, nil
}

func closeOutput(file **os.File) error {
	open := *file
	if *file = nil; open == nil || open == os.Stdout || open == os.Stderr {
		return nil
	}
	if err := open.Close(); err != nil {
		return unwritable(open.Name(), err)
	}
	return nil
}

func unwritable(path string, cause error) error {
	return fault.New("OUTPUT_FAILED", "%s cannot be written", path).WithCause(cause).WithNext("check its directory, or choose another file")
}

// followLinks returns where the system would create a file: it takes .. after a link, and follows a link to nothing.
func followLinks(path string) string {
	const mostLinks = 64
	for range mostLinks {
		directory, name := filepath.Split(path)
		directory, err := filepath.EvalSymlinks(directory + ".")
		if err != nil {
			break
		}
		path = filepath.Join(directory, name)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = target; !filepath.IsAbs(target) {
			path = directory + string(filepath.Separator) + target
		}
	}
	return path
}

// isInput reports whether a file is one of the scripts that are being run, or their variables.
func (s *Shell) isInput(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	inputs := slices.AppendSeq(slices.Clone(s.inputs), maps.Keys(s.included))
	return isOpenAs(path, os.Stdin) || slices.ContainsFunc(inputs, func(input string) bool { return sameFile(input, path) })
}

// checkSources refuses the latest SQL if its result would go to a file that it reads.
func (p *preparation) checkSources() error {
	outputs := []string{p.output, p.once}
	p.once = ""
	for _, output := range outputs {
		if output != "" && slices.ContainsFunc(p.sources, func(source string) bool { return sameFile(source, output) }) {
			return wouldEmpty(output)
		}
	}
	return nil
}

func wouldEmpty(path string) error {
	return usageError("results would replace %s, which this run reads", path).WithState("nothing ran").WithNext("send them to another file")
}

// sameFile goes by the names if the file is not there yet.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	fullA, errA := filepath.Abs(a)
	fullB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && fullA == fullB
}

func isOpenAs(path string, file *os.File) bool {
	named, errNamed := os.Stat(path)
	open, errOpen := file.Stat()
	return errNamed == nil && errOpen == nil && os.SameFile(named, open)
}
