// Package deletes finds the rows of an Iceberg snapshot's data files that its
// position deletes, deletion vectors and equality deletes remove.
//
// Matching needs only manifests. A delete file is read when a data file first
// needs it, and once for all of them.
package deletes

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Config is the snapshot that delete files belong to.
type Config struct {
	Store storage.Store
	// Snapshot gives the columns and their layout.
	Snapshot *table.Snapshot
	// Schemas, oldest first, have the keys of equality deletes that Snapshot lacks.
	Schemas []*iceberg.Schema
	Mapping iceberg.NameMapping
	Specs   map[int32]*table.PartitionSpec
}

// Index holds a snapshot's delete files by what they may apply to. Once every
// file is matched, it is safe for concurrent use.
type Index struct {
	Config
	// vectors and ofFile are by the path of a data file.
	vectors map[string]iceberg.ManifestEntry
	ofFile  map[string][]iceberg.ManifestEntry
	// shared are the position deletes that may name any file of a partition.
	shared map[scope][]iceberg.ManifestEntry
	// equalities has those of unpartitioned specs under everywhere.
	equalities map[scope]*equalities
	// positions holds what each file of shared has been read to.
	positions map[string]*once[positionsByPath]
	// sharing are the matches that await Apportion.
	sharing []*Applying
}

// scope is a partition of one spec.
type scope struct {
	spec      int32
	partition string
}

var everywhere = scope{spec: -1}

func scopeOf(spec *table.PartitionSpec, partition []table.Value) scope {
	var key []byte
	for _, value := range partition {
		key = appendKey(key, value)
	}
	return scope{spec.ID, string(key)}
}

// NewIndex arranges the live entries of a snapshot's delete manifests.
func NewIndex(config Config, entries []iceberg.ManifestEntry) (*Index, error) {
	x := &Index{
		Config: config, vectors: map[string]iceberg.ManifestEntry{}, ofFile: map[string][]iceberg.ManifestEntry{},
		shared: map[scope][]iceberg.ManifestEntry{}, equalities: map[scope]*equalities{}, positions: map[string]*once[positionsByPath]{},
	}
	bySequence := func(a, b iceberg.ManifestEntry) int { return cmp.Compare(a.SequenceNum(), b.SequenceNum()) }
	for _, entry := range slices.SortedStableFunc(slices.Values(entries), bySequence) {
		if err := x.add(entry); err != nil {
			return nil, err
		}
	}
	return x, nil
}

func (x *Index) add(entry iceberg.ManifestEntry) error {
	file := entry.DataFile()
	spec := x.Specs[file.SpecID()]
	partition, err := translate.Partition(spec, file)
	if err != nil {
		return err
	}
	switch where, target := scopeOf(spec, partition), targetOf(file); {
	case file.ContentType() == iceberg.EntryContentEqDeletes:
		if !slices.ContainsFunc(spec.Fields, func(field table.PartitionField) bool { return field.Transform != "void" }) {
			where = everywhere
		}
		if x.equalities[where] == nil {
			x.equalities[where] = new(equalities)
		}
		return x.equalities[where].add(entry)
	case IsVector(file):
		if target == "" || file.ContentOffset() == nil || file.ContentSizeInBytes() == nil {
			return invalid("a deletion vector in %s does not say where it is, or what it applies to", file.FilePath())
		}
		if x.vectors[target] != nil {
			return invalid("%s has more than one deletion vector", target)
		}
		x.vectors[target] = entry
	case target != "":
		x.ofFile[target] = append(x.ofFile[target], entry)
	default:
		x.shared[where], x.positions[file.FilePath()] = append(x.shared[where], entry), new(once[positionsByPath])
	}
	return nil
}

func invalid(format string, args ...any) error {
	return fault.New(translate.InvalidMetadata, format, args...).WithNext("roll the table back to a snapshot before that was written")
}

// IsVector tells a deletion vector from a delete file.
func IsVector(file iceberg.DataFile) bool { return file.FileFormat() == iceberg.PuffinFile }

// targetOf returns the path of the one data file that position deletes name, or
// "" if their manifest does not show that there is only one.
func targetOf(file iceberg.DataFile) string {
	if file.ContentType() != iceberg.EntryContentPosDeletes {
		return ""
	}
	if path := file.ReferencedDataFile(); path != nil {
		return *path
	}
	id := int(PathColumn.ID)
	if lower := file.LowerBoundValues()[id]; bytes.Equal(lower, file.UpperBoundValues()[id]) {
		return string(lower)
	}
	return ""
}

// from returns those of the entries, which are in order, that have at least a sequence number.
func from(entries []iceberg.ManifestEntry, sequence int64) []iceberg.ManifestEntry {
	return slices.Clip(entries[sort.Search(len(entries), func(i int) bool { return entries[i].SequenceNum() >= sequence }):])
}

// Match returns the deletes of a data file, which has its Spec and Partition, or
// nil if there are none. It sets the file's counts of deleted rows.
func (x *Index) Match(entry iceberg.ManifestEntry, file *table.File) *Applying {
	if len(x.vectors)+len(x.ofFile)+len(x.shared)+len(x.equalities) == 0 {
		return nil
	}
	a := &Applying{index: x, file: file, path: entry.DataFile().FilePath(), sequence: entry.SequenceNum()}
	where := scopeOf(file.Spec, file.Partition)
	if vector := x.vectors[a.path]; vector != nil && vector.SequenceNum() >= a.sequence {
		// A vector holds all the positions that delete files do.
		a.own = []iceberg.ManifestEntry{vector}
	} else {
		a.own, a.shared = from(x.ofFile[a.path], a.sequence), from(x.shared[where], a.sequence)
		// A delete file may name a row twice.
		file.DeletesUncounted = len(a.own)+len(a.shared) > 0
	}
	for _, own := range a.own {
		file.DeletedRows += own.DataFile().Count()
	}
	if file.DeletesUncounted {
		file.DeletedRows = min(file.DeletedRows, file.Rows)
	}
	for _, candidates := range []*equalities{x.equalities[where], x.equalities[everywhere]} {
		if candidates != nil && len(from(candidates.entries, a.sequence+1)) > 0 {
			a.equalities, file.DeletesUncounted = append(a.equalities, candidates), true
		}
	}
	if len(a.own)+len(a.shared)+len(a.equalities) == 0 {
		return nil
	}
	if len(a.shared)+len(a.equalities) > 0 {
		x.sharing = append(x.sharing, a)
	}
	return a
}
