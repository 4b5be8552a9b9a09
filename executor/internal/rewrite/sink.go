package rewrite

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// output is rows that may share files: a partition, or one cell of a clustering.
type output struct {
	table.Placement
	// rows is how many are expected, or table.Unknown. It only guides where files end.
	rows int64
}

const (
	// maxOvershoot is how far past the target a file may grow to spare a sliver.
	maxOvershoot = 1.25
	// maxClosingFiles may wait for the disk at once, while the next is written.
	maxClosingFiles = 8
	// closingMemory allows one more to wait for an object store.
	closingMemory = 32 << 20
)

// sink joins row groups into files.
type sink struct {
	*pipeline
	stop context.CancelCauseFunc

	output *output
	// rowsLeft counts the output's expected rows that are not yet in a file.
	rowsLeft int64
	// ending says that the job in hand is the last of the output.
	ending bool
	writer *datafile.Writer

	closing errgroup.Group
	// files has a place for each file, which is filled once that is durable.
	files []*table.NewFile
}

func newSink(p *pipeline, stop context.CancelCauseFunc) *sink {
	return &sink{pipeline: p, stop: stop}
}

// join writes out the queue, and returns once no file is open.
func (s *sink) join(ctx context.Context, queue <-chan pendingJob) error {
	err := fault.Guard(func() error { return s.writeAll(ctx, queue) })()
	if err == nil {
		s.endFile(ctx)
		s.encoded()
		return s.closing.Wait()
	}
	if s.writer != nil {
		s.writer.Abort()
	}
	s.stop(err)
	_ = s.closing.Wait() // a failure in there has gone to stop
	return err
}

func (s *sink) writeAll(ctx context.Context, queue <-chan pendingJob) error {
	for pending := range queue {
		if pending.output != s.output {
			s.endFile(ctx)
			s.output, s.rowsLeft = pending.output, pending.output.rows
		}
		s.ending = pending.last
		write := s.appendEncoded
		if pending.copied != nil {
			write = s.appendCopies
		}
		if err := write(ctx, pending); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *sink) appendEncoded(ctx context.Context, pending pendingJob) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case group, more := <-pending.encoded:
			if !more {
				return nil
			}
			if err := s.makeRoom(ctx, group.Rows, group.Size); err != nil {
				return err
			}
			if err := s.writer.Append(group); err != nil {
				return err
			}
		}
	}
}

func (s *sink) appendCopies(ctx context.Context, pending pendingJob) error {
	source, err := datafile.OpenTableFile(ctx, s.Store, s.Snapshot, pending.copied.file)
	if err != nil {
		return err
	}
	defer source.Close()
	groups := source.RowGroups()
	for _, index := range pending.copied.groups {
		if err := s.makeRoom(ctx, groups[index].Rows, groups[index].Size); err != nil {
			return err
		}
		if err := s.writer.Copy(ctx, source, index); err != nil {
			return err
		}
		s.advance(groups[index].Rows)
	}
	return nil
}

// makeRoom leaves writer as the file that the next row group belongs in.
func (s *sink) makeRoom(ctx context.Context, rows, size int64) error {
	if s.writer != nil && s.isFull(rows, size) {
		s.endFile(ctx)
	}
	s.rowsLeft -= rows
	if s.writer != nil {
		return nil
	}
	location := s.locate(s.output.Placement)
	if len(s.files) == 0 {
		s.closing.SetLimit(max(maxClosingFiles, min(storage.Fetchers(location, 1), int(s.Memory/closingMemory))))
	}
	var err error
	s.writer, err = datafile.Create(ctx, s.Store, location, s.layout)
	return err
}

// isFull reports whether the file comes closer to its goal without the next row
// group than with it. The goal is an even share of what the output has left, at
// the bytes per row seen so far, so that the last file is as large as the rest.
func (s *sink) isFull(nextRows, nextSize int64) bool {
	size, rows, goal := s.writer.Size(), s.writer.Rows(), s.TargetSize
	if size < s.minSize || s.ending && float64(size+nextSize) <= maxOvershoot*float64(goal) {
		return false
	}
	if s.output.rows != table.Unknown {
		total := float64(size+nextSize) / float64(rows+nextRows) * float64(rows+max(s.rowsLeft, nextRows))
		if total <= maxOvershoot*float64(goal) {
			return false
		}
		goal = int64(total) / ceilDiv(int64(total), goal)
	}
	return size+nextSize/2 > goal
}

func (s *sink) endFile(ctx context.Context) {
	if s.writer == nil {
		return
	}
	writer, output, place := s.writer, s.output, new(table.NewFile)
	s.writer, s.files = nil, append(s.files, place)
	s.closing.Go(func() (err error) {
		defer fault.Recover(&err)
		file, err := writer.Close(ctx)
		if err != nil {
			s.stop(err)
			return err
		}
		file.Spec, file.Partition, file.Ordering = output.Spec, output.Partition, output.Ordering
		*place = file
		return nil
	})
}

// written returns the files that exist, once join has returned.
func (s *sink) written() []table.NewFile {
	var files []table.NewFile
	for _, file := range s.files {
		if file.Location != "" {
			files = append(files, *file)
		}
	}
	return files
}
