package delta

import (
	"context"

	"github.com/lakesql/lakesql/internal/delta/uri"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *deltaTable) ChangedSince(ctx context.Context, base *table.Snapshot) (map[string]bool, error) {
	var paths []string
	for commit, err := range t.log.CommitsAfter(ctx, base.Version) {
		if err != nil {
			return nil, err
		}
		for _, add := range commit.Actions.Adds {
			paths = append(paths, add.Path)
		}
		for _, remove := range commit.Actions.Removes {
			paths = append(paths, remove.Path)
		}
	}
	changed := make(map[string]bool, len(paths))
	for _, path := range paths {
		location, err := uri.Resolve(t.root, path)
		if err != nil {
			return nil, err
		}
		changed[location] = true
	}
	return changed, nil
}
