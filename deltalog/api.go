package deltalog

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Exists reports whether the log holds a commit or a checkpoint.
func (l *Log) Exists(ctx context.Context) (bool, error) { return false, errors.ErrUnsupported }

// Snapshot reads a version. It refuses one whose protocol cannot be read.
func (l *Log) Snapshot(ctx context.Context, at table.AsOf) (*Snapshot, error) {
	return nil, errors.ErrUnsupported
}

// History returns up to limit surviving commits, newest first; all of them if limit is negative.
func (l *Log) History(ctx context.Context, limit int) ([]table.Commit, error) {
	return nil, errors.ErrUnsupported
}

// Past is what survives of the log up to some version.
type Past struct {
	// Reachable lists the versions that can be rebuilt, ascending. There is more
	// than one range only if commits are missing from the middle of the log.
	Reachable []table.Versions
	// Oldest is the first version of the last range: its state and the later
	// commits account for every version since.
	Oldest *Snapshot
	// Commits yields every surviving commit, oldest first, including those at or
	// before Oldest. It ends after an error.
	Commits iter.Seq2[Commit, error]
}

// Past surveys the log up to and including a version.
func (l *Log) Past(ctx context.Context, through int64) (*Past, error) {
	return nil, errors.ErrUnsupported
}

// Reachable lists the versions that the log can rebuild, ascending.
func (l *Log) Reachable(ctx context.Context) ([]table.Versions, error) {
	return nil, errors.ErrUnsupported
}

// Transaction is a change to commit, and what it depended on.
type Transaction struct {
	// Actions is what to commit. Its CommitInfo gives the operation, parameters,
	// metrics, user metadata and tags; Commit fills in the rest.
	Actions action.Set
	// Read reports whether the change depended on the partition with these
	// values. Nil means that it read nothing but the files that it removes.
	Read func(partitionValues action.NullableMap) bool
	// Started is when the first added file was begun, or zero. A VACUUM that has
	// started since the base with a later cutoff is a conflict.
	Started time.Time
	// Independent marks a commit, such as VACUUM END, that holds whatever the
	// schema and properties have become. Only an unsupported protocol stops it.
	Independent bool
	// Prepare, if set, is called before each attempt with the version that the
	// attempt will follow. It returns the actions to write in place of those given.
	Prepare func(previous Head, actions action.Set) (action.Set, error)
}

// Receipt describes a commit that happened.
type Receipt struct {
	Version int64
	// Winners are the commits of others between the base and this one, oldest first.
	Winners []Commit
	// Notices report follow-up work, such as a checkpoint, that failed.
	Notices []fault.Notice
}

// The operations that bracket a VACUUM's deletions, and the keys of
// commitInfo.operationParameters by which they tell other writers of the run.
const (
	VacuumStart = "VACUUM START"
	VacuumEnd   = "VACUUM END"
	// VacuumRunID pairs a start with its end.
	VacuumRunID = "runId"
	// VacuumCutoff is in epoch milliseconds.
	VacuumCutoff = "cutoffMillis"
)

// Commit writes a transaction as the version after base, or after later commits
// that do not conflict with it. A nil base creates the table.
func (l *Log) Commit(ctx context.Context, base *Snapshot, transaction Transaction) (Receipt, error) {
	return Receipt{}, errors.ErrUnsupported
}
