package rewrite

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"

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
	return p.runPartitioned(ctx, newPartitionRouter(config.Snapshot, further), table.Placement{}, rows,
		func(_ context.Context, rows table.Batches) table.Batches { return rows })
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
