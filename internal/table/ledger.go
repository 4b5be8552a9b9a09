package table

import "time"

// Ledger is all that a table's surviving log says about files, past and
// present. It is the evidence on which files are deleted.
type Ledger struct {
	// Files is keyed by location.
	Files map[string]Reference
	// Oldest is the first version that the log can still rebuild.
	Oldest int64
	// CompleteSince is the time from which every removal is in Files. It is zero
	// when the log has never been cleaned.
	CompleteSince time.Time
	// Hidden reports whether a file or directory name is off limits to deletion.
	Hidden func(name string) bool
	// Written reports whether a writer of this format could have made a file of
	// this name.
	Written func(name string) bool
}

// FileRole is what a file holds.
type FileRole uint8

// The roles of files.
const (
	DataFile FileRole = iota
	DeletesFile
	ChangeFeedFile
	// LogMetadataFile lists or describes other files, as a manifest does.
	LogMetadataFile
)

// Reference is the log's knowledge of one file.
type Reference struct {
	Role FileRole
	// Live says that the ledger's version needs the file.
	Live bool
	// Tagged says that a tag or a side branch needs it, however old it is.
	Tagged bool
	// Released is when the last version that needed the file was superseded; for
	// a change feed file, when it was committed.
	Released time.Time
	// Size is Unknown where the log does not record it.
	Size int64
	// NeededBy lists the past versions that cannot be read without the file.
	NeededBy []Versions
}

// Versions is a range of versions, both ends included.
type Versions struct{ First, Last int64 }

// Deletion describes one run that deletes files, for other writers to see.
type Deletion struct {
	RunID  string
	Cutoff time.Time
	// Retention is the period in force, and Explicit says that RETAIN gave it.
	Retention    time.Duration
	Explicit     bool
	CheckEnabled bool
	Files, Bytes int64
	UserMetadata string
}

// DeletionOutcome is how a Deletion ended.
type DeletionOutcome struct {
	Completed          bool
	Files, Directories int64
}
