package catalog

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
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
	Notices       []fault.Notice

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

// Delete announces the run in the table's log, which is when listed versions
// expire, deletes the cleared files that no commit has referred to since the
// check, and records the end. With nothing to do it commits nothing. It tells
// progress of each file, and returns what it really deleted.
func (c *Clearance) Delete(ctx context.Context, progress func(files int64)) (Tally, []fault.Notice, error) {
	if err := c.rememberRetain(ctx); err != nil {
		return Tally{}, nil, fault.From(err).WithState("nothing was deleted")
	}
	if c.Empty() {
		return Tally{}, nil, nil
	}
	run, cleared := c.run, tally(c.files)
	run.RunID, run.Files, run.Bytes = uuid.NewString(), cleared.Files, cleared.Bytes
	run.UserMetadata = settings.UserMetadata.Get(c.catalog.settings)
	referenced, notices, err := c.request.Table.BeginDeletion(ctx, c.request.Snapshot, run)
	if err != nil {
		failure := fault.From(err).WithState("nothing was deleted")
		if len(c.Expiry().Versions) > 0 && failure.Kind != fault.Conflict && failure.Kind != fault.Refused {
			failure.State = "no file was deleted, but the snapshots may have expired; running it again finishes the job"
		}
		return Tally{}, notices, failure
	}
	if run.Expiry != nil {
		c.EndedVersions = spellSnapshots(c.Expiry().Versions)
	}
	files := withoutReferenced(c.files, c.request.Table.Location(), referenced)
	if spared := len(c.files) - len(files); spared > 0 {
		notices = append(notices, fault.Noticef("keeping %s that a commit or a tag has referred to since the plan was made", units.Count(spared, "file")))
	}
	deleted, deleteErr := c.deleteFiles(ctx, files, progress)
	if deleteErr == nil && !storage.IsRemote(c.request.Table.Location()) { // there, directories go with their files
		c.catalog.removeEmpty(ctx, c.parentsOf(files))
	}
	// The end is recorded even after an interruption: an open run blocks others.
	outcome := table.DeletionOutcome{Completed: deleteErr == nil, Files: deleted.Files, Directories: int64(len(c.directories))}
	receipt, endErr := c.request.Table.EndDeletion(context.WithoutCancel(ctx), c.request.Snapshot, run, outcome)
	if err := errors.Join(deleteErr, endErr); err != nil {
		return deleted, notices, fault.New("VACUUM_FAILED", "%s did not finish", c.activity()).WithCause(err).
			WithState("%d of %s were deleted; every version inside the retention period still reads", deleted.Files, units.Count(len(files), "expired file")).
			WithNext("run it again")
	}
	return deleted, append(notices, receipt.Notices...), nil
}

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

func (c *Clearance) activity() string {
	switch {
	case c.request.Expiry != nil:
		return "the expiry of snapshots"
	case c.request.Orphans != nil:
		return "the removal of orphans"
	default:
		return "VACUUM"
	}
}

// deleteFiles deletes a file before those that list it, so that the next run can
// find what this one leaves.
func (c *Clearance) deleteFiles(ctx context.Context, files []Candidate, progress func(int64)) (Tally, error) {
	var listed, manifests, lists, chained []int
	for i, file := range files {
		switch {
		case c.chain[file.Location] > 0:
			chained = append(chained, i)
		case file.Kind == table.ManifestListFile:
			lists = append(lists, i)
		case file.Kind == table.ManifestFile:
			manifests = append(manifests, i)
		default:
			listed = append(listed, i)
		}
	}
	slices.SortFunc(chained, func(a, b int) int { return c.chain[files[a].Location] - c.chain[files[b].Location] })
	gone := make([]bool, len(files))
	inParallel := func(workers int, indexes []int) error {
		locations := make([]string, len(indexes))
		for at, i := range indexes {
			locations[at] = files[i].Location
		}
		deleted, err := storage.Deletion{Store: c.catalog.store, Workers: workers, Progress: progress}.Run(ctx, locations)
		for at, i := range indexes {
			gone[i] = deleted[at]
		}
		return err
	}
	var err error
	for _, stage := range [][]int{listed, manifests, lists} {
		if err == nil {
			err = inParallel(c.request.Workers, stage)
		}
	}
	if err == nil {
		err = inParallel(1, chained)
	}
	c.deleted = make([]Candidate, 0, len(files))
	for i, file := range files {
		if gone[i] {
			c.deleted = append(c.deleted, file)
		}
	}
	return tally(c.deleted), err
}

// parentsOf lists the directories below the root that held the files, parents first.
func (c *Clearance) parentsOf(files []Candidate) []string {
	root, held := c.request.Table.Location(), map[string]bool{}
	for _, file := range files {
		for directory := storage.Parent(file.Location); directory != root && !held[directory]; directory = storage.Parent(directory) {
			held[directory] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(c.directories), func(directory string) bool { return !held[directory] })
}
