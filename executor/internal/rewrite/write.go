package rewrite

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/table"
)

// Write stores batches in the snapshot's schema as new files. If it fails, it
// leaves none behind.
func Write(ctx context.Context, config Config, rows table.Batches) ([]table.NewFile, error) {
	return WriteWith(ctx, config, nil, rows)
}

// WriteWith is Write for batches that have further columns to store after the table's.
func WriteWith(ctx context.Context, config Config, further table.Schema, rows table.Batches) ([]table.NewFile, error) {
	return write(ctx, config, further, config.Snapshot.Source.NewFileLocation, rows)
}

// WriteChanges is Write for the files of a change feed, whose batches end in table.ChangeKindColumn.
func WriteChanges(ctx context.Context, config Config, rows table.Batches) ([]table.NewFile, error) {
	return write(ctx, config, table.Schema{table.ChangeKindColumn}, config.Snapshot.Source.NewChangeFileLocation, rows)
}

func write(ctx context.Context, config Config, further table.Schema, locate func(table.Placement) string, rows table.Batches) ([]table.NewFile, error) {
	partitioned := len(config.Snapshot.PartitionFields(nil)) > 0
	if partitioned {
		config.Memory /= 2 // the other half holds the partitions' rows
	}
	p, err := newPipeline(config, append(config.Snapshot.StoredSchema(), further...))
	if err != nil {
		return nil, err
	}
	p.locate = locate
	if !partitioned {
		return p.run(ctx, func(_ context.Context, submit func(job) error) error {
			return p.submitStream(&output{rows: table.Unknown}, rows, submit)
		})
	}
	router := newPartitionRouter(config.Snapshot, further)
	file := spill.NewFile(config.SpillDirectory, router.stored)
	defer file.Close()
	buckets := spill.NewBuckets(file, config.Memory)
	if err := router.fill(ctx, buckets, rows); err != nil {
		return nil, err
	}
	return p.run(ctx, func(ctx context.Context, submit func(job) error) error {
		for number, partition := range router.partitions {
			to := &output{Placement: table.Placement{Partition: partition}, rows: buckets.Rows(number)}
			if err := p.submitStream(to, buckets.Read(ctx, number), submit); err != nil {
				return err
			}
		}
		return nil
	})
}

// submitStream cuts a stream into jobs, each of which holds its rows in memory.
func (p *pipeline) submitStream(to *output, input table.Batches, submit func(job) error) error {
	// Each worker holds a job and its encoding, and one more job is being filled.
	workers := int64(p.workers())
	maxBytes := min(p.workerMemory()*workers/(workers+1)*2/3, p.TargetSize)
	var held []arrow.RecordBatch
	var heldRows, heldBytes int64
	flush := func(last bool) error {
		batches := held
		held, heldRows, heldBytes = nil, 0, 0
		return submit(job{output: to, last: last, rows: func(context.Context) table.Batches { return draining(batches) }})
	}
	for rows, err := range input {
		if err != nil {
			return err
		}
		for part := range splitBatch(rows, maxBytes) {
			held, heldRows, heldBytes = append(held, part), heldRows+part.NumRows(), heldBytes+spill.Footprint(part)
			if heldRows >= maxRowGroupRows || heldBytes >= maxBytes {
				if err := flush(false); err != nil {
					return err
				}
			}
		}
	}
	return flush(true)
}

// partitionRouter numbers partitions as they first appear.
type partitionRouter struct {
	given         table.Schema
	fields        []table.PartitionField
	stored        *arrow.Schema
	storedColumns []int
	numbers       map[string]int32
	partitions    [][]table.Value
}

func newPartitionRouter(snapshot *table.Snapshot, further table.Schema) *partitionRouter {
	stored, given := append(snapshot.StoredSchema(), further...), slices.Concat(snapshot.Schema, further)
	router := &partitionRouter{given: given, fields: snapshot.PartitionFields(nil), stored: stored.Arrow(), numbers: map[string]int32{}}
	for _, field := range stored {
		router.storedColumns = append(router.storedColumns, given.Index(field.Name))
	}
	return router
}

// fill puts the stored columns of each row in the bucket of its partition.
func (r *partitionRouter) fill(ctx context.Context, buckets *spill.Buckets, input table.Batches) error {
	for rows, err := range input {
		if err != nil {
			return err
		}
		columns := make([]arrow.Array, len(r.storedColumns))
		for i, index := range r.storedColumns {
			columns[i] = rows.Column(index)
		}
		numbers, err := r.route(rows)
		if err != nil {
			return err
		}
		if err := buckets.Add(ctx, array.NewRecordBatch(r.stored, columns, rows.NumRows()), numbers); err != nil {
			return err
		}
	}
	return buckets.Seal(ctx)
}

func (r *partitionRouter) route(rows arrow.RecordBatch) (_ []int32, err error) {
	values, encoders := make([]arrow.Array, len(r.fields)), make([]spill.KeyEncoder, len(r.fields))
	for i, field := range r.fields {
		if values[i], err = field.Derive(r.given, rows); err != nil {
			return nil, err
		}
		encoders[i] = spill.Ascending(floatsAsBits(values[i]))
	}
	encode, numbers := spill.Join(encoders), make([]int32, rows.NumRows())
	var key []byte
	for row := range numbers {
		key = encode(key[:0], row)
		number, seen := r.numbers[string(key)]
		if !seen {
			partition := make([]table.Value, len(values))
			for i, column := range values {
				partition[i] = table.ValueAt(column, row)
			}
			number = int32(len(r.partitions))
			r.numbers[string(key)], r.partitions = number, append(r.partitions, partition)
		}
		numbers[row] = number
	}
	return numbers, nil
}

// floatsAsBits keeps -0.0 apart from 0.0, which has the same sort key.
func floatsAsBits(column arrow.Array) arrow.Array {
	var bits arrow.DataType
	switch column.(type) {
	case *array.Float32:
		bits = arrow.PrimitiveTypes.Int32
	case *array.Float64:
		bits = arrow.PrimitiveTypes.Int64
	default:
		return column
	}
	data := column.Data()
	return array.MakeFromData(array.NewData(bits, data.Len(), data.Buffers(), nil, data.NullN(), data.Offset()))
}
