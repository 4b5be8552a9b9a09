package spill

import (
	"bytes"
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// fanIn is the most runs that are merged at once.
	fanIn = 16
	// KeyOverhead is about the memory that Sort takes for each row beside its
	// cells, if keys are short.
	KeyOverhead = radixOverhead + 24
)

// Sort returns the rows in Spark's order of the keys. Equal rows keep their order.
func Sort(ctx context.Context, rows table.Rows, keys []Key, budget Budget) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		sorter := sorter{keys: keys, memory: budget.Memory, file: NewFile(budget.Directory, rows.Schema.Arrow())}
		defer sorter.file.Close()
		sorted, err := sorter.sort(ctx, rows.Batches)
		if err != nil {
			return err
		}
		return batch.Each(sorted, emit)
	})
}

// sorter is an external merge sort.
type sorter struct {
	keys    []Key
	memory  int64
	file    *File
	scratch bytes.Buffer
	// runs are sorted, and in the order of the input.
	runs [][]extent

	rows     held
	rowKeys  keyBlocks
	keyBytes int64
}

func (s *sorter) sort(ctx context.Context, input table.Batches) (table.Batches, error) {
	for rows, err := range input {
		if err != nil {
			return nil, err
		}
		if s.rows.bytes+s.keyBytes > s.memory {
			if err := s.writeRun(s.takeSorted(ctx)); err != nil {
				return nil, err
			}
		}
		s.hold(rows)
	}
	if len(s.runs) == 0 {
		return s.takeSorted(ctx), nil
	}
	if err := s.writeRun(s.takeSorted(ctx)); err != nil {
		return nil, err
	}
	for len(s.runs) > fanIn {
		shorter := s.runs
		s.runs = nil
		for runs := range slices.Chunk(shorter, fanIn) {
			if err := s.writeRun(s.merge(ctx, runs)); err != nil {
				return nil, err
			}
		}
	}
	return s.merge(ctx, s.runs), nil
}

func (s *sorter) hold(rows arrow.RecordBatch) {
	if rows.NumRows() == 0 {
		return
	}
	block := newKeyBlock(rows, s.keys)
	s.rows.add(rows)
	s.rowKeys = append(s.rowKeys, block)
	s.keyBytes += block.footprint() + radixOverhead*rows.NumRows()
}

// takeSorted hands over the held rows, in order.
func (s *sorter) takeSorted(ctx context.Context) table.Batches {
	sorted := s.rows.picker(s.file.schema, s.chunkBytes()).pick(ctx, s.rowKeys.order(s.rows.rows))
	s.rows, s.rowKeys, s.keyBytes = held{}, nil, 0
	return sorted
}

// chunkBytes lets a merge hold a chunk of each run, its keys, and the output.
func (s *sorter) chunkBytes() int64 { return s.memory / (3 * fanIn) }

func (s *sorter) writeRun(sorted table.Batches) error {
	run, err := s.file.write(sorted, nil, &s.scratch)
	if len(run) > 0 {
		s.runs = append(s.runs, run)
	}
	return err
}
