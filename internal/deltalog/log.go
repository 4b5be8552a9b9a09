// Package deltalog reads and extends a Delta table's transaction log.
//
// A version is the newest checkpoint at or before it plus the commits that
// follow. A log that does not read whole is an error that names the file.
//
// A commit creates the next numbered log file only if it is absent, so of two
// racing writers one wins. The other reads every commit that it missed, and
// either tries the next free version or fails with a fault.Conflict. After any
// error but one of class table.OutcomeUnknown, the commit does not exist.
//
// Every few commits a checkpoint is written, and log files past their retention
// are deleted, oldest first, once the checkpoint that replaces them reads whole.
//
// A Log keeps no state: each call looks at storage afresh. Snapshots never
// change and may be shared between goroutines.
package deltalog

import (
	"time"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// Directory is the name of the log's directory under a table's root.
const Directory = "_delta_log"

// missingTable is the class of the error for a location that has no log.
const missingTable = "DELTA_MISSING_DELTA_TABLE"

// Log is the transaction log of one table.
type Log struct {
	store storage.Store
	root  string
	now   func() time.Time
}

// New returns the log of the table at root, which need not exist yet.
func New(store storage.Store, root string, now func() time.Time) *Log {
	return &Log{store: store, root: root, now: now}
}

func (l *Log) locate(names ...string) string {
	return storage.Join(storage.Join(l.root, Directory), names...)
}

// Head is the state of a version apart from its files.
type Head struct {
	Version int64
	// Time is when the version was committed, as time travel reckons it.
	Time     time.Time
	Protocol action.Protocol
	Metadata action.Metadata
	// Transactions is keyed by application id.
	Transactions map[string]action.Transaction
	// Domains holds the live domains by name.
	Domains map[string]action.Domain
}

// Snapshot is the state of one version.
type Snapshot struct {
	Head
	// Files are the live files, oldest first.
	Files []*action.Add
	// Tombstones are the removals that the version's checkpoint and later
	// commits record, expired or not.
	Tombstones []*action.Remove
	// Notices are doubts about how the version was found.
	Notices []fault.Notice

	// anchor is the log file that proves the version: its commit, or its
	// checkpoint if the commit is gone.
	anchor storage.Entry
	// replayed are the commits after the version's checkpoint, kept so that Past
	// need not parse them again.
	replayed []Commit
	// countsOnly says that Files lack statistics, so that nothing may be built on them.
	countsOnly bool
	// doubt is set if a commit behind the version seems to lack lines. It stops
	// checkpoints and deletion, not reads.
	doubt error
}

// Commit is one numbered file of the log.
type Commit struct {
	Version int64
	// Time is when it was committed, as time travel reckons it.
	Time    time.Time
	Actions action.Set
}
