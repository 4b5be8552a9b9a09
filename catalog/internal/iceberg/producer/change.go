package producer

import (
	"context"
	"runtime"
	"slices"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/parallel"
)

// Change is the data files and delete files that come and go.
type Change struct {
	Added []Addition
	// Removes picks the live entries that go. If it is nil, none does, and
	// manifests are read only to merge them.
	Removes func(entry iceberg.ManifestEntry) bool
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
	due := s.dueForRewrite(inherited)
	rewritten := make([][]Entry, len(inherited))
	err = parallel.For(ctx, runtime.GOMAXPROCS(0), len(inherited), func(_ context.Context, i int) (err error) {
		if !due[i] && change.Removes == nil {
			return nil
		}
		entries, err := s.Read(inherited[i])
		for e := range entries {
			if change.Removes != nil && change.Removes(entries[e].Listed) {
				entries[e].Status, due[i] = iceberg.EntryStatusDELETED, true
			}
		}
		if due[i] {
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

// Read returns a manifest's live entries, to be written again as they are.
func (s *Snapshot) Read(manifest iceberg.ManifestFile) ([]Entry, error) {
	var entries []Entry
	for listed, err := range manifest.Entries(s.files, true) {
		if err != nil {
			return nil, err
		}
		entries = append(entries, Entry{iceberg.EntryStatusEXISTING, listed})
	}
	return entries, nil
}

// dueForRewrite marks the small manifests of each kind that has too many, and
// those without the counts that format versions after 1 require.
func (s *Snapshot) dueForRewrite(manifests []iceberg.ManifestFile) []bool {
	properties, halfFull := s.metadata.Properties(), s.TargetSize()/2
	// Spark merges unless told not to, whereas iceberg-go's default is not to.
	merges := properties.GetBool(icetable.ManifestMergeEnabledKey, true)
	tooMany := max(2, properties.GetInt(icetable.ManifestMinMergeCountKey, icetable.ManifestMinMergeCountDefault))
	small := map[Kind]int{}
	for _, manifest := range manifests {
		if manifest.Length() < halfFull {
			small[KindOf(manifest)]++
		}
	}
	due := make([]bool, len(manifests))
	for i, manifest := range manifests {
		uncounted := min(manifest.AddedRows(), manifest.ExistingRows(), manifest.DeletedRows()) < 0
		due[i] = uncounted || merges && manifest.Length() < halfFull && small[KindOf(manifest)]+1 >= tooMany
	}
	return due
}
