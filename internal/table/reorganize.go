package table

import "context"

// Reorganizer is a Table that lists its files in manifests, keeps the positions of
// deleted rows in files of their own, and can take back its latest versions.
type Reorganizer interface {
	// SortOrder returns the order that the table asks of its rows, or nil.
	SortOrder(base *Snapshot) ([]SortKey, error)
	// Derivation returns how to compute a transform of a column.
	Derivation(base *Snapshot, term PartitionTerm) (PartitionField, error)
	// Specs lists the partition specs that the table has had, by id.
	Specs(base *Snapshot) []*PartitionSpec
	// CountDeletes counts the delete files and the deletion vectors that apply to a data file.
	CountDeletes(file *File) (files, vectors int)
	// CountDangling counts those that would apply to no data file without some.
	// Every commit that removes data files drops them.
	CountDangling(ctx context.Context, base *Snapshot, without []*File) (int, error)
	// DropDangling drops those of the latest version, if it has any, and counts them.
	DropDangling(ctx context.Context, base *Snapshot, operation Operation) (int, error)
	// PositionDeletes lists what marks deleted rows by position.
	PositionDeletes(base *Snapshot) (PositionDeletes, error)
	// RewriteDeletes replaces groups of PositionDeletes.Files, each of one partition,
	// in one commit that changes no row. It returns the sizes of the new ones.
	RewriteDeletes(ctx context.Context, base *Snapshot, groups [][]*File, targetSize int64, operation Operation) (added []int64, err error)
	// PreviewDeletes counts the files that RewriteDeletes would add.
	PreviewDeletes(ctx context.Context, base *Snapshot, groups [][]*File, targetSize int64) (int, error)
	// PreviewManifests says what RewriteManifests does if no other commit comes first.
	PreviewManifests(base *Snapshot, layout ManifestLayout) ManifestRewrite
	// RewriteManifests lists the files of whichever version is the latest anew, so
	// no change of rows conflicts with it. With no work it commits nothing.
	RewriteManifests(ctx context.Context, base *Snapshot, layout ManifestLayout, operation Operation) (ManifestRewrite, error)
	// Ancestors returns the version of base and the surviving ones that led to it, newest first.
	Ancestors(base *Snapshot) []int64
	// PreviewRollback says which files come and go on a return to an ancestor.
	PreviewRollback(base, past *Snapshot) Restoration
	// Rollback makes an ancestor the latest version, and leaves the columns as they
	// are. Any change of rows since base is a conflict.
	Rollback(ctx context.Context, base *Snapshot, version int64, guard Guard) error
}

// SortKey is a column, or a value derived from one, that rows are ordered by.
type SortKey struct {
	PartitionField
	Descending, NullsLast bool
}

// String spells the key as ORDER BY does, without what goes unsaid there.
func (k SortKey) String() string {
	text := k.Title
	if k.Descending {
		text += " DESC"
	}
	switch {
	case k.NullsLast == k.Descending:
		return text
	case k.NullsLast:
		return text + " NULLS LAST"
	default:
		return text + " NULLS FIRST"
	}
}

// PositionDeletes is the delete files and deletion vectors of a snapshot.
type PositionDeletes struct {
	// Files know of the table's columns only what follows from their partitions.
	Files []*File
	// TargetSize is the size that the table asks of new ones.
	TargetSize int64
	// Settled says that the table takes only deletion vectors, and has nothing else.
	Settled bool
}

// ManifestLayout chooses the manifests of one spec, and the order of their entries.
type ManifestLayout struct {
	Spec *PartitionSpec
	// SortBy has indices of the spec's fields.
	SortBy []int
}

// ManifestRewrite counts the manifests that go and come.
type ManifestRewrite struct {
	Rewritten, Added int
	// OtherSpecs counts those that are left because they follow another spec.
	OtherSpecs int
}
