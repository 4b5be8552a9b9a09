package rewrite

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

// job is about one row group of an output: rows to encode, or a span to copy.
type job struct {
	output *output
	rows   func(ctx context.Context) table.Batches
	copied *span
	// last marks the end of an output whose rows were not counted beforehand.
	last bool
}

// jobs hands each job to submit, and stops at the first error.
type jobs func(ctx context.Context, submit func(job) error) error

// pendingJob is a job in the queue. Its row groups arrive as they are encoded.
type pendingJob struct {
	job
	encoded chan *datafile.Encoded
}

// pipeline carries out jobs whose rows have the columns of its layout.
type pipeline struct {
	Config
	layout      *datafile.Layout
	compression datafile.Compression
	// locate names a new file.
	locate func(table.Placement) string
	// minSize is the size under which only an output's last file may be.
	minSize int64
	// advance is told of rows as they are dealt with.
	advance func(rows int64)
	// encoded is called when all that is left is to make the files durable.
	encoded func()
	// spares holds idle encoders. Pipelines of the same columns may share it.
	spares *sync.Pool
}

func newPipeline(config Config, columns table.Schema) (*pipeline, error) {
	layout, err := datafile.NewLayout(columns)
	return &pipeline{
		Config: config, layout: layout, compression: datafile.Compression{Codec: config.Codec},
		locate: config.Snapshot.Source.NewFileLocation, advance: func(int64) {}, encoded: func() {}, spares: new(sync.Pool),
	}, err
}

// run returns the files that the jobs make, in their order.
func (p *pipeline) run(ctx context.Context, produce jobs) ([]table.NewFile, error) {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var group errgroup.Group
	start := func(work func() error) {
		group.Go(func() error {
			err := fault.Guard(work)()
			if err != nil {
				stop(err)
			}
			return err
		})
	}
	queue, unclaimed := make(chan pendingJob, p.workers()), make(chan pendingJob)
	for range p.workers() {
		start(func() error { return p.work(running, unclaimed) })
	}
	files := newSink(p, stop)
	start(func() error { return files.join(running, queue) })

	submit := func(next job) error {
		pending := pendingJob{next, make(chan *datafile.Encoded, 1)}
		if err := parallel.Send(running, queue, pending); err != nil || next.copied != nil {
			return err
		}
		return parallel.Send(running, unclaimed, pending)
	}
	err := fault.Guard(func() error { return produce(running, submit) })()
	if err != nil {
		stop(err)
	}
	close(queue)
	close(unclaimed)
	// The first failure is the cause; the others only report being stopped.
	if group.Wait() != nil || err != nil {
		p.Discard(ctx, files.written())
		return nil, context.Cause(running)
	}
	return files.written(), nil
}

// work encodes jobs until there are no more. A job that fails is left open, so
// that it cannot pass for a finished one.
func (p *pipeline) work(ctx context.Context, unclaimed <-chan pendingJob) error {
	encoder, err := p.takeEncoder()
	if err != nil {
		return err
	}
	for pending := range unclaimed {
		if err := p.encode(ctx, encoder, pending); err != nil {
			return err
		}
		close(pending.encoded)
	}
	p.spare(encoder)
	return nil
}

// spareEncoder is empty, but has its buffers. Growing them anew for each of many
// small partitions would cost more than the encoding.
type spareEncoder struct {
	encoder *datafile.Encoder
	kind    encoderKind
}

// encoderKind is equal for encoders, of the same columns, that may stand in for each other.
type encoderKind struct {
	layout      string
	compression datafile.Compression
	threads     int
}

func (p *pipeline) encoderKind() encoderKind {
	return encoderKind{p.layout.Key(), p.compression, p.workerThreads()}
}

// spare keeps an empty encoder for takeEncoder.
func (p *pipeline) spare(encoder *datafile.Encoder) {
	p.spares.Put(&spareEncoder{encoder, p.encoderKind()})
}

func (p *pipeline) takeEncoder() (*datafile.Encoder, error) {
	if spare, ok := p.spares.Get().(*spareEncoder); ok && spare.kind == p.encoderKind() {
		return spare.encoder, nil
	}
	return datafile.NewParallelEncoder(p.layout, p.compression, p.workerThreads())
}

func (p *pipeline) encode(ctx context.Context, encoder *datafile.Encoder, pending pendingJob) error {
	// Jobs are planned to be smaller than this, so that an ordinary one is not
	// cut into a row group and a sliver.
	maxRows, maxBytes := int64(maxRowGroupRows*3/2), min(p.rowGroupBytes()*3/2, p.TargetSize)
	for rows, err := range p.readAhead(ctx, pending.rows) {
		if err != nil {
			return err
		}
		for part := range splitBatch(rows, maxBytes/2) {
			if encoder.Rows() >= maxRows || encoder.Rows() > 0 && encoder.Size() >= maxBytes {
				if err := parallel.Send(ctx, pending.encoded, encoder.Finish()); err != nil {
					return err
				}
			}
			if err := encoder.Append(part); err != nil {
				return err
			}
		}
		p.advance(rows.NumRows())
	}
	if encoder.Rows() == 0 {
		return nil
	}
	return parallel.Send(ctx, pending.encoded, encoder.Finish())
}
