// Package damage finds the files of a table that can no longer be read.
//
// A file is reported only on evidence: storage says that it does not exist, or
// its bytes all arrived and make no sense. Any doubt is an error instead.
package damage

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Finding is a file whose rows cannot be read.
type Finding struct {
	File *table.File
	// Deletes is the file that marks its deleted rows, or "".
	Deletes                     string
	DataMissing, DeletesMissing bool
	// Corruption is what is wrong with files that exist, or "".
	Corruption string
}

// Examiner examines files of one version of a table.
type Examiner struct {
	Store  storage.Store
	Target plan.Target
	// Readers is how many files are read at once.
	Readers int
	// Notify and Advance, which is told of bytes read, may be called concurrently.
	Notify  func(...fault.Notice)
	Advance func(bytes int64)
}

// Examine looks for each file, and with verify reads those that it finds.
func (e Examiner) Examine(ctx context.Context, files []*table.File, verify bool) ([]Finding, error) {
	findings, err := e.lookFor(ctx, files)
	if err == nil {
		err = e.checkVolumes(ctx, findings)
	}
	if err == nil && verify {
		err = parallel.For(ctx, e.Readers, len(findings), func(ctx context.Context, i int) (err error) {
			if findings[i].sound() {
				findings[i].Corruption, err = e.verify(ctx, files[i])
			}
			e.Advance(files[i].Size)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(findings, Finding.sound), nil
}

// Confirm fails if a file that was missing has come back, or its volume has gone.
func (e Examiner) Confirm(ctx context.Context, findings []Finding) error {
	var missing []*table.File
	for _, finding := range findings {
		if finding.Corruption == "" {
			missing = append(missing, finding.File)
		}
	}
	again, err := e.lookFor(ctx, missing)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(again, Finding.sound); i >= 0 {
		return fault.New("FSCK_FILE_REAPPEARED", "%s could not be read a moment ago, but its files are back", missing[i].Location).
			WithKind(fault.Conflict).WithNext("wait for whatever is copying files to finish, then run the statement again")
	}
	return e.checkVolumes(ctx, again)
}

func (f Finding) sound() bool { return !f.DataMissing && !f.DeletesMissing && f.Corruption == "" }

// lookFor returns a finding for each file, sound or not.
func (e Examiner) lookFor(ctx context.Context, files []*table.File) ([]Finding, error) {
	findings := make([]Finding, len(files))
	return findings, parallel.For(ctx, storage.Workers(e.Target.Table.Location()), len(files), func(ctx context.Context, i int) (err error) {
		finding := &findings[i]
		finding.File = files[i]
		if finding.DataMissing, err = e.isMissing(ctx, finding.File.Location); err != nil {
			return err
		}
		if finding.File.DeletesUncounted {
			return requireDeleteFiles(ctx, *finding)
		}
		if finding.Deletes, err = e.Target.Table.DeletesLocation(finding.File); err != nil || finding.Deletes == "" {
			return err
		}
		finding.DeletesMissing, err = e.isMissing(ctx, finding.Deletes)
		return err
	})
}

// requireDeleteFiles refuses to judge a data file that lacks one of its delete
// files. Many data files may share that one, and all would go with it.
func requireDeleteFiles(ctx context.Context, finding Finding) error {
	if finding.DataMissing {
		return nil
	}
	if _, err := finding.File.Source.Deleted(ctx); errors.Is(err, fs.ErrNotExist) {
		return fault.New("FSCK_DELETE_FILE_MISSING", "a delete file of %s is missing, so its deleted rows cannot be told from the others", finding.File.Location).
			WithCause(err).WithKind(fault.Refused).WithNext("restore the delete file from a backup, or RESTORE the table to a version before it was written")
	}
	// What is wrong with a file that exists is for verify to find.
	return ctx.Err()
}

func (e Examiner) isMissing(ctx context.Context, location string) (bool, error) {
	switch _, err := e.Store.Stat(ctx, location); {
	case err == nil:
		return false, nil
	case errors.Is(err, fs.ErrNotExist):
		return true, nil
	default:
		return false, inDoubt(location, err)
	}
}

func inDoubt(location string, cause error) error {
	if errors.Is(cause, context.Canceled) {
		return cause
	}
	return fault.New("FSCK_CANNOT_CHECK_FILE", "cannot tell whether %s is sound", location).WithCause(cause).
		WithNext("remove the cause, such as a lack of permission or a failing disk, then run the statement again")
}
