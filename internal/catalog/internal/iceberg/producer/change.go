package producer

import (
	"context"
	"runtime"
	"slices"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// Change is the data files and delete files that come and go.
type Change struct {
	Added []Addition
	// Removes, unless nil, picks the live entries that go.
	Removes func(entry iceberg.ManifestEntry) bool
	// Revises, unless nil, returns a file that stays, or a better description of it.
	Revises func(file iceberg.DataFile) (iceberg.DataFile, error)
	// Merges merges the small manifests however few they are, and whatever the table asks.
	Merges bool
}

// Addition is a new file.
type Addition struct {
	File iceberg.DataFile
	// Sequence is its data sequence number, or nil for the snapshot's own.
	Sequence *int64
}

// Key tells a table's files apart. Deletion vectors share a path.
type Key struct {
	Path   string
	Offset int64
}

// KeyOf returns the key of an entry's file.
func KeyOf(entry iceberg.ManifestEntry) Key {
	file := entry.DataFile()
	return Key{file.FilePath(), orZero(file.ContentOffset())}
}

// Apply returns the manifests of the parent with a change made. Those that it
// touches are written anew as one, with the small ones if they have piled up.
func (s *Snapshot) Apply(ctx context.Context, change Change) ([]iceberg.ManifestFile, error) {
	inherited, err := s.Inherited()
	if err != nil {
		return nil, err
	}
	inherited = slices.DeleteFunc(inherited, func(m iceberg.ManifestFile) bool { return !m.HasAddedFiles() && !m.HasExistingFiles() })
	due := s.dueForRewrite(inherited, change.Merges)
	rewritten := make([][]Entry, len(inherited))
	err = parallel.For(ctx, storage.Fetchers(s.directory, runtime.GOMAXPROCS(0)), len(inherited), func(_ context.Context, i int) error {
		if !due[i] && change.Removes == nil && change.Revises == nil {
			return nil
		}
		entries, err := s.Read(inherited[i])
		if err != nil {
			return err
		}
		edited, err := change.edit(entries)
		if due[i] = due[i] || edited; due[i] {
			rewritten[i] = entries
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var kinds []Kind
	pending := map[Kind][]Entry{}
	queue := func(kind Kind, entries ...Entry) {
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
		pending[kind] = append(pending[kind], entries...)
	}
	var kept, created []iceberg.ManifestFile
	for i, manifest := range slices.Backward(inherited) { // oldest first
		if due[i] {
			queue(KindOf(manifest), rewritten[i]...)
		} else {
			kept = append(kept, manifest)
		}
	}
	slices.Reverse(kept)
	for _, added := range change.Added {
		queue(kindFor(added.File), Entry{iceberg.EntryStatusADDED, iceberg.NewManifestEntry(iceberg.EntryStatusADDED, &s.id, added.Sequence, nil, added.File)})
	}
	for _, kind := range kinds {
		manifests, err := s.Write(kind, pending[kind])
		if err != nil {
			return nil, err
		}
		created = append(created, manifests...)
	}
	s.CountManifests(len(created), len(kept), len(inherited)-len(kept))
	return append(created, kept...), nil
}

// edit reports whether it has changed any entry.
func (c Change) edit(entries []Entry) (edited bool, err error) {
	for i, entry := range entries {
		listed := entry.Listed
		if c.Removes != nil && c.Removes(listed) {
			entries[i].Status, edited = iceberg.EntryStatusDELETED, true
		} else if c.Revises != nil {
			revised, err := c.Revises(listed.DataFile())
			if err != nil {
				return false, err
			}
			if revised != listed.DataFile() {
				entries[i].Listed, edited = iceberg.NewManifestEntry(entry.Status, new(listed.SnapshotID()), new(listed.SequenceNum()), listed.FileSequenceNum(), revised), true
			}
		}
	}
	return edited, nil
}

// Read returns a manifest's live entries, to be written again as they are.
func (s *Snapshot) Read(manifest iceberg.ManifestFile) ([]Entry, error) {
	var entries []Entry
	for listed, err := range manifest.Entries(s.files, true) {
		if err != nil {
			return nil, err
		}
		entries = append(entries, Entry{iceberg.EntryStatusEXISTING, listed})
	}
	// An Avro file that is cut short between blocks reads without an error.
	if counted := int(max(manifest.AddedDataFiles(), 0) + max(manifest.ExistingDataFiles(), 0)); len(entries) < counted {
		return nil, damaged("%s has %d of the %d files that are counted in it", manifest.FilePath(), len(entries), counted)
	}
	return entries, nil
}

// dueForRewrite marks the small manifests of each kind that has too many, and
// those without the counts that format versions after 1 require.
func (s *Snapshot) dueForRewrite(manifests []iceberg.ManifestFile, merges bool) []bool {
	properties, tooMany := s.metadata.Properties(), 2
	// Spark merges unless told not to, whereas iceberg-go's default is not to.
	if !merges && properties.GetBool(icetable.ManifestMergeEnabledKey, true) {
		// The new snapshot's own manifest counts too.
		merges, tooMany = true, max(1, properties.GetInt(icetable.ManifestMinMergeCountKey, icetable.ManifestMinMergeCountDefault)-1)
	}
	small, due := smallByKind(s.metadata, manifests), make([]bool, len(manifests))
	for _, alike := range small {
		for _, i := range alike {
			due[i] = merges && len(alike) >= tooMany
		}
	}
	for i, manifest := range manifests {
		due[i] = due[i] || min(manifest.AddedRows(), manifest.ExistingRows(), manifest.DeletedRows()) < 0
	}
	return due
}

// smallByKind returns the indices of the manifests of which any two fit in one.
func smallByKind(metadata icetable.Metadata, manifests []iceberg.ManifestFile) map[Kind][]int {
	small, halfFull := map[Kind][]int{}, TargetSize(metadata)/2
	for i, manifest := range manifests {
		if manifest.Length() < halfFull {
			small[KindOf(manifest)] = append(small[KindOf(manifest)], i)
		}
	}
	return small
}

// Mergeable counts the manifests that Change.Merges takes, and about how many they become at most.
func Mergeable(metadata icetable.Metadata, manifests []iceberg.ManifestFile) (small, merged int64) {
	for _, alike := range smallByKind(metadata, manifests) {
		var size int64
		for _, i := range alike {
			size += manifests[i].Length()
		}
		if len(alike) > 1 {
			small, merged = small+int64(len(alike)), merged+1+size/TargetSize(metadata)
		}
	}
	return small, merged
}
