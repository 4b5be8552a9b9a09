package spill

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/table"
)

// cursor is a place in one run. Its ref names the run and a row of its chunk.
type cursor struct {
	ref   batch.Ref
	chunk arrow.RecordBatch
	keys  keyBlock
	next  func() (arrow.RecordBatch, error, bool)
}

// compareCursors lets the earlier run win a tie, which keeps the sort stable.
func compareCursors(a, b *cursor) int {
	return cmp.Or(bytes.Compare(a.keys.key(a.ref.Row), b.keys.key(b.ref.Row)), cmp.Compare(a.ref.Batch, b.ref.Batch))
}

// merge returns the rows of some runs, none of them empty, in order.
func (s *sorter) merge(ctx context.Context, runs [][]extent) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		cursors := make([]*cursor, len(runs))
		for i, run := range runs {
			next, stop := iter.Pull2(s.file.read(ctx, run))
			defer stop()
			cursors[i] = &cursor{ref: batch.Ref{Batch: int32(i)}, next: next}
			if _, err := cursors[i].load(s.keys); err != nil {
				return err
			}
		}
		queue := slices.SortedFunc(slices.Values(cursors), compareCursors)
		var refs []batch.Ref
		for len(queue) > 0 {
			refs = takeUntilChunkEnds(queue, refs[:0])
			var chunks held
			for _, place := range cursors {
				chunks.add(place.chunk)
			}
			if err := batch.Each(chunks.picker(s.file.schema, s.chunkBytes()).pick(ctx, refs), emit); err != nil {
				return err
			}
			switch more, err := queue[0].load(s.keys); {
			case err != nil:
				return err
			case more:
				requeueFirst(queue)
			default:
				queue = queue[1:]
			}
		}
		return nil
	})
}

// load moves to the run's next chunk, if it has one.
func (c *cursor) load(keys []Key) (bool, error) {
	chunk, err, ok := c.next()
	if !ok || err != nil {
		return false, err
	}
	c.chunk, c.keys, c.ref.Row = chunk, newKeyBlock(chunk, keys), 0
	return true, nil
}

// takeUntilChunkEnds appends rows in order until the first cursor needs a new chunk.
func takeUntilChunkEnds(queue []*cursor, refs []batch.Ref) []batch.Ref {
	for {
		first := queue[0]
		refs = append(refs, first.ref)
		if first.ref.Row++; int64(first.ref.Row) == first.chunk.NumRows() {
			return refs
		}
		requeueFirst(queue)
	}
}

// requeueFirst moves the first cursor to its place among the others, which are sorted.
func requeueFirst(queue []*cursor) {
	first := queue[0]
	place, _ := slices.BinarySearchFunc(queue[1:], first, compareCursors)
	copy(queue, queue[1:place+1])
	queue[place] = first
}
