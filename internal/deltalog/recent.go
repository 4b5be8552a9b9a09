package deltalog

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/lakesql/lakesql/internal/storage"
)

// datingMargin commits are listed before those that are wanted, since a commit that
// shares its second with earlier ones is dated after them.
const datingMargin = 100

// listFrom returns a listing that is complete from a version on. A disk lists the
// whole log, and so does an object store unless all is in order from there.
func (l *Log) listFrom(ctx context.Context, version int64) (*listing, error) {
	if version <= datingMargin || !storage.IsRemote(l.root) {
		return l.list(ctx)
	}
	files, err := l.listOnce(ctx, version-datingMargin)
	if err != nil {
		return nil, err
	}
	if _, broken := files.firstMissing(version, max(version, files.latest())); broken {
		return l.list(ctx)
	}
	return files, nil
}

// listFor returns a listing from which a version, or for nil the latest, can be rebuilt
// if any can. _last_checkpoint only says where to try first: it may be stale or wrong.
func (l *Log) listFor(ctx context.Context, version *int64) (*listing, error) {
	if !storage.IsRemote(l.root) || version != nil && *version <= datingMargin {
		return l.list(ctx)
	}
	location := l.locate(lastCheckpointName)
	data, err := l.store.ReadAll(ctx, location)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(location, err)
	}
	var hinted hint
	if json.Unmarshal(data, &hinted) != nil || hinted.Version <= datingMargin || version != nil && *version < hinted.Version {
		return l.list(ctx)
	}
	files, err := l.listFrom(ctx, hinted.Version)
	if err != nil {
		return nil, err
	}
	wanted := files.latest()
	if version != nil {
		wanted = *version
	}
	if wanted > files.latest() || files.through(wanted).newestCheckpoint().version < hinted.Version {
		return l.list(ctx)
	}
	return files, nil
}
