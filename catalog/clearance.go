package catalog

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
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

// Candidate is a file that the latest version does not need.
type Candidate struct {
	Location string
	Size     int64
	Reason   string
	// Since is when the file was removed or, if the log does not know it, modified.
	Since time.Time
}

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

	catalog     *Catalog
	table       table.Table
	snapshot    *table.Snapshot
	run         table.Deletion
	files       []Candidate
	directories []string
}

func (c *Clearance) adopt(found *survey) {
	c.files, c.directories = found.expired, found.found.Directories
	c.Expired, c.Retained = tally(found.expired), tally(found.recent)
	c.EndedVersions = found.endedVersions().String()
	if len(found.recent) > 0 {
		bySince := func(a, b Candidate) int { return a.Since.Compare(b.Since) }
		c.FirstReclaimable = slices.MinFunc(found.recent, bySince).Since.Add(c.Retention)
		c.AllReclaimable = slices.MaxFunc(found.recent, bySince).Since.Add(c.Retention)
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

// Delete announces the run in the table's log, deletes the cleared files that no
// commit has referred to since the check, and records the end. With nothing to
// delete it commits nothing. It tells progress of each file, and returns what it
// really deleted.
func (c *Clearance) Delete(ctx context.Context, progress func(files int64)) (Tally, []fault.Notice, error) {
	if len(c.files) == 0 {
		return Tally{}, nil, nil
	}
	run, cleared := c.run, tally(c.files)
	run.RunID, run.Files, run.Bytes = uuid.NewString(), cleared.Files, cleared.Bytes
	run.UserMetadata = settings.UserMetadata.Get(c.catalog.settings)
	referenced, notices, err := c.table.BeginDeletion(ctx, c.snapshot, run)
	if err != nil {
		return Tally{}, notices, fault.From(err).WithState("nothing was deleted")
	}
	files := slices.DeleteFunc(slices.Clone(c.files), func(file Candidate) bool { return referenced[file.Location] })
	if spared := len(c.files) - len(files); spared > 0 {
		notices = append(notices, fault.Noticef("keeping %s that a commit has referred to since the plan was made", units.Count(spared, "file")))
	}
	deleted, deleteErr := c.deleteFiles(ctx, files, progress)
	if deleteErr == nil {
		c.catalog.removeEmpty(ctx, c.parentsOf(files))
	}
	// The end is recorded even after an interruption: an open run blocks others.
	outcome := table.DeletionOutcome{Completed: deleteErr == nil, Files: deleted.Files, Directories: int64(len(c.directories))}
	receipt, endErr := c.table.EndDeletion(context.WithoutCancel(ctx), c.snapshot, run, outcome)
	if err := errors.Join(deleteErr, endErr); err != nil {
		return deleted, notices, fault.New("VACUUM_FAILED", "VACUUM did not finish").WithCause(err).
			WithState("%d of %s were deleted; every version inside the retention period still reads", deleted.Files, units.Count(len(files), "expired file")).
			WithNext("run it again")
	}
	return deleted, append(notices, receipt.Notices...), nil
}

func (c *Clearance) deleteFiles(ctx context.Context, files []Candidate, progress func(int64)) (Tally, error) {
	// Each worker takes a stretch of the sorted list, so that workers seldom wait
	// for the lock of one directory.
	const stretch = 256
	stretches := slices.Collect(slices.Chunk(files, stretch))
	var count, size atomic.Int64
	err := parallel.For(ctx, storageWorkers, len(stretches), func(ctx context.Context, i int) error {
		for _, file := range stretches[i] {
			switch err := c.catalog.store.Delete(ctx, file.Location); {
			case err == nil:
				count.Add(1)
				size.Add(file.Size)
			case !errors.Is(err, fs.ErrNotExist): // if so, another run was first
				return err
			}
		}
		progress(int64(len(stretches[i])))
		return nil
	})
	return Tally{Files: count.Load(), Bytes: size.Load()}, err
}

// parentsOf lists the directories below the root that held the files, parents first.
func (c *Clearance) parentsOf(files []Candidate) []string {
	root, held := c.table.Location(), map[string]bool{}
	for _, file := range files {
		for directory := storage.Parent(file.Location); directory != root && !held[directory]; directory = storage.Parent(directory) {
			held[directory] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(c.directories), func(directory string) bool { return !held[directory] })
}
