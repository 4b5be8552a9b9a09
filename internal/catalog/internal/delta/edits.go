package delta

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/delta/vector"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const changeFeedDirectory = "_change_data"

func (s *state) NewChangeFileLocation(place table.Placement) string {
	return s.newLocation(storage.Join(s.table.root, changeFeedDirectory), "cdc-", place.Partition)
}

// recordFeed adds the actions for change files.
func (s *state) recordFeed(actions *action.Set, files []table.NewFile) error {
	for _, file := range files {
		add, err := s.add(file)
		if err != nil {
			return err
		}
		actions.ChangeFiles = append(actions.ChangeFiles, &action.ChangeFile{Path: add.Path, PartitionValues: add.PartitionValues, Size: add.Size})
	}
	return nil
}

// recordThinned adds the actions that give files new deletion vectors, and
// returns the vectors' files, which are yet to be stored.
func (s *state) recordThinned(actions *action.Set, thinned []table.Thinned) ([]*vector.File, error) {
	files, positions := make([]*table.File, len(thinned)), make([]*roaring64.Bitmap, len(thinned))
	for i, entry := range thinned {
		files[i], positions[i] = entry.File, entry.Deleted
		if !s.layout().MarksDeletes || int64(entry.Deleted.GetCardinality()) <= entry.File.DeletedRows || int64(entry.Deleted.Maximum()) >= entry.File.Rows {
			return nil, inconsistent("%s cannot take its new deletion vector", entry.File.Location)
		}
	}
	adds, err := s.addsOf(files)
	if err != nil {
		return nil, err
	}
	packed, descriptors, err := vector.Pack(positions)
	if err != nil {
		return nil, err
	}
	now := s.table.now().UnixMilli()
	for i, add := range adds {
		again := *add
		again.DataChange, again.DeletionVector, again.Stats = true, descriptors[i], widened(add.Stats)
		actions.Adds, actions.Removes = append(actions.Adds, &again), append(actions.Removes, add.Remove(now, true))
	}
	return packed, nil
}

// widened marks a file's statistics, which count its rows, as covering deleted rows too.
func widened(text string) string {
	var members []string
	for key, value := range gjson.Parse(text).ForEach {
		if key.Str != "tightBounds" {
			members = append(members, key.Raw+":"+value.Raw)
		}
	}
	return stats.Loosen("{" + strings.Join(members, ",") + "}")
}

func (t *deltaTable) storeVectors(ctx context.Context, files []*vector.File) error {
	for _, file := range files {
		writer, err := t.store.Create(ctx, storage.Join(t.root, file.Name))
		if err != nil {
			return err
		}
		if _, err := writer.Write(file.Data); err != nil {
			writer.Abort()
			return err
		}
		if err := writer.Close(); err != nil {
			return err
		}
	}
	return nil
}

// discardVectors deletes the files of a commit that surely did not happen.
func (t *deltaTable) discardVectors(ctx context.Context, files []*vector.File) (notices []fault.Notice) {
	for _, file := range files {
		if err := t.store.Delete(context.WithoutCancel(ctx), storage.Join(t.root, file.Name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			notices = append(notices, fault.Noticef("the unused %s could not be deleted, and will go in a later VACUUM", file.Name))
		}
	}
	return notices
}
