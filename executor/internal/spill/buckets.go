package spill

import (
	"bytes"
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/table"
)

// Buckets regroups rows by number, keeping their order within each bucket. One
// goroutine calls Add and then Seal; after that any number may Read.
type Buckets struct {
	file    *File
	memory  int64
	scratch bytes.Buffer
	spilled bool
	rows    held
	picker  picker
	buckets []bucket
}

type bucket struct {
	rows    int64
	written []extent
	held    []batch.Ref
}

// refOverhead is a Ref in a slice that grows by doubling.
const refOverhead = 16

// NewBuckets returns empty buckets that hold up to memory bytes and put the
// rest in a file, which they may share with others.
func NewBuckets(file *File, memory int64) *Buckets { return &Buckets{file: file, memory: memory} }

// Add puts each row in the bucket that numbers gives for it.
func (b *Buckets) Add(ctx context.Context, rows arrow.RecordBatch, numbers []int32) error {
	for row, number := range numbers {
		if missing := int(number) + 1 - len(b.buckets); missing > 0 {
			b.buckets = append(b.buckets, make([]bucket, missing)...)
		}
		target := &b.buckets[number]
		target.held = append(target.held, batch.Ref{Batch: int32(len(b.rows.batches)), Row: int32(row)})
		target.rows++
	}
	b.rows.add(rows)
	if b.rows.bytes+refOverhead*b.rows.rows > b.capacity() {
		return b.flush(ctx)
	}
	return nil
}

// capacity is the bytes to hold before writing. Once rows are bound for the file
// anyway, they go while the processor's cache still has them, but not in pieces
// so small that their headers matter.
func (b *Buckets) capacity() int64 {
	const cached, worthwhileArray = 1 << 20, 32 << 10
	if !b.spilled {
		return b.memory
	}
	var arrays int64
	for i := range b.buckets {
		if len(b.buckets[i].held) > 0 {
			arrays += int64(b.file.schema.NumFields())
		}
	}
	return min(b.memory, max(cached, worthwhileArray*arrays))
}

// Seal ends the adding. Buckets that have overflowed give up all their memory.
func (b *Buckets) Seal(ctx context.Context) error {
	if b.spilled {
		if err := b.flush(ctx); err != nil {
			return err
		}
		for i := range b.buckets {
			b.buckets[i].held = nil
		}
	}
	b.picker, b.scratch = b.newPicker(), bytes.Buffer{}
	return nil
}

func (b *Buckets) newPicker() picker { return b.rows.picker(b.file.schema, b.memory/8) }

func (b *Buckets) flush(ctx context.Context) error {
	picker := b.newPicker()
	for i := range b.buckets {
		target := &b.buckets[i]
		written, err := b.file.write(picker.pick(ctx, target.held), target.written, &b.scratch)
		if err != nil {
			return err
		}
		target.written = written
		// A bucket keeps its room only while it makes good use of it.
		if 2*len(target.held) < cap(target.held) {
			target.held = nil
		}
		target.held = target.held[:0]
	}
	b.rows, b.spilled = held{}, true
	return nil
}

// Rows counts the rows of a bucket.
func (b *Buckets) Rows(number int) int64 { return b.bucket(number).rows }

// Read streams the rows of a bucket.
func (b *Buckets) Read(ctx context.Context, number int) table.Batches {
	if b.spilled {
		return b.file.read(ctx, b.bucket(number).written)
	}
	return b.picker.pick(ctx, b.bucket(number).held)
}

func (b *Buckets) bucket(number int) bucket {
	if number >= len(b.buckets) {
		return bucket{}
	}
	return b.buckets[number]
}
