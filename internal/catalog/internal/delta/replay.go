package delta

import (
	"context"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/uri"
	"github.com/lakesql/lakesql/internal/delta/vector"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// replay follows the files in storage through a log. The log speaks of logical
// files, each a data file with or without a deletion vector; a file in storage
// is needed for as long as any live logical file uses it.
type replay struct {
	table *deltaTable
	// files is keyed by location.
	files map[string]*storedFile
	live  map[logicalFile]bool
	// directories maps each directory that the log names to the name that a listing gives it.
	directories map[string]string
	// actualRoot is the root without symbolic links, once it has been needed.
	actualRoot string
}

type storedFile struct {
	table.Reference
	// users counts the live logical files that use it, as some have from version since.
	users int
	since int64
	// dated says that Released already covers the tombstones that give no time.
	dated bool
}

type logicalFile struct {
	// vector is nil unless a file holds the deletion vector.
	data, vector *storedFile
	vectorID     string
}

func (f logicalFile) parts(yield func(*storedFile) bool) {
	if yield(f.data) && f.vector != nil {
		yield(f.vector)
	}
}

// newReplay makes room for about that many files.
func newReplay(t *deltaTable, files int) *replay {
	return &replay{table: t, files: make(map[string]*storedFile, files), live: map[logicalFile]bool{}, directories: map[string]string{}}
}

func (r *replay) apply(ctx context.Context, commit deltalog.Commit) error {
	// Removes go first, so that a commit that also adds the file leaves it live.
	for _, remove := range commit.Actions.Removes {
		file, err := r.find(ctx, remove.Path, remove.Size, remove.DeletionVector)
		if err != nil {
			return err
		}
		r.release(file, commit.Version)
		for part := range file.parts {
			part.dated = true
			part.releasedAt(removalTime(remove, commit.Time))
		}
	}
	for _, add := range commit.Actions.Adds {
		if _, err := r.acquire(ctx, add, commit.Version); err != nil {
			return err
		}
	}
	for _, changes := range commit.Actions.ChangeFiles {
		file, err := r.find(ctx, changes.Path, &changes.Size, nil)
		if err != nil {
			return err
		}
		file.data.Role = table.ChangeFeedFile
		file.data.releasedAt(commit.Time)
	}
	return nil
}

// removalTime takes a time by which the removal is known to have happened, for
// when the action does not say.
func removalTime(remove *action.Remove, latest time.Time) time.Time {
	if remove.DeletionTimestamp <= 0 {
		return latest
	}
	return fromMillis(remove.DeletionTimestamp)
}

// restart makes a snapshot's files the live ones. Whatever else was live went
// in a commit that is lost, at the latest when the snapshot was committed.
func (r *replay) restart(ctx context.Context, snapshot *deltalog.Snapshot) error {
	kept := make(map[logicalFile]bool, len(snapshot.Files))
	for _, add := range snapshot.Files {
		file, err := r.acquire(ctx, add, snapshot.Version)
		if err != nil {
			return err
		}
		kept[file] = true
	}
	for file := range r.live {
		if !kept[file] {
			r.release(file, snapshot.Version)
			for part := range file.parts {
				part.releasedAt(snapshot.Time)
			}
		}
	}
	return r.includeTombstones(ctx, snapshot)
}

// include adds a snapshot's files to the live ones.
func (r *replay) include(ctx context.Context, snapshot *deltalog.Snapshot) error {
	for _, add := range snapshot.Files {
		if _, err := r.acquire(ctx, add, snapshot.Version); err != nil {
			return err
		}
	}
	return r.includeTombstones(ctx, snapshot)
}

func (r *replay) includeTombstones(ctx context.Context, snapshot *deltalog.Snapshot) error {
	for _, remove := range snapshot.Tombstones {
		file, err := r.find(ctx, remove.Path, remove.Size, remove.DeletionVector)
		if err != nil {
			return err
		}
		for part := range file.parts {
			if remove.DeletionTimestamp > 0 || !part.dated {
				part.releasedAt(removalTime(remove, snapshot.Time))
			}
			part.dated = part.dated || remove.DeletionTimestamp <= 0
		}
	}
	return nil
}

func (r *replay) acquire(ctx context.Context, add *action.Add, version int64) (logicalFile, error) {
	file, err := r.find(ctx, add.Path, &add.Size, add.DeletionVector)
	if err != nil || r.live[file] {
		return file, err
	}
	r.live[file] = true
	for part := range file.parts {
		if part.users++; part.users > 1 {
			continue
		}
		part.since = version
		if last := len(part.NeededBy) - 1; last >= 0 && part.NeededBy[last].Last == version-1 {
			part.since, part.NeededBy = part.NeededBy[last].First, part.NeededBy[:last]
		}
	}
	return file, nil
}

// release records that a logical file is not part of a version.
func (r *replay) release(file logicalFile, version int64) {
	if !r.live[file] {
		return
	}
	delete(r.live, file)
	for part := range file.parts {
		if part.users--; part.users == 0 {
			part.NeededBy = append(part.NeededBy, table.Versions{First: part.since, Last: version - 1})
		}
	}
}

func (f *storedFile) releasedAt(instant time.Time) {
	if instant.After(f.Released) {
		f.Released = instant
	}
}

// find returns the logical file that an action names, and starts following its parts.
func (r *replay) find(ctx context.Context, path string, size *int64, descriptor *action.DeletionVector) (logicalFile, error) {
	location, err := uri.Resolve(r.table.root, path)
	if err != nil {
		return logicalFile{}, err
	}
	file := logicalFile{vectorID: descriptor.ID()}
	if file.data, err = r.follow(ctx, location); err != nil {
		return logicalFile{}, err
	}
	if size != nil {
		file.data.Size = *size
	}
	if descriptor == nil {
		return file, nil
	}
	if location, err = vector.Location(r.table.root, descriptor); err != nil || location == "" {
		return file, err
	}
	if file.vector, err = r.follow(ctx, location); err != nil {
		return logicalFile{}, err
	}
	file.vector.Role = table.DeletesFile
	return file, nil
}

func (r *replay) follow(ctx context.Context, location string) (*storedFile, error) {
	split := max(0, strings.LastIndexByte(location, '/'))
	listed, err := r.listedName(ctx, location[:split])
	if err != nil {
		return nil, err
	}
	if listed != location[:split] {
		location = listed + location[split:]
	}
	file := r.files[location]
	if file == nil {
		file = &storedFile{Reference: table.Reference{Size: table.Unknown}}
		r.files[location] = file
	}
	return file, nil
}

// listedName sees through symbolic links. A directory that the log reaches by
// way of one may lie in the table under another name, where its files would
// otherwise pass for orphans.
func (r *replay) listedName(ctx context.Context, directory string) (string, error) {
	if listed, ok := r.directories[directory]; ok {
		return listed, nil
	}
	root, listed := r.table.root, directory
	if directory != root && strings.HasPrefix(directory, "/") {
		actual, err := r.table.store.Canonical(ctx, directory)
		if err != nil {
			return "", err
		}
		if r.actualRoot == "" {
			if r.actualRoot, err = r.table.store.Canonical(ctx, root); err != nil {
				return "", err
			}
		}
		if relative, ok := storage.Relative(r.actualRoot, actual); ok {
			listed = storage.Join(root, relative)
		} else if actual == r.actualRoot {
			listed = root
		}
	}
	r.directories[directory] = listed
	return listed, nil
}

// references ends the replay at a version. Only reachable versions count as needing a file.
func (r *replay) references(version int64, reachable []table.Versions) map[string]table.Reference {
	references := make(map[string]table.Reference, len(r.files))
	for location, file := range r.files {
		reference, spans := file.Reference, file.NeededBy
		if reference.Live = file.users > 0; reference.Live {
			spans = append(spans, table.Versions{First: file.since, Last: version - 1})
		}
		reference.NeededBy = intersect(spans, reachable)
		references[location] = reference
	}
	return references
}

func intersect(spans, others []table.Versions) []table.Versions {
	// Nearly every file has one span, wholly in reach, and a table may have millions.
	if len(spans) == 1 && len(others) == 1 && others[0].First <= spans[0].First && spans[0].First <= spans[0].Last && spans[0].Last <= others[0].Last {
		return spans
	}
	var common []table.Versions
	for _, span := range spans {
		for _, other := range others {
			if first, last := max(span.First, other.First), min(span.Last, other.Last); first <= last {
				common = append(common, table.Versions{First: first, Last: last})
			}
		}
	}
	return common
}
