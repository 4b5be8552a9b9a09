package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/metrics"
	"github.com/lakesql/lakesql/internal/report"
	"github.com/lakesql/lakesql/internal/secret"
	"github.com/lakesql/lakesql/internal/version"
)

// newPublishers returns what writes the report and the metrics, once it knows that they can be written.
func newPublishers(options options) (publishers []func(*journal.Run) error, err error) {
	if options.reportFile != "" {
		file, err := newOutputFile("--report", options.reportFile)
		if err != nil {
			return nil, err
		}
		page := report.New(version.Number, lakeName(options.shell.Session.Warehouse))
		publishers = append(publishers, func(run *journal.Run) error {
			if run.Outcome() == journal.Interrupted || len(run.Statements)+len(run.Storage) == 0 && run.ExitCode != 0 {
				return nil // the lake was not measured, so the last page says more
			}
			html, err := page.Add(run)
			if err != nil {
				return err
			}
			return file.replace(html)
		})
	}
	// The metrics come last, to tell of a report that failed.
	if options.metricsFile != "" {
		file, err := newOutputFile("--metrics-file", options.metricsFile)
		if err != nil {
			return nil, err
		}
		earlier, _ := os.ReadFile(file.path) // there is none at first
		counts := metrics.New(version.Number, earlier)
		publishers = append(publishers, func(run *journal.Run) error { return file.replace(counts.Add(run)) })
	}
	return publishers, nil
}

func lakeName(warehouse string) string {
	if absolute, err := filepath.Abs(warehouse); err == nil && !strings.Contains(warehouse, "://") {
		return absolute
	}
	return new(secret.Redactor).Redact(warehouse)
}

// outputFile is a local file that readers only ever see whole.
type outputFile struct{ flag, path string }

func newOutputFile(flag, path string) (outputFile, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file := outputFile{flag, path}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return file, usageError("%s cannot replace %s, which is not a plain file", flag, path).WithNext("name a file")
	}
	draft, err := file.draft()
	if err == nil {
		err = cmp.Or(draft.Close(), os.Remove(draft.Name()))
	}
	if err != nil {
		return file, file.unwritable(err).WithKind(fault.Usage).WithState("nothing ran")
	}
	return file, nil
}

// draft creates a file beside the output, under a name that no collector of *.prom reads.
func (f outputFile) draft() (*os.File, error) {
	return os.OpenFile(filepath.Join(filepath.Dir(f.path), ".lakesql-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func (f outputFile) replace(content []byte) error {
	draft, err := f.draft()
	if err != nil {
		return f.unwritable(err)
	}
	if earlier, absent := os.Stat(f.path); absent == nil {
		err = draft.Chmod(earlier.Mode().Perm())
	}
	if err == nil {
		_, err = draft.Write(content)
	}
	if err = cmp.Or(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), f.path)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first failure matters more
		return f.unwritable(err)
	}
	return nil
}

func (f outputFile) unwritable(err error) *fault.Error {
	if ofDraft, ok := errors.AsType[*os.PathError](err); ok {
		err = ofDraft.Err
	}
	return fault.New("OUTPUT_FAILED", "%s %s cannot be written", f.flag, f.path).WithCause(err).
		WithState("the file is as it was; what the run changed stays changed").WithNext("check that its directory exists, and may be written to")
}
