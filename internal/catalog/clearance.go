package catalog

import (
	"iter"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// The reasons for which a file is not needed. Scripts may match on them.
const (
	orphanReason  = "orphan"
	foreignReason = "foreign"
)

var reasonsByRole = map[table.FileRole]string{
	table.DataFile:       "removed",
	table.DeletesFile:    "deletion vector",
	table.ChangeFeedFile: "change feed",
}

var reasonsByKind = map[table.FileKind]string{
	table.StatisticsFile:   "statistics",
	table.ManifestFile:     "manifest",
	table.ManifestListFile: "manifest list",
}

// Candidate is a file that the latest version does not need.
type Candidate struct {
	Location string
	Size     int64
	Reason   string
	// Since is when the file was removed or, if the log does not know it, modified.
	Since time.Time
	// Role and Kind say what a file holds, if the log knows it.
	Role table.FileRole
	Kind table.FileKind
}

func (c Candidate) unknown() bool { return c.Reason == orphanReason || c.Reason == foreignReason }

// Tally counts files and their bytes.
type Tally struct{ Files, Bytes int64 }

func (t Tally) String() string {
	return units.Count(t.Files, "file") + " (" + units.Bytes(t.Bytes) + ")"
}

// Clearance is the retention check's permission to delete certain files. Its
// exported fields only describe that decision.
type Clearance struct {
	Retention time.Duration
	Cutoff    time.Time
	Expired   Tally
	// Retained are not live, but too recent. The first of them can go at
	// FirstReclaimable and the last at AllReclaimable.
	Retained                         Tally
	FirstReclaimable, AllReclaimable time.Time
	// EndedVersions spells the versions that deleting makes unreadable, or is "".
	EndedVersions string
	// Risk says how the run keeps less than the table or its format's default does, or is "".
	Risk    string
	Notices []fault.Notice

	catalog        *Catalog
	request        VacuumRequest
	run            table.Deletion
	files, deleted []Candidate
	// chain gives the place of each file that must be deleted in turn.
	chain       map[string]int
	directories []string
}

func (c *Clearance) adopt(found *survey) {
	c.files, c.directories = found.expired, found.found.Directories
	c.Expired, c.Retained = tally(found.expired), tally(found.recent)
	orphanPeriod := c.Retention
	if listing := found.ledger.Listing; listing == nil {
		c.EndedVersions = found.endedVersions().String()
	} else {
		c.EndedVersions = spellSnapshots(c.Expiry().Versions)
		c.chain = make(map[string]int, len(listing.Chain))
		for i, location := range listing.Chain {
			c.chain[location] = i + 1
		}
		if orphanPeriod = c.request.Now.Sub(found.orphanCutoff); slices.ContainsFunc(c.files, Candidate.unknown) {
			c.run.OrphanCutoff = found.orphanCutoff
		}
	}
	for _, file := range found.recent {
		due := file.Since.Add(c.Retention)
		if c.chain[file.Location] > 0 {
			due = file.Since.Add(max(orphanPeriod, table.OrphanFloor))
		} else if file.unknown() {
			due = file.Since.Add(orphanPeriod)
		}
		if due.Before(c.request.Now) {
			continue // a count of versions holds it, not its age
		}
		if c.FirstReclaimable.IsZero() || due.Before(c.FirstReclaimable) {
			c.FirstReclaimable = due
		}
		if due.After(c.AllReclaimable) {
			c.AllReclaimable = due
		}
	}
}

func tally(files []Candidate) Tally {
	total := Tally{Files: int64(len(files))}
	for _, file := range files {
		total.Bytes += file.Size
	}
	return total
}

// Files lists the cleared files in order of location.
func (c *Clearance) Files() iter.Seq[Candidate] { return slices.Values(c.files) }

// Deleted lists, in order of location, the files that Delete has deleted.
func (c *Clearance) Deleted() iter.Seq[Candidate] { return slices.Values(c.deleted) }

// Expiry says what Delete takes off the table's list of versions or, afterwards, took.
func (c *Clearance) Expiry() table.ExpiryReport {
	if c.run.Expiry == nil {
		return table.ExpiryReport{}
	}
	return c.run.Expiry.Report()
}

// Empty reports whether Delete has nothing to do.
func (c *Clearance) Empty() bool { return len(c.files) == 0 && c.Expiry().Empty() }

// withoutReferenced allows for a commit that spells a file otherwise than the listing:
// under another directory, or in another case, which some disks ignore.
func withoutReferenced(files []Candidate, root string, referenced map[string]bool) []Candidate {
	locations, names := map[string]bool{}, map[string]bool{}
	for location := range referenced {
		if _, inside := storage.Relative(root, location); inside {
			locations[storage.Fold(location)] = true
		} else {
			names[likeness(location)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file Candidate) bool {
		return len(locations) > 0 && locations[storage.Fold(file.Location)] || len(names) > 0 && names[likeness(file.Location)]
	})
}
