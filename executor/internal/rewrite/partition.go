package rewrite

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/table"
)

// runPartitioned deals rows out to their partitions, and then writes each partition's
// as arrange gives them back. The files are placed like one, but for their partitions.
func (p *pipeline) runPartitioned(ctx context.Context, router *partitionRouter, like table.Placement, rows table.Batches,
	arrange func(context.Context, table.Batches) table.Batches,
) ([]table.NewFile, error) {
	file := spill.NewFile(p.SpillDirectory, router.stored)
	defer file.Close()
	buckets := spill.NewBuckets(file, p.Memory)
	if err := router.fill(ctx, buckets, rows); err != nil {
		return nil, err
	}
	return p.run(ctx, func(ctx context.Context, submit func(job) error) error {
		for number, partition := range router.partitions {
			to := &output{Placement: like, rows: buckets.Rows(number)}
			to.Partition = partition
			if err := p.submitStream(to, arrange(ctx, buckets.Read(ctx, number)), submit); err != nil {
				return err
			}
		}
		return nil
	})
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
