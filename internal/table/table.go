// Package table is the model that every table format fits: types, values,
// statistics, files, snapshots and changes. Code above the catalog works on
// this model alone and never asks which format a table has.
package table

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// Table is a versioned set of data files.
type Table interface {
	Recoverer
	Upkeeper
	Evolver
	Clusterer
	Feeder
	Tagger

	// Format is the table's format in lower case, as USING spells it.
	Format() string
	// Location is the table's root directory.
	Location() string
	// Snapshot reads a version afresh from storage.
	Snapshot(ctx context.Context, at AsOf) (*Snapshot, error)
	// History returns up to limit surviving commits, newest first; all of them
	// if limit is negative.
	History(ctx context.Context, limit int) ([]Commit, error)
	// PreviewProperties checks a change of properties without making it.
	PreviewProperties(base *Snapshot, change PropertyChange) (PropertyPreview, error)
	// Commit applies a change atomically, on top of later commits if they do not
	// conflict with it. On a base of version NotCreated it creates the table.
	Commit(ctx context.Context, base *Snapshot, change Change) (Receipt, error)

	// Ledger reads the whole surviving log up to a snapshot, or fails.
	Ledger(ctx context.Context, snapshot *Snapshot) (*Ledger, error)
	// BeginDeletion announces a run to other writers. It returns the locations
	// that commits since base have referred to, which must not be deleted.
	BeginDeletion(ctx context.Context, base *Snapshot, run Deletion) (map[string]bool, []fault.Notice, error)
	// EndDeletion records how an announced run ended.
	EndDeletion(ctx context.Context, base *Snapshot, run Deletion, outcome DeletionOutcome) (Receipt, error)
}

// AsOf chooses a version. At most one of Version, Time and Tag is set; none means
// the latest.
type AsOf struct {
	Version *int64
	Time    *time.Time
	// Tag names a tag or a branch.
	Tag string
	// CountsOnly lets the snapshot leave out all statistics but row counts, which
	// halves its size. Nothing can be committed on such a snapshot.
	CountsOnly bool
	// Unread promises that no row will be read or changed, so the files may be of
	// formats that lakesql cannot read.
	Unread bool
}

// Latest chooses the newest version.
var Latest AsOf

// AtVersion chooses a version by number.
func AtVersion(version int64) AsOf { return AsOf{Version: &version} }

// AtTime chooses the newest version committed at or before an instant.
func AtTime(instant time.Time) AsOf { return AsOf{Time: &instant} }
