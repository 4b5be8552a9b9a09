package rewrite

import (
	"bytes"
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	minRankBits, maxRankBits = 12, 20
	// ranksPerCell lets borders fall close to where they are wanted.
	ranksPerCell = 64
	// samplesPerCell gives the size of a cell to within a few percent.
	samplesPerCell = 512
	// spansPerCell are read for that sample, where files are so small that there are more.
	spansPerCell, minKeySpans = 32, 512
	minKeySamples             = 32 << 10

	// maxCurveCost is the share by which sorting along the curve may enlarge a row group.
	maxCurveCost = 0.05
)

// plan sets the ranks and the order inside row groups, and returns the cell of all rows.
func (c *clustering) plan(ctx context.Context) (*cell, error) {
	sample, err := c.sample(ctx)
	if err != nil {
		return nil, err
	}
	inputFiles, rowGroupRows := ceilDiv(table.TotalSize(c.group.Files), c.TargetSize), c.sortableRows(sample)
	cells := max(inputFiles, ceilDiv(c.rows, rowGroupRows))
	ranks, err := c.sampleRanks(ctx, cells)
	if err != nil {
		return nil, err
	}
	size, err := c.chooseKeys(ctx, sample)
	if err != nil {
		return nil, err
	}
	files := 1.0
	if cells > 1 {
		// The input's size is a poor guide: small files often halve when merged.
		if size == 0 {
			if size, err = c.weigh(ctx, sample); err != nil {
				return nil, err
			}
		}
		files = math.Ceil(size / float64(sample.NumRows()) * float64(c.rows) / float64(c.TargetSize))
	}
	sampled := make([]int32, len(ranks[0]))
	for row := range sampled {
		sampled[row] = int32(row)
	}
	rowsPerSample := float64(c.rows) / float64(len(sampled))
	builder := cellBuilder{
		ranks: ranks, perFile: float64(len(sampled)) / max(1, files), perRowGroup: float64(rowGroupRows) / rowsPerSample,
		newOutput: func(sampled int) *output {
			return &output{Placement: c.placement(), rows: int64(float64(sampled) * rowsPerSample)}
		},
	}
	return builder.build(sampled, c.curve.first, nil), nil
}

// chooseKeys sets the order of the rows inside a row group. Readers skip whole
// row groups, and cells see to that. So the curve gives way to the order of
// arrival where that is much smaller, as with serial numbers and times.
// It returns the sample's size in that order, or 0 if it was not weighed.
func (c *clustering) chooseKeys(ctx context.Context, sample arrow.RecordBatch) (size float64, err error) {
	var compressing []spill.Key
	if c.group.Ordering.VOrder {
		if compressing, err = c.compressingKeys(ctx, sample); err != nil {
			return 0, err
		}
	}
	if paths := c.group.Ordering.ZOrderBy; len(paths) == 1 && len(paths[0]) == 1 {
		// The curve through one column is its plain order, which ranks only approach.
		c.sortBy(append(compressing, spill.Key{Column: c.columns.Index(paths[0][0])}))
		return 0, nil
	}
	byCurve := append(slices.Clip(compressing), spill.Key{Column: len(c.columns)})
	if c.rows <= c.sortableRows(sample) {
		c.sortBy(byCurve) // with one cell, nothing else would cluster the rows
		return 0, nil
	}
	c.sortBy(compressing)
	arrived, err := c.weigh(ctx, sample)
	if err != nil {
		return 0, err
	}
	c.sortBy(byCurve)
	curved, err := c.weigh(ctx, sample)
	if curved > arrived*(1+maxCurveCost) {
		c.sortBy(compressing)
		return arrived, err
	}
	return curved, err
}

// sortBy sets keys, in which the column after the last stands for the curve.
func (c *clustering) sortBy(keys []spill.Key) {
	c.keys, c.placed = keys, c.columns
	if slices.Contains(keys, spill.Key{Column: len(c.columns)}) {
		c.placed = append(slices.Clip(c.columns), table.Column("", table.Of(table.Long)))
	}
	c.placedArrow = c.placed.Arrow()
}

// weigh returns the bytes that the sample takes as a row group.
func (c *clustering) weigh(ctx context.Context, sample arrow.RecordBatch) (float64, error) {
	encoder, err := c.takeEncoder()
	if err != nil {
		return 0, err
	}
	read := func(context.Context) table.Batches { return batch.Of(sample) }
	size, err := encodedSize(encoder, c.rowGroup(ctx, []source{read}))
	if err != nil {
		return 0, err
	}
	c.spare(encoder)
	return float64(size), nil
}

// sampleRanks sets ranks that are fine enough for that many cells. It returns,
// for each clustering column, the ranks of the same random rows.
func (c *clustering) sampleRanks(ctx context.Context, cells int64) ([][]uint32, error) {
	columns := len(c.group.Ordering.ZOrderBy)
	affordable := c.Memory / int64(columns*2*maxRankedKey)
	keys, err := c.sampleKeys(ctx, max(minKeySpans, spansPerCell*cells), max(minKeySamples, min(samplesPerCell*cells, affordable)))
	if err != nil {
		return nil, err
	}
	rankBits := min(max(bits.Len64(uint64(ranksPerCell*cells)), minRankBits), maxRankBits)
	c.curve, c.rankers = newCurve(columns, rankBits, c.group.Ordering.Provider == table.Liquid), make([]*ranker, columns)
	ranks := make([][]uint32, columns)
	for column, sample := range keys {
		c.rankers[column], ranks[column] = newRanker(sample, rankBits), make([]uint32, len(sample))
		for row, key := range sample {
			ranks[column][row] = c.rankers[column].rank(key)
		}
	}
	return ranks, nil
}

// sampleKeys returns, for each clustering column, the sort keys of the same
// random rows. There are about wanted of them, and at least one. The spans are
// cut into at most that many runs, and one span stands for each run.
func (c *clustering) sampleKeys(ctx context.Context, maxRuns, wanted int64) ([][][]byte, error) {
	paths, runs := c.group.Ordering.ZOrderBy, divide(c.spans, int(maxRuns), rowsOf)
	columns, sampled := onlyPaths(c.columns, paths), make([][][][]byte, len(runs))
	err := parallel.For(ctx, c.samplers(c.Threads), len(runs), func(ctx context.Context, run int) error {
		sampled[run] = make([][][]byte, len(paths))
		// The seed is fixed, so that the same table gives the same files.
		random := rand.New(rand.NewPCG(uint64(run), 0))
		part, runRows := drawSpan(random, runs[run])
		defer c.advance(runRows)
		meanGap := max(1, int64(float64(c.rows)/float64(wanted)*float64(part.rows)/float64(runRows)))
		next := random.Int64N(min(meanGap, part.rows))
		var picked []int
		var key []byte
		for rows, err := range c.read(ctx, []span{part}, columns) {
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
					sampled[run][column] = append(sampled[run][column], bytes.Clone(key[:min(len(key), maxRankedKey)]))
				}
			}
		}
		return nil
	})
	keys := make([][][]byte, len(paths))
	for _, run := range sampled {
		for column := range run {
			keys[column] = append(keys[column], run[column]...)
		}
	}
	return keys, err
}

// drawSpan returns the span that holds a random row of a run, and counts the run's rows.
func drawSpan(random *rand.Rand, run []span) (drawn span, rows int64) {
	for _, part := range run {
		if rows += part.rows; random.Int64N(rows) < part.rows {
			drawn = part
		}
	}
	return drawn, rows
}
