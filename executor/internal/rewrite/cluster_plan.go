package rewrite

import (
	"bytes"
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	minRankBits, maxRankBits = 12, 20
	// ranksPerCell lets borders fall close to where they are wanted.
	ranksPerCell = 64
	// samplesPerCell gives the size of a cell to within a few percent.
	samplesPerCell = 512
	minKeySamples  = 32 << 10
)

// expectedFiles goes by the encoded sample, as small files often halve when merged.
func (c *clustering) expectedFiles(sample arrow.RecordBatch) (int64, error) {
	if table.TotalSize(c.group.Files) <= c.TargetSize {
		return 1, nil
	}
	encoder, err := datafile.NewEncoder(c.layout, c.compression)
	if err != nil {
		return 0, err
	}
	size, err := encodedSize(encoder, streamOf([]arrow.RecordBatch{sample}))
	total := float64(size) / float64(sample.NumRows()) * float64(c.rows)
	return max(1, int64(math.Ceil(total/float64(c.TargetSize)))), err
}

// planCells samples the clustering columns, to set the ranks and the cells.
func (c *clustering) planCells(ctx context.Context, files, rowGroupRows int64) (*cell, error) {
	cells, columns := max(files, ceilDiv(c.rows, rowGroupRows)), len(c.group.Ordering.ZOrderBy)
	affordable := c.Memory / int64(columns*2*maxRankedKey)
	keys, err := c.sampleKeys(ctx, max(minKeySamples, min(samplesPerCell*cells, affordable)))
	if err != nil {
		return nil, err
	}
	rankBits := min(max(bits.Len64(uint64(ranksPerCell*cells)), minRankBits), maxRankBits)
	c.curve, c.rankers = newZCurve(columns, rankBits), make([]*ranker, columns)
	ranks := make([][]uint32, columns)
	for column, sample := range keys {
		c.rankers[column], ranks[column] = newRanker(sample, rankBits), make([]uint32, len(sample))
		for row, key := range sample {
			ranks[column][row] = c.rankers[column].rank(key)
		}
	}
	sampled := make([]int32, len(keys[0]))
	for row := range sampled {
		sampled[row] = int32(row)
	}
	rowsPerSample := float64(c.rows) / float64(len(sampled))
	builder := cellBuilder{
		ranks: ranks, perFile: float64(len(sampled)) / float64(files), perRowGroup: float64(rowGroupRows) / rowsPerSample,
		newOutput: func(sampled int) *output {
			return &output{partition: c.group.Partition, ordering: c.group.Ordering, rows: int64(float64(sampled) * rowsPerSample)}
		},
	}
	return builder.build(sampled, 0, nil), nil
}

// sampleKeys returns, for each clustering column, the sort keys of the same
// random rows. There are about wanted of them, and at least one.
func (c *clustering) sampleKeys(ctx context.Context, wanted int64) ([][][]byte, error) {
	paths, shares := c.group.Ordering.ZOrderBy, divide(c.spans, c.workers(), rowsOf)
	columns, meanGap := onlyPaths(c.columns, paths), max(1, c.rows/wanted)
	keys := make([][][]byte, len(paths))
	sampled := make([][][][]byte, len(shares))
	err := parallel.For(ctx, c.workers(), len(shares), func(ctx context.Context, share int) error {
		sampled[share] = make([][][]byte, len(paths))
		// The seed is fixed, so that the same table gives the same files.
		random := rand.New(rand.NewPCG(uint64(share), 0))
		var next int64
		var picked []int
		var key []byte
		for rows, err := range c.read(ctx, shares[share], columns) {
			if err != nil {
				return err
			}
			for picked = picked[:0]; next < rows.NumRows(); next += 1 + random.Int64N(2*meanGap-1) {
				picked = append(picked, int(next))
			}
			next -= rows.NumRows()
			for column, path := range paths {
				encode := fieldKeys(rows, path)
				for _, row := range picked {
					key = encode(key[:0], row)
					sampled[share][column] = append(sampled[share][column], bytes.Clone(key[:min(len(key), maxRankedKey)]))
				}
			}
			c.advance(rows.NumRows())
		}
		return nil
	})
	for _, share := range sampled {
		for column := range share {
			keys[column] = append(keys[column], share[column]...)
		}
	}
	return keys, err
}
