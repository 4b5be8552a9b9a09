package datafile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
)

const (
	// A batch has at most batchRows rows, and about batchBytes bytes unless one row has more.
	batchRows, batchBytes = 8192, 16 << 20
	// leastLeafBytes is a leaf's share of a batch however many leaves there are.
	leastLeafBytes = 128 << 10
	// Small chunks at most joinGap apart are fetched in one read of at most joinLimit.
	joinGap, joinLimit = 64 << 10, 8 << 20
)

// piece is consecutive stored rows of a file.
type piece struct {
	columns  []arrow.Array
	firstRow int64
	rows     int
}

// pieces streams row groups as one array for each binding.
func (r *Reader) pieces(ctx context.Context, groups []int, bindings []*binding) iter.Seq2[piece, error] {
	leaves := neededLeaves(nil, bindings)
	slices.SortFunc(leaves, func(a, b *parquet.Node) int { return cmp.Compare(a.Leaf, b.Leaf) })
	leaves = slices.Compact(leaves)
	return func(yield func(piece, error) bool) {
		for _, index := range groups {
			g := groupReader{reader: r, index: index, bindings: bindings, leaves: leaves}
			if !g.stream(ctx, yield) {
				return
			}
		}
	}
}

// groupReader reads one row group.
type groupReader struct {
	reader   *Reader
	index    int
	bindings []*binding
	// chunks has a reader for each of leaves.
	leaves []*parquet.Node
	chunks []*parquet.ChunkReader
	done   int64
	// fetched is the memory of the chunks that were read whole.
	fetched []*[]byte
}

// fetchBuffers spare each of many small files an allocation of its own size.
// No array refers to them, since chunk readers copy values out.
var fetchBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (g *groupReader) buffer(size int64) []byte {
	buffer := fetchBuffers.Get().(*[]byte)
	g.fetched = append(g.fetched, buffer)
	if int64(cap(*buffer)) < size {
		*buffer = make([]byte, size+size/8) // the next file may be a little larger
	}
	return (*buffer)[:size]
}

// stream reports whether the whole row group was yielded.
func (g *groupReader) stream(ctx context.Context, yield func(piece, error) bool) bool {
	defer func() {
		for _, chunk := range g.chunks {
			chunk.Close()
		}
		for _, buffer := range g.fetched {
			fetchBuffers.Put(buffer)
		}
	}()
	for g.done < g.reader.groups[g.index].Rows {
		next, err := g.next(ctx)
		if !yield(next, err) || err != nil {
			return false
		}
	}
	return true
}

func (g *groupReader) chunk(leaf *parquet.Node) *parquet.Chunk {
	return &g.reader.footer.RowGroups[g.index].Columns[leaf.Leaf].Chunk
}

// open fetches runs of small chunks whole; large ones are read as they are decoded.
func (g *groupReader) open(ctx context.Context) error {
	if g.reader.remote {
		return g.openRemote(ctx)
	}
	for rest := g.leaves; len(rest) > 0; {
		count, start, end := g.smallRun(rest, joinGap, parquet.WindowSize)
		var loaded []byte
		switch {
		case g.reader.whole != nil:
			loaded, start, count = g.reader.whole, 0, len(rest)
		case count > 0:
			loaded = g.buffer(end - start)
			if err := parquet.ReadFull(g.reader.file, loaded, start); err != nil {
				return err
			}
		}
		g.openChunks(rest[:max(count, 1)], g.reader.file, loaded, start)
		rest = rest[max(count, 1):]
	}
	return nil
}

// openChunks takes the leaves from loaded, which starts at start, or if that is nil from the file.
func (g *groupReader) openChunks(leaves []*parquet.Node, file io.ReaderAt, loaded []byte, start int64) {
	for _, leaf := range leaves {
		chunk, own := g.chunk(leaf), loaded
		if loaded != nil {
			own = loaded[chunk.Start()-start:][:chunk.Size]
		}
		g.chunks = append(g.chunks, parquet.OpenChunk(leaf, chunk, file, own))
	}
}

// smallRun counts the leading leaves that one read can fetch, and gives its range.
func (g *groupReader) smallRun(leaves []*parquet.Node, maxGap, maxChunk int64) (count int, start, end int64) {
	start = g.chunk(leaves[0]).Start()
	end = start
	for ; count < len(leaves); count++ {
		chunk := g.chunk(leaves[count])
		if gap := chunk.Start() - end; gap < 0 || gap > maxGap || chunk.Size > maxChunk || end-start > joinLimit {
			break
		}
		end = chunk.Start() + chunk.Size
	}
	return count, start, end
}

func (g *groupReader) next(ctx context.Context) (next piece, err error) {
	if err := ctx.Err(); err != nil {
		return next, err
	}
	defer g.reader.explain(&err)
	if g.done == 0 {
		if err := g.open(ctx); err != nil {
			return next, err
		}
	}
	group := g.reader.groups[g.index]
	next = piece{firstRow: group.FirstRow + g.done, rows: int(min(batchRows, group.Rows-g.done))}
	for i, chunk := range g.chunks {
		if next.rows, err = chunk.Prepare(next.rows, max(leastLeafBytes, batchBytes/len(g.chunks))); err != nil {
			return next, inColumn(g.leaves[i], err)
		}
	}
	g.done += int64(next.rows)
	entries := make(assembler, len(g.chunks))
	for i, chunk := range g.chunks {
		taken, err := chunk.Take(next.rows)
		if err == nil && g.done == group.Rows && !chunk.Exhausted() {
			err = errors.New("it has more rows than its row group")
		}
		if err != nil {
			return next, inColumn(g.leaves[i], err)
		}
		entries[g.leaves[i]] = &taken
	}
	next.columns, err = entries.columns(g.bindings, next.rows)
	return next, err
}
