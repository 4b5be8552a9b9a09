package spill

import (
	"bytes"
	"context"
	"io"
	"os"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// File is a temporary file of batches of one schema. It is made when first
// written to, and is safe for concurrent use.
type File struct {
	directory string
	schema    *arrow.Schema

	mutex  sync.Mutex
	handle *os.File
	named  bool
	size   int64
}

// extent is where one batch lies in the file, as an Arrow IPC message.
type extent struct{ offset, length int64 }

// NewFile returns an empty file, which must be closed.
func NewFile(directory string, schema *arrow.Schema) *File {
	return &File{directory: directory, schema: schema}
}

// Close gives the file's space back.
func (f *File) Close() {
	if f.handle == nil {
		return
	}
	// Nothing in the file is wanted any more, so no failure here loses anything.
	_ = f.handle.Close()
	if f.named {
		_ = os.Remove(f.handle.Name())
	}
}

// write appends a stream, and adds where its batches went to extents.
func (f *File) write(batches table.Batches, extents []extent, scratch *bytes.Buffer) ([]extent, error) {
	for rows, err := range batches {
		if err != nil {
			return nil, err
		}
		written, err := f.writeBatch(rows, scratch)
		if err != nil {
			return nil, f.explain(err)
		}
		extents = append(extents, written)
	}
	return extents, nil
}

func (f *File) writeBatch(rows arrow.RecordBatch, scratch *bytes.Buffer) (extent, error) {
	payload, err := ipc.GetRecordBatchPayload(rows, ipc.WithAllocator(table.Allocator))
	if err != nil {
		return extent{}, err
	}
	scratch.Reset()
	if _, err := payload.WritePayload(scratch); err != nil {
		return extent{}, err
	}
	place, err := f.reserve(int64(scratch.Len()))
	if err != nil {
		return extent{}, err
	}
	_, err = f.handle.WriteAt(scratch.Bytes(), place.offset)
	return place, err
}

func (f *File) reserve(length int64) (extent, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.handle == nil {
		handle, err := os.CreateTemp(f.directory, "lakesql-spill-*")
		if err != nil {
			return extent{}, err
		}
		f.handle, f.named = handle, os.Remove(handle.Name()) != nil
	}
	f.size += length
	return extent{f.size - length, length}, nil
}

func (f *File) read(ctx context.Context, extents []extent) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		if len(extents) == 0 {
			return nil
		}
		reader, err := f.open(extents)
		if err != nil {
			return f.explain(err)
		}
		for range extents {
			if err := ctx.Err(); err != nil {
				return err
			}
			rows, err := reader.Read()
			if err != nil {
				return f.explain(err)
			}
			rows.Retain() // or the reader empties it on the next Read
			if err := emit(rows); err != nil {
				return err
			}
		}
		return nil
	})
}

// open strings the extents together, behind the schema, as one IPC stream.
func (f *File) open(extents []extent) (*ipc.Reader, error) {
	var header bytes.Buffer
	payload := ipc.GetSchemaPayload(f.schema, table.Allocator)
	if _, err := payload.WritePayload(&header); err != nil {
		return nil, err
	}
	parts := []io.Reader{&header}
	for _, part := range extents {
		parts = append(parts, io.NewSectionReader(f.handle, part.offset, part.length))
	}
	return ipc.NewReader(io.MultiReader(parts...), ipc.WithAllocator(table.Allocator), ipc.WithBodySizeLimit(0))
}

func (f *File) explain(err error) error {
	directory := f.directory
	if directory == "" {
		directory = os.TempDir()
	}
	return fault.New("SPILL_FAILED", "rows beyond the memory limit could not be kept in %s", directory).WithCause(err).
		WithNext("SET %s to a writable directory with free space, or raise --memory-limit", settings.SpillDirectory.Key)
}
