package datafile

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

// Compression says how pages are compressed.
type Compression struct {
	// Codec is a name such as snappy or zstd; "" is snappy.
	Codec string
	// Harder spends more time for a smaller file.
	Harder bool
}

// codecs writes lz4 as lz4_raw, since not every engine reads Hadoop's framing.
var codecs = map[string]parquet.Codec{
	"none": parquet.Uncompressed, "uncompressed": parquet.Uncompressed, "snappy": parquet.Snappy,
	"gzip": parquet.Gzip, "zstd": parquet.Zstd, "lz4": parquet.RawLZ4, "lz4_raw": parquet.RawLZ4,
}

func (c Compression) pageEncoder() (*parquet.PageEncoder, error) {
	codec, ok := codecs[strings.ToLower(c.Codec)]
	if c.Codec == "" {
		codec = parquet.Snappy
	} else if !ok {
		return nil, fault.New(classCodec, "the Parquet codec %q cannot be written", c.Codec).
			WithNext("choose one of %s", strings.Join(slices.Sorted(maps.Keys(codecs)), ", "))
	}
	return parquet.NewPageEncoder(codec, c.Harder)
}

// Encoder builds row groups in memory, one at a time, reusing its buffers. It
// keeps no batch. Each goroutine needs its own.
type Encoder struct {
	layout  *Layout
	columns []*shredder
	// chunks has a writer for each leaf, and shredders one for each stored field.
	chunks    []*parquet.ChunkWriter
	shredders map[*binding]*shredder
	rows      int64

	lanes   []lane
	threads int
}

// lane is some columns that share scratch memory, and so are encoded in turn.
type lane struct{ columns, leaves []int }

// NewEncoder returns an encoder of batches that have the layout's columns.
func NewEncoder(layout *Layout, compression Compression) (*Encoder, error) {
	return NewParallelEncoder(layout, compression, 1)
}

// NewParallelEncoder is NewEncoder for one that shares the columns out among
// threads. It is for rows so wide that memory allows few encoders.
func NewParallelEncoder(layout *Layout, compression Compression, threads int) (*Encoder, error) {
	// Columns differ in cost, so each further thread brings a few lanes to even it out.
	const lanesPerThread = 4
	e := &Encoder{
		layout: layout, chunks: make([]*parquet.ChunkWriter, len(layout.schema.Leaves)), shredders: map[*binding]*shredder{},
		lanes: make([]lane, min(1+lanesPerThread*(threads-1), len(layout.bindings))), threads: threads,
	}
	for number := range e.lanes {
		pages, err := compression.pageEncoder()
		if err != nil {
			return nil, err
		}
		own := &e.lanes[number]
		for column := number; column < len(layout.bindings); column += len(e.lanes) {
			own.columns = append(own.columns, column)
			for _, leaf := range neededLeaves(nil, layout.bindings[column:column+1]) {
				if e.chunks[leaf.Leaf] == nil {
					e.chunks[leaf.Leaf], own.leaves = parquet.NewChunkWriter(leaf, pages), append(own.leaves, leaf.Leaf)
				}
			}
		}
	}
	e.columns = e.newShredders(layout.bindings)
	return e, nil
}

func (e *Encoder) eachLane(work func(lane) error) error {
	if len(e.lanes) == 1 {
		return work(e.lanes[0])
	}
	return parallel.For(context.Background(), e.threads, len(e.lanes), func(_ context.Context, i int) error { return work(e.lanes[i]) })
}

func (e *Encoder) newShredders(bindings []*binding) []*shredder {
	shredders := make([]*shredder, len(bindings))
	for i, bound := range bindings {
		s := &shredder{binding: bound, parts: e.newShredders(bound.children)}
		if bound.convert != nil {
			s.chunk, s.store = e.chunks[bound.node.Leaf], storer(bound.field, bound.node)
		}
		shredders[i], e.shredders[bound] = s, s
	}
	return shredders
}

// Append adds rows to the row group. After an error the encoder is unusable.
func (e *Encoder) Append(batch arrow.RecordBatch) error {
	fits := func(column arrow.Array, s *shredder) bool { return arrow.TypeEqual(column.DataType(), s.arrowType) }
	if !slices.EqualFunc(batch.Columns(), e.columns, fits) {
		return fmt.Errorf("rows to be written do not have the file's columns: %s", batch.Schema())
	}
	e.rows += batch.NumRows()
	return e.eachLane(func(own lane) error {
		for _, i := range own.columns {
			// Pages end only between the pieces that a chunk is given.
			for from := int64(0); from < batch.NumRows(); from += batchRows {
				column := batch.Column(i)
				if batch.NumRows() > batchRows {
					column = array.NewSlice(column, from, min(from+batchRows, batch.NumRows()))
				}
				if err := e.columns[i].shredColumn(column); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// Rows counts the rows appended since the last Finish.
func (e *Encoder) Rows() int64 { return e.rows }

// Size estimates the encoded size of those rows.
func (e *Encoder) Size() int64 {
	var size int64
	for _, chunk := range e.chunks {
		size += chunk.Size()
	}
	return size
}

// Encoded is a row group that is ready to be appended to a file.
type Encoded struct {
	Rows, Size int64

	layout *Layout
	chunks []parquet.EncodedChunk
	// stats has an item for each of the layout's described fields.
	stats []table.ColumnStats
}

// Finish returns the row group and starts an empty one.
func (e *Encoder) Finish() *Encoded {
	group := &Encoded{Rows: e.rows, layout: e.layout, chunks: make([]parquet.EncodedChunk, len(e.chunks))}
	err := e.eachLane(func(own lane) error {
		for _, leaf := range own.leaves {
			group.chunks[leaf] = e.chunks[leaf].Finish()
		}
		return nil
	})
	if err != nil {
		panic(err) // it can only be another goroutine's panic
	}
	for i := range group.chunks {
		group.Size += group.chunks[i].Size
	}
	for _, bound := range e.layout.described {
		s := e.shredders[bound]
		stats := table.ColumnStats{Nulls: s.nulls, Rows: e.rows, NaNCovered: true}
		if bound.convert != nil {
			stats = encodedStats(bound, group.chunks[bound.node.Leaf].Bounds, s.nulls, e.rows)
		}
		group.stats, s.nulls = append(group.stats, stats), 0
	}
	e.rows = 0
	return group
}
