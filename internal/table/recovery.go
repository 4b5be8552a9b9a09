package table

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// Recoverer puts a table back to an earlier or a sound state.
type Recoverer interface {
	// PreviewRestore checks a return from base to a past version without making it.
	PreviewRestore(base, past *Snapshot) (Restoration, error)
	// Restore commits what PreviewRestore describes. Any change of rows since base
	// is a conflict.
	Restore(ctx context.Context, base, past *Snapshot, operation Operation, guard Guard) (Receipt, error)
	// Forget commits the removal of files of base that can no longer be read.
	Forget(ctx context.Context, base *Snapshot, files []*File, operation Operation, guard Guard) (Receipt, error)
	// DeletesLocation returns the file that marks a data file's deleted rows, or "".
	DeletesLocation(file *File) (string, error)
	// OpenDeletions returns the runs announced after a snapshot that have recorded no end.
	OpenDeletions(ctx context.Context, since *Snapshot) ([]OpenDeletion, error)
}

// Guard is asked before each attempt to commit, and stops the commit with an
// error. No other commit comes between its start and an attempt that succeeds.
type Guard func(ctx context.Context) error

// Restoration is how a table changes on returning to a past version.
type Restoration struct {
	// Restored are files of the past version, and Removed files of the present one.
	Restored, Removed []*File
	// Changes describe all else that returns, such as the schema.
	Changes []string
	// Notices tell what does not return, and what follows for other readers.
	Notices []fault.Notice
}

// OpenDeletion is a run that deletes files, or did so until it died.
type OpenDeletion struct {
	// ID tells the run from any other, on any table.
	ID string
	// Version announced the run, at Started.
	Version int64
	Started time.Time
	// Cutoff is the latest time of removal of the files that it deletes.
	Cutoff time.Time
}
