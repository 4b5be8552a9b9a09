package iceberg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// reachLists bounds the manifest lists in memory at once: those of a streaming
// table add up to the square of its snapshots.
const reachLists = 64

// reach gathers the files that snapshots reach, reading each manifest once.
type reach struct {
	table *icebergTable
	// partlyDeleted lets manifests and their lists be missing.
	partlyDeleted bool
	// files is keyed by location, and astray holds the URIs that have none.
	files  map[string]table.Reference
	astray map[string]bool
	// specs holds the positions of the snapshots that use each partition spec.
	specs map[int32][]table.Versions
	// keys holds those of the snapshots whose equality deletes use each field.
	keys map[int][]table.Versions

	mutex sync.Mutex
	// directories maps those outside the root to the spelling under which they are known.
	directories map[string]string
}

func newReach(t *icebergTable) *reach {
	return &reach{
		table: t, files: map[string]table.Reference{}, astray: map[string]bool{},
		specs: map[int32][]table.Versions{}, keys: map[int][]table.Versions{}, directories: map[string]string{},
	}
}

func bookkeeping(kind table.FileKind) table.Reference {
	return table.Reference{Role: table.LogMetadataFile, Kind: kind, Fate: table.Held, Size: table.Unknown}
}

type sharedManifest struct {
	file     iceberg.ManifestFile
	neededBy []table.Versions
}

// addSnapshots takes the index of each snapshot for its position.
func (r *reach) addSnapshots(ctx context.Context, snapshots []icetable.Snapshot) error {
	manifests, position := map[string]*sharedManifest{}, int64(0)
	for chunk := range slices.Chunk(snapshots, reachLists) {
		lists := make([][]iceberg.ManifestFile, len(chunk))
		err := parallel.For(ctx, storage.Workers(r.table.root), len(chunk), func(ctx context.Context, i int) (err error) {
			if chunk[i].ManifestList == "" && chunk[i].ManifestLocations == nil {
				return r.unreadable(r.table.root, errors.New("a snapshot names no manifest list"))
			}
			lists[i], err = chunk[i].Manifests(keeper.IO(ctx, r.table.store))
			// A list that is cut short after its header still decodes.
			if summary := chunk[i].Summary; err == nil && len(lists[i]) == 0 && summary != nil && summary.Properties.GetInt("total-data-files", 0) > 0 {
				err = errors.New("it lists no manifest, though its snapshot has files")
			}
			return r.unreadable(chunk[i].ManifestList, err)
		})
		if err != nil {
			return err
		}
		for i, list := range lists {
			for _, file := range list {
				shared := manifests[file.FilePath()]
				if shared == nil {
					shared = &sharedManifest{file: file}
					manifests[file.FilePath()] = shared
				}
				shared.neededBy = withPosition(shared.neededBy, position)
				r.specs[file.PartitionSpecID()] = withPosition(r.specs[file.PartitionSpecID()], position)
			}
			if uri := chunk[i].ManifestList; uri != "" {
				reference := bookkeeping(table.ManifestListFile)
				reference.NeededBy = withPosition(nil, position)
				if err := r.add(ctx, uri, reference); err != nil {
					return err
				}
			}
			position++
		}
	}
	distinct := slices.Collect(maps.Values(manifests))
	return parallel.For(ctx, storage.Workers(r.table.root), len(distinct), func(ctx context.Context, i int) error { return r.addManifest(ctx, distinct[i]) })
}

func (r *reach) addManifest(ctx context.Context, manifest *sharedManifest) error {
	file, reference := manifest.file, bookkeeping(table.ManifestFile)
	reference.NeededBy, reference.Size = slices.Clip(manifest.neededBy), file.Length()
	if err := r.add(ctx, file.FilePath(), reference); err != nil {
		return err
	}
	count := int32(0)
	for entry, err := range iceberg.EntriesWithProjection(keeper.IO(ctx, r.table.store), file, false, iceberg.ManifestEntryProjection{}) {
		if err != nil {
			return r.unreadable(file.FilePath(), err)
		}
		if count++; entry.Status() == iceberg.EntryStatusDELETED {
			continue
		}
		content := entry.DataFile()
		reference.Role, reference.Kind, reference.Size = table.DeletesFile, table.PlainFile, content.FileSizeBytes()
		switch content.ContentType() {
		case iceberg.EntryContentData:
			reference.Role = table.DataFile
		case iceberg.EntryContentEqDeletes:
			reference.Kind = table.EqualityDeletesFile
			r.addKeys(content.EqualityFieldIDs(), manifest.neededBy)
		}
		if err := r.add(ctx, content.FilePath(), reference); err != nil {
			return err
		}
	}
	// A file cut short between two blocks still decodes. Format 1 may leave the counts out.
	if listed := max(file.AddedDataFiles(), 0) + max(file.ExistingDataFiles(), 0) + max(file.DeletedDataFiles(), 0); count < listed {
		return r.unreadable(file.FilePath(), fmt.Errorf("it holds %d of its %d entries", count, listed))
	}
	return nil
}

func (r *reach) addKeys(ids []int, neededBy []table.Versions) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, id := range ids {
		r.keys[id] = unionOf(r.keys[id], neededBy)
	}
}

func (r *reach) unreadable(uri string, err error) error {
	if err == nil || r.partlyDeleted && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if errors.Is(err, context.Canceled) {
		return err
	}
	return fault.New("ICEBERG_METADATA_UNREADABLE", "%s cannot be read, so there is no telling which files the table needs", uri).
		WithCause(err).WithState("nothing was deleted").WithNext("check access to it; if it is damaged or missing, restore it from a backup")
}

// add enters a file, or one more need for it.
func (r *reach) add(ctx context.Context, uri string, reference table.Reference) error {
	location, err := r.locate(ctx, uri)
	if err != nil {
		return err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if location == "" {
		r.astray[uri] = true
		return nil
	}
	if earlier, ok := r.files[location]; ok {
		reference.NeededBy, reference.Live = unionOf(earlier.NeededBy, reference.NeededBy), earlier.Live || reference.Live
	}
	r.files[location] = reference
	return nil
}

// locate returns the location that a URI stands for, or "" if no store reaches it.
// A file that lies under the root is spelled as a listing of the root spells it.
func (r *reach) locate(ctx context.Context, uri string) (string, error) {
	location, err := keeper.Location(uri)
	if err != nil {
		return "", nil // the caller keeps such files, and any that might be them
	}
	if _, inside := storage.Relative(r.table.root, location); inside {
		return location, nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	directory := storage.Parent(location)
	known, ok := r.directories[directory]
	if !ok {
		if known, err = r.table.store.Canonical(ctx, directory); err != nil {
			return "", err
		}
		r.directories[directory] = known
	}
	return storage.Join(known, storage.Base(location)), nil
}

// withPosition adds a position that is no lower than any in the ranges.
func withPosition(ranges []table.Versions, position int64) []table.Versions {
	if last := len(ranges) - 1; last >= 0 && ranges[last].Last >= position-1 {
		ranges[last].Last = position
		return ranges
	}
	return append(ranges, table.Versions{First: position, Last: position})
}

// unionOf changes neither argument, since the files of one manifest share theirs.
func unionOf(a, b []table.Versions) []table.Versions {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(a, b table.Versions) int { return cmp.Compare(a.First, b.First) })
	union := all[:0]
	for _, next := range all {
		if last := len(union) - 1; last >= 0 && next.First <= union[last].Last+1 {
			union[last].Last = max(union[last].Last, next.Last)
		} else {
			union = append(union, next)
		}
	}
	return union
}
