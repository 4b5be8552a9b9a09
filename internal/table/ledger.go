package table

import (
	"context"
	"slices"
	"time"
)

// Ledger is all that a table's surviving log says about files, past and
// present. It is the evidence on which files are deleted.
//
// It names a version by its position in the order of commits. Where versions are
// numbered in that order, the position is the number.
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

	// Listing is nil unless the table lists its versions, and keeps the files of
	// each until a commit takes it off the list.
	Listing *Listing
}

// Listing is the part of a Ledger that only tables with listed versions have.
type Listing struct {
	// Versions are in the order of commits, so an index is a position.
	Versions []ListedVersion
	// Astray are the URIs of needed files that no location stands for.
	Astray []string
	// Chain are unneeded files that may only be deleted in this order, with no gap.
	Chain []string
	// Expire decides which versions a policy ends, and sets the Fate of the
	// ledger's files to match. It writes nothing, and is called at most once.
	Expire func(ctx context.Context, policy ExpiryPolicy) (Expiry, error)
	// Trusted says why files cannot be deleted on this evidence, if they cannot.
	// It is given the files under the root that the ledger does not know, if those
	// are to be judged too.
	Trusted func(ctx context.Context, unknown []string) error
}

// ListedVersion is a version in a Listing.
type ListedVersion struct {
	Version int64
	// Superseded is zero for the current version.
	Committed, Superseded time.Time
	// Tagged says that a tag or a side branch names it, and Expiring that Expire ends it.
	Tagged, Expiring bool
}

// VersionAt returns the version at a position.
func (l *Ledger) VersionAt(position int64) int64 {
	if l.Listing == nil {
		return position
	}
	return l.Listing.Versions[position].Version
}

// PositionOf returns the position of a version, or NotCreated if it is not listed.
func (l *Ledger) PositionOf(version int64) int64 {
	if l.Listing == nil {
		return version
	}
	return int64(slices.IndexFunc(l.Listing.Versions, func(listed ListedVersion) bool { return listed.Version == version }))
}

// ExpiryPolicy says which listed versions to end. The current version stays, and
// so do those of tags and branches, whose own settings come first.
type ExpiryPolicy struct {
	// Now is when the lifetimes of tags and branches are judged.
	Now time.Time
	// Cutoff keeps the versions committed at or after it.
	Cutoff time.Time
	// KeepSuperseded also keeps those that were still current at the Cutoff.
	KeepSuperseded bool
	// KeepLast keeps so many versions of each branch; 0 leaves it to the table.
	KeepLast int64
	// Versions are ended whatever their age.
	Versions []int64
	// CleanMetadata also drops the schemas and partition specs that nothing uses.
	CleanMetadata bool
}

// Expiry is a planned end of listed versions, which BeginDeletion commits.
type Expiry interface {
	// Report says what the commit does or, once it is made, did.
	Report() ExpiryReport
}

// ExpiryReport describes an Expiry.
type ExpiryReport struct {
	// Versions are in the order of commits.
	Versions []int64
	// Tags are the tags and branches that have outlived their own lifetimes.
	Tags []string
	// Descriptions counts the schemas and partition specs that are dropped.
	Descriptions int
	// SelfRuled are the branches whose own settings override the policy.
	SelfRuled []string
}

// Empty reports whether there is nothing to commit.
func (r ExpiryReport) Empty() bool { return len(r.Versions)+len(r.Tags)+r.Descriptions == 0 }

// OrphanFloor is the longest that a writer is taken to need between making a
// file and committing it, where the table has a Listing.
const OrphanFloor = 24 * time.Hour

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

// FileKind divides the roles further, where a format has several kinds in one.
type FileKind uint8

// The kinds of files.
const (
	PlainFile           FileKind = iota // the usual file of its role
	EqualityDeletesFile                 // a DeletesFile that names rows by value
	StatisticsFile                      // this and the rest are each a LogMetadataFile
	ManifestFile
	ManifestListFile
)

// Fate says what decides whether a file that is neither Live nor Tagged may go.
type Fate uint8

// The fates of files.
const (
	ByAge   Fate = iota // the time when it was Released
	Held                // a listed version that stays needs it
	Dropped             // only versions that expire need it
)

// Reference is the log's knowledge of one file.
type Reference struct {
	Role FileRole
	Kind FileKind
	Fate Fate
	// Live says that the ledger's version needs the file.
	Live bool
	// Tagged says that a tag or a side branch needs it, however old it is.
	Tagged bool
	// Released is when the last version that needed the file was superseded; for
	// a change feed file, when it was committed.
	Released time.Time
	// Size is Unknown where the log does not record it.
	Size int64
	// NeededBy lists the positions of the past versions that cannot be read
	// without the file. It may include the latest.
	NeededBy []Versions
}

// Expired reports whether the file may go if the past is kept back to a cutoff.
func (r Reference) Expired(cutoff time.Time) bool {
	return !r.Live && !r.Tagged && (r.Fate == Dropped || r.Fate == ByAge && r.Released.Before(cutoff))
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
	// Expiry, if set, is committed as the run begins.
	Expiry Expiry
	// OrphanCutoff is the cutoff for files that the ledger does not know. It is
	// zero if the run deletes none.
	OrphanCutoff time.Time
}

// DeletionOutcome is how a Deletion ended.
type DeletionOutcome struct {
	Completed          bool
	Files, Directories int64
}
