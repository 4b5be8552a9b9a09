package catalog

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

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
