package rewrite

import (
	"cmp"
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// maxTriedColumns bounds the cost of choosing: each try encodes the sample.
	maxTriedColumns = 8
	// minRepeats is how often a column's values must recur for it to be tried.
	minRepeats = 4
	// minSaving is the share of the size that a further key must save.
	minSaving = 0.01
)

// compressingKeys returns the sort keys that make the sample smaller, if any do.
// Sorting by a column shrinks it and those that depend on it, but scatters those
// that were in order, so only trying tells.
func (r *groupRewrite) compressingKeys(ctx context.Context, sample arrow.RecordBatch) ([]spill.Key, error) {
	encoder, err := datafile.NewEncoder(r.layout, datafile.Compression{Codec: r.compression.Codec})
	if err != nil {
		return nil, err
	}
	rows := table.Rows{Schema: r.columns, Batches: batch.Of(sample)}
	smallest, err := encodedSize(encoder, rows.Batches)
	if err != nil {
		return nil, err
	}
	var keys []spill.Key
	for _, column := range repetitiveColumns(r.columns, sample) {
		tried := append(slices.Clip(keys), spill.Key{Column: column})
		size, err := encodedSize(encoder, r.sorted(ctx, rows, tried))
		if err != nil {
			return nil, err
		}
		if float64(size) < (1-minSaving)*float64(smallest) {
			keys, smallest = tried, size
		}
	}
	return keys, nil
}

// repetitiveColumns returns the columns with the fewest distinct values, fewest first.
func repetitiveColumns(schema table.Schema, sample arrow.RecordBatch) []int {
	var columns []int
	limit, distinct := int(sample.NumRows())/minRepeats, make([]int, len(schema))
	for i, field := range schema {
		if field.Type.Kind.Nested() {
			continue
		}
		if distinct[i] = countDistinct(sample.Column(i), limit); distinct[i] > 1 && distinct[i] <= limit {
			columns = append(columns, i)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(distinct[a], distinct[b]) })
	return columns[:min(len(columns), maxTriedColumns)]
}

// countDistinct gives up once it has passed the limit.
func countDistinct(column arrow.Array, limit int) int {
	encode, seen := spill.Ascending(column), map[string]bool{}
	var key []byte
	for row := 0; row < column.Len() && len(seen) <= limit; row++ {
		if key = encode(key[:0], row); !seen[string(key)] {
			seen[string(key)] = true
		}
	}
	return len(seen)
}
