package rewrite

import (
	"context"
	"errors"
	"io/fs"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// fetchShare is the part of memory that holds files of an object store before their turn.
	fetchShare = 4
	// groupsAhead are fetched while earlier ones are rewritten, if they are small enough.
	groupsAhead, maxHeldFiles = 16, 256
)

// fetching sets memory aside if the groups are in an object store.
func (c Config) fetching(groups []plan.RewriteGroup) Config {
	if len(groups) > 0 && len(groups[0].Files) > 0 && storage.IsRemote(groups[0].Files[0].Location) {
		c.fetchMemory = c.Memory / fetchShare
		c.Memory -= c.fetchMemory
	}
	return c
}

// hold returns the store from which to read a group. A small group in an object store
// is fetched whole, so that no worker waits for it, however often it is read.
func (c Config) hold(ctx context.Context, group plan.RewriteGroup) (storage.Store, error) {
	files := group.Files
	if c.fetchMemory == 0 || len(files) > maxHeldFiles || table.TotalSize(files) > c.fetchMemory/2/groupsAhead {
		return c.Store, nil
	}
	contents := make([][]byte, len(files))
	err := parallel.For(ctx, len(files), len(files), func(ctx context.Context, i int) (err error) {
		contents[i], err = c.Store.ReadAll(ctx, files[i].Location)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return c.Store, nil // the reader explains it
	}
	held := storage.Holding{Store: c.Store, Files: make(map[string][]byte, len(files))}
	for i, file := range files {
		held.Files[file.Location] = contents[i]
	}
	return held, err
}

// fetchers is how many files may be open at once, in work for which a disk wants local.
func (r *groupRewrite) fetchers(local int, holding int64) int {
	if r.fetchMemory == 0 {
		return local
	}
	return max(local, min(storage.Fetchers(r.group.Files[0].Location, local), int(r.fetchMemory/holding)))
}

// samplers is fetchers for reading a little of each of many spans.
func (r *groupRewrite) samplers(local int) int {
	largest := int64(0)
	for _, part := range r.spans {
		largest = max(largest, part.size)
	}
	return r.fetchers(local, min(largest, datafile.RemoteMemory)+r.pageMemory()/2+1)
}
