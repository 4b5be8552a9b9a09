package table

import (
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// Part is a reason for a file to lie under a table's root. Each file has one.
type Part uint8

// The parts of an Account.
const (
	Live        Part = iota // the latest version needs it
	TimeTravel              // only past versions need it, and it is too recent to delete
	Tagged                  // a tag needs it, and the latest version does not
	Reclaimable             // a VACUUM deletes it now
	Orphaned                // no version names it, but it cannot be deleted yet
	ChangeFeed              // it records changed rows, and is too recent to delete
	Log                     // it describes the table
	Other                   // it is not the table's
	partCount
)

var partNames = [partCount]string{"live", "time_travel", "tagged", "reclaimable", "orphaned", "change_feed", "log", "other"}

func (p Part) String() string { return partNames[p] }

// Usage counts files and their bytes.
type Usage struct{ Files, Bytes int64 }

// Add counts one more file.
func (u *Usage) Add(size int64) { u.Files, u.Bytes = u.Files+1, u.Bytes+size }

// Account says why a table takes the room that it does.
type Account struct {
	// Parts is indexed by Part.
	Parts [partCount]Usage
	// ReclaimableOrphans are those of the reclaimable files that no version names.
	ReclaimableOrphans Usage
	// EndedVersions spells the versions that need a reclaimable file, or is "".
	EndedVersions string
	Notices       []fault.Notice
}

// Total adds up the parts.
func (a *Account) Total() (total Usage) {
	for _, part := range a.Parts {
		total.Files, total.Bytes = total.Files+part.Files, total.Bytes+part.Bytes
	}
	return total
}

// VersionNotFound is the class of the error for a version that a log never had or has lost.
const VersionNotFound = "DELTA_VERSION_NOT_FOUND"

// VersionState says whether a version reads, or why not.
type VersionState string

// The states of a version. Scripts may match on them.
const (
	Current    VersionState = "current"
	Readable   VersionState = "readable"
	Vacuumed   VersionState = "vacuumed"
	LogCleaned VersionState = "log cleaned"
	// Damaged is the latest version, with files missing.
	Damaged VersionState = "damaged"
)

// Reads reports whether a version in that state can be queried.
func (s VersionState) Reads() bool { return s == Current || s == Readable }

// VersionStatus is what has become of a version. Absent details are zero.
type VersionStatus struct {
	Version   int64
	Committed time.Time
	Operation string
	State     VersionState
	// Tags are the tags and branches in force on it.
	Tags []Tag
	// Expires is the earliest time at which upkeep may end a version that reads.
	// It is zero while nothing would.
	Expires time.Time
}
