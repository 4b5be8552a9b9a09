package delta

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/delta/uri"
	"github.com/lakesql/lakesql/internal/delta/vector"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	feedInsert = "insert"
	feedDelete = "delete"
)

// feedFile is the source of a file of which some rows are changes.
type feedFile struct {
	// unchanged holds the positions of the other rows, or is nil.
	unchanged *roaring64.Bitmap
}

func (f feedFile) Deleted(context.Context) (*roaring64.Bitmap, error) { return f.unchanged, nil }
func (f feedFile) Stats() table.Stats                                 { return f }

// Column knows nothing, since the log's bounds need not cover deleted rows.
func (feedFile) Column(table.Path) table.ColumnStats { return table.NoStats }

// addCommit takes a commit's change files, or else the files that it added and removed.
func (r *feedReader) addCommit(ctx context.Context, commit deltalog.Commit) error {
	actions := commit.Actions
	for _, file := range actions.ChangeFiles {
		if err := r.addFile(commit, &action.Add{Path: file.Path, PartitionValues: file.PartitionValues, Size: file.Size}, "", nil); err != nil {
			return err
		}
	}
	if len(actions.ChangeFiles) > 0 || mergedNothing(actions.CommitInfo) {
		return nil
	}
	added := map[string]*action.Add{}
	for _, add := range actions.Adds {
		if add.DataChange {
			added[add.Path] = add
		}
	}
	for _, remove := range actions.Removes {
		if !remove.DataChange {
			continue
		}
		if err := r.addRemoval(ctx, commit, remove, added[remove.Path]); err != nil {
			return err
		}
		delete(added, remove.Path)
	}
	for _, add := range actions.Adds {
		if added[add.Path] == add {
			if err := r.addLiveRows(ctx, commit, add, feedInsert); err != nil {
				return err
			}
		}
	}
	return nil
}

// mergedNothing recognises a MERGE that rewrote files without changing a row,
// and so wrote no change file.
func mergedNothing(info *action.CommitInfo) bool {
	return info != nil && info.Operation == "MERGE" && !slices.ContainsFunc(
		[]string{"numTargetRowsInserted", "numTargetRowsUpdated", "numTargetRowsDeleted"},
		func(metric string) bool { return info.OperationMetrics[metric] != "0" })
}

// addRemoval takes the rows of a removed file. If the commit added it again,
// the changes are where its two deletion vectors differ.
func (r *feedReader) addRemoval(ctx context.Context, commit deltalog.Commit, remove *action.Remove, again *action.Add) error {
	if again == nil {
		if remove.PartitionValues == nil && len(r.partitionColumns) > 0 {
			return incompleteFeed(commit, "the partition", remove.Path)
		}
		file := &action.Add{Path: remove.Path, PartitionValues: remove.PartitionValues, DeletionVector: remove.DeletionVector}
		if remove.Size != nil {
			file.Size = *remove.Size
		}
		return r.addLiveRows(ctx, commit, file, feedDelete)
	}
	before, err := r.positions(ctx, remove.DeletionVector)
	if err != nil {
		return err
	}
	after, err := r.positions(ctx, again.DeletionVector)
	if err != nil {
		return err
	}
	if err := r.addRows(commit, again, feedDelete, roaring64.AndNot(after, before)); err != nil {
		return err
	}
	return r.addRows(commit, again, feedInsert, roaring64.AndNot(before, after))
}

func incompleteFeed(commit deltalog.Commit, missing, path string) error {
	return fault.New("DELTA_MISSING_CHANGE_DATA", "the changes of version %d cannot be read: the log does not give %s of %s", commit.Version, missing, path).
		WithNext("compare it with the version before, with VERSION AS OF and EXCEPT ALL")
}

func (r *feedReader) positions(ctx context.Context, deletes *action.DeletionVector) (*roaring64.Bitmap, error) {
	if deletes == nil {
		return roaring64.New(), nil
	}
	return vector.Read(ctx, r.table.store, r.table.root, deletes)
}

func (r *feedReader) addLiveRows(ctx context.Context, commit deltalog.Commit, file *action.Add, change string) error {
	deleted, err := r.positions(ctx, file.DeletionVector)
	if err != nil {
		return err
	}
	return r.addFile(commit, file, change, deleted)
}

func (r *feedReader) addRows(commit deltalog.Commit, file *action.Add, change string, changed *roaring64.Bitmap) error {
	switch rows := stats.Rows(file.Stats); {
	case changed.IsEmpty():
		return nil
	case rows < 0:
		return incompleteFeed(commit, "the number of rows", file.Path)
	case changed.Maximum() >= uint64(rows):
		return misfitVector(file.Path)
	default:
		return r.addFile(commit, file, change, roaring64.Flip(changed, 0, uint64(rows)))
	}
}

// addFile adds a file to the feed. Change is "" if its rows say what they are.
func (r *feedReader) addFile(commit deltalog.Commit, file *action.Add, change string, unchanged *roaring64.Bitmap) error {
	location, err := uri.Resolve(r.table.root, file.Path)
	if err != nil {
		return err
	}
	values, err := r.partitions.read(file.PartitionValues)
	if err != nil {
		return fault.From(err).WithState("the log gives it for %s", location)
	}
	r.found = append(r.found, &table.File{
		Location: location, Size: file.Size, Rows: table.Unknown, Source: feedFile{unchanged},
		Partition: append(slices.Clip(values), table.IntValue(commit.Version), table.TimeValue(commit.Time), table.OptionalString(change)),
	})
	return nil
}
