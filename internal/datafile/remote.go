package datafile

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// A request to an object store takes about as long as moving a few megabytes.
const (
	// SmallRemoteFile is the size up to which a file is fetched whole on opening it.
	SmallRemoteFile = 1 << 20
	// remoteFooter is fetched of a larger one, and holds all but the largest footers.
	remoteFooter = 256 << 10
	// remoteGap is the most that is fetched between wanted chunks, to spare a request.
	remoteGap = 512 << 10
	// RemoteMemory is about the most that is held of a row group that is being read.
	RemoteMemory = 24 << 20
)

// openRemote asks for all the wanted chunks at once. Neighbours share a request, and
// chunks too large to hold come a window at a time, ahead of their decoding.
func (g *groupReader) openRemote(ctx context.Context) error {
	var total int64
	for _, leaf := range g.leaves {
		total += g.chunk(leaf).Size
	}
	largest := int64(parquet.WindowSize)
	if total <= RemoteMemory {
		largest = total
	}
	type run struct {
		leaves []*parquet.Node
		start  int64
		file   io.ReaderAt
		loaded []byte
	}
	var runs []*run
	for rest := g.leaves; len(rest) > 0; rest = rest[len(runs[len(runs)-1].leaves):] {
		count, start, end := g.smallRun(rest, min(remoteGap, RemoteMemory/int64(len(g.leaves))), largest)
		next := &run{leaves: rest[:max(count, 1)], start: start, file: g.reader.file}
		if size := g.chunk(rest[0]).Size; count == 0 {
			share := float64(size) / float64(total) * RemoteMemory
			next.file = storage.ReadAhead(g.reader.file, start, start+size, max(parquet.WindowSize, int64(share)/3))
		} else {
			next.loaded = g.buffer(end - start)
		}
		runs = append(runs, next)
	}
	err := parallel.For(ctx, storage.Workers(g.reader.location), len(runs), func(_ context.Context, i int) error {
		if runs[i].loaded == nil {
			return nil
		}
		return parquet.ReadFull(g.reader.file, runs[i].loaded, runs[i].start)
	})
	if err != nil {
		return err
	}
	for _, fetched := range runs {
		g.openChunks(fetched.leaves, fetched.file, fetched.loaded, fetched.start)
	}
	return nil
}

// throughGroup returns the file for reading all of a row group's chunks in order.
func (r *Reader) throughGroup(group int) io.ReaderAt {
	columns := r.footer.RowGroups[group].Columns
	if !r.remote || len(columns) == 0 {
		return r.file
	}
	last := &columns[len(columns)-1].Chunk
	return storage.ReadAhead(r.file, columns[0].Chunk.Start(), last.Start()+last.Size, RemoteMemory/3)
}

// OpenEach opens files in turn, and closes each when the next is asked for. From an
// object store it fetches them ahead, small ones whole, holding about memory bytes.
func OpenEach(ctx context.Context, store storage.Store, snapshot *table.Snapshot, files []*table.File, memory int64) iter.Seq2[*TableFile, error] {
	whole := min(max(memory/8, SmallRemoteFile), 8<<20)
	openOne := func(ctx context.Context, file *table.File) (*TableFile, error) {
		return openTableFile(ctx, store, snapshot, file, whole)
	}
	// Only a file on a disk needs closing, so the others may be dropped unread.
	if len(files) > 1 && !slices.ContainsFunc(files, func(file *table.File) bool { return !storage.IsRemote(file.Location) }) {
		largest := int64(1)
		for _, file := range files {
			largest = max(largest, min(file.Size, whole))
		}
		return parallel.Ahead(ctx, min(storage.Workers(files[0].Location), int(memory/largest)), files, openOne)
	}
	return func(yield func(*TableFile, error) bool) {
		lend := func(file *table.File) bool {
			opened, err := openOne(ctx, file)
			if err == nil {
				defer opened.Close()
			}
			return yield(opened, err) && err == nil
		}
		for _, file := range files {
			if !lend(file) {
				return
			}
		}
	}
}
