// Package digest sums up rows in a number that depends on their values alone.
//
// Each row is spelled as bytes and hashed with XXH3-128, and the hashes are added
// modulo 2^128, so order does not count and duplicates do. Users store digests:
// the spelling, which docs/recovery.md gives, must never change.
package digest

import (
	"context"
	"fmt"
	"math/bits"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Sum is the digest of some rows. The zero value is that of none.
type Sum struct {
	Rows      int64
	high, low uint64
}

// String spells the digest as 32 hexadecimal digits.
func (s Sum) String() string { return fmt.Sprintf("%016x%016x", s.high, s.low) }

func (s Sum) plus(other Sum) Sum {
	low, carry := bits.Add64(s.low, other.low, 0)
	return Sum{Rows: s.Rows + other.Rows, high: s.high + other.high + carry, low: low}
}

// Of digests a stream on so many goroutines.
func Of(ctx context.Context, rows table.Rows, workers int) (Sum, error) {
	var total Sum
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for batch, err := range rows.Batches {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			group.Go(func() error { return err })
			break
		}
		group.Go(fault.Guard(func() error {
			sum, err := ofBatch(rows.Schema, batch)
			mutex.Lock()
			defer mutex.Unlock()
			total = total.plus(sum)
			return err
		}))
	}
	err := group.Wait()
	return total, err
}

func ofBatch(schema table.Schema, batch arrow.RecordBatch) (Sum, error) {
	var builder builder
	columns := make([]speller, len(schema))
	for i, field := range schema {
		columns[i] = builder.speller(field.Type, batch.Column(i))
	}
	var sum Sum
	var spelled []byte
	for row := range int(batch.NumRows()) {
		spelled = spelled[:0]
		for _, spell := range columns {
			spelled = spell(spelled, row)
		}
		hash := xxh3.Hash128(spelled)
		sum = sum.plus(Sum{Rows: 1, high: hash.Hi, low: hash.Lo})
	}
	if builder.badVariant {
		return Sum{}, fault.New("MALFORMED_VARIANT", "the table holds a variant that is not validly encoded").
			WithNext("rewrite the value with the engine that wrote it")
	}
	return sum, nil
}
