// Package spill sorts and regroups more rows than fit in memory.
//
// Rows stay in memory while they fit a budget, and otherwise go to one
// temporary file. Where the system allows it, that file loses its name as soon
// as it is opened, so that not even a killed process leaves it behind.
package spill

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/table"
)

// Budget is what one sort may use.
type Budget struct {
	// Memory bounds, in bytes, the rows and keys that are held at once.
	Memory int64
	// Directory takes the temporary file. Empty means the system's.
	Directory string
}

const (
	maxChunkRows = 16 << 10
	// arrayOverhead is about what an array takes beside its cells. It matters
	// when batches are wide and short.
	arrayOverhead = 320
)

// Footprint is the memory that holding a batch takes.
func Footprint(rows arrow.RecordBatch) int64 {
	return batch.Size(rows) + arrayOverhead*rows.NumCols()
}

// held is batches that are kept in memory.
type held struct {
	batches     []arrow.RecordBatch
	rows, bytes int64
}

func (h *held) add(rows arrow.RecordBatch) {
	h.batches = append(h.batches, rows)
	h.rows += rows.NumRows()
	h.bytes += Footprint(rows)
}

// picker copies held rows out in chunks of a bounded size.
type picker struct {
	gatherer  *batch.Gatherer
	chunkRows int
}

func (h *held) picker(schema *arrow.Schema, chunkBytes int64) picker {
	chunkRows := chunkBytes * h.rows / max(h.bytes, 1)
	return picker{batch.NewGatherer(schema, h.batches), int(min(max(chunkRows, 1), maxChunkRows))}
}

func (p picker) pick(ctx context.Context, refs []batch.Ref) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		for chunk := range slices.Chunk(refs, p.chunkRows) {
			if err := ctx.Err(); err != nil {
				return err
			}
			rows, err := p.gatherer.Gather(chunk)
			if err == nil {
				err = emit(rows)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
