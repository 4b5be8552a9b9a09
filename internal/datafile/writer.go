package datafile

import (
	"context"
	"errors"
	"fmt"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Writer joins row groups into a new file. It is not safe for concurrent use.
type Writer struct {
	store    storage.Store
	location string
	file     storage.Writer
	joiner   *joiner
	copier   parquet.Copier
	// broken is the error that left the file unfinishable.
	broken error
}

// Create starts a file. Abort may be deferred.
func Create(ctx context.Context, store storage.Store, location string, layout *Layout) (*Writer, error) {
	file, err := store.Create(ctx, location)
	if err != nil {
		return nil, writeFailed(location, err)
	}
	return &Writer{store: store, location: location, file: file, joiner: newJoiner(file, layout)}, nil
}

// Append adds a row group that was encoded for the writer's layout.
func (w *Writer) Append(group *Encoded) error {
	if w.broken == nil {
		if err := w.joiner.append(group); err != nil {
			w.broken = writeFailed(w.location, err)
		}
	}
	return w.broken
}

// Copy adds a row group of another file, for which CanCopy holds. It checks
// that the pages add up to what the footer says and match their checksums.
func (w *Writer) Copy(ctx context.Context, source *TableFile, group int) error {
	if w.broken != nil {
		return w.broken
	}
	if !source.CanCopy(group, w.joiner.layout) {
		return writeFailed(w.location, fmt.Errorf("row group %d of %s cannot be copied into it", group, source.file.Location))
	}
	chunks, err := w.copyChunks(ctx, source.reader, group)
	if err != nil {
		if w.broken = err; w.joiner.err != nil {
			w.broken = writeFailed(w.location, w.joiner.err)
		}
		return w.broken
	}
	adopted := source.adoption()
	stats := make([]table.ColumnStats, len(adopted.described))
	for i, bound := range adopted.described {
		stats[i] = copiedStats(source.reader.footerStats(group, bound), adopted.fileStats.Column(bound.path),
			bound.field.Type.Kind, len(source.RowGroups()) == 1)
	}
	w.joiner.record(source.RowGroups()[group].Rows, chunks, stats)
	return nil
}

func (w *Writer) copyChunks(ctx context.Context, source *Reader, group int) (chunks []parquet.Chunk, err error) {
	defer source.explain(&err)
	file := source.throughGroup(group)
	for i, leaf := range source.schema.Leaves {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		original := &source.footer.RowGroups[group].Columns[i].Chunk
		chunk, err := w.copier.Copy(w.joiner, w.joiner.size, file, *original)
		if err != nil {
			return nil, inColumn(leaf, err)
		}
		trusted := source.footer.Trusted(leaf, original)
		chunk.Path, chunk.Statistics = w.joiner.layout.schema.Leaves[i].Path, &trusted
		chunks = append(chunks, chunk)
	}
	return chunks, nil
}

// Rows counts the rows so far.
func (w *Writer) Rows() int64 { return w.joiner.footer.Rows }

// Size counts the bytes so far.
func (w *Writer) Size() int64 { return w.joiner.size }

// Close makes the file durable, reopens it to check it, and describes it;
// Partition and Ordering are the caller's to fill. If it fails, the file is discarded.
func (w *Writer) Close(ctx context.Context) (table.NewFile, error) {
	defer w.Abort()
	if w.broken != nil {
		return table.NewFile{}, w.broken
	}
	w.broken = writeFailed(w.location, errors.New("it is closed"))
	if err := w.joiner.finish(); err != nil {
		return table.NewFile{}, writeFailed(w.location, err)
	}
	if err := w.file.Close(); err != nil {
		return table.NewFile{}, closeFailed(w.location, err)
	}
	if err := w.check(ctx); err != nil {
		// A leftover is harmless: no commit names it.
		_ = w.store.Delete(context.WithoutCancel(ctx), w.location)
		return table.NewFile{}, closeFailed(w.location, err)
	}
	file := table.NewFile{Location: w.location, Size: w.Size(), Rows: w.Rows()}
	for i, bound := range w.joiner.layout.described {
		file.Columns = append(file.Columns, table.LeafStats{Path: bound.path, ColumnStats: w.joiner.stats[i]})
	}
	return file, nil
}

func (w *Writer) check(ctx context.Context) error {
	file, err := w.reopen(ctx)
	if err != nil {
		return err
	}
	written := &Reader{location: w.location, file: file, handle: file}
	defer written.Close()
	if err := written.readFooter(file.Size()); err != nil {
		return err
	}
	if file.Size() != w.Size() || written.Rows() != w.Rows() {
		return fmt.Errorf("%d rows in %d bytes were written, but it holds %d in %d", w.Rows(), w.Size(), written.Rows(), file.Size())
	}
	return nil
}

// reopen downloads nothing from an object store, which keeps a file whole or not at
// all. It takes the size from the store, and the footer as that was sent.
func (w *Writer) reopen(ctx context.Context) (storage.Reader, error) {
	if !storage.IsRemote(w.location) {
		return w.store.Open(ctx, w.location)
	}
	stored, err := w.store.Stat(ctx, w.location)
	return sentFile{size: stored.Size, footer: w.joiner.ending}, err
}

// sentFile is a file of which only the footer may be looked at.
type sentFile struct {
	size   int64
	footer []byte
}

func (f sentFile) Size() int64 { return f.size }

func (sentFile) Close() error { return nil }

func (f sentFile) ReadAt(buffer []byte, offset int64) (int, error) {
	at := offset - (f.size - int64(len(f.footer)))
	copy(buffer[min(max(-at, 0), int64(len(buffer))):], f.footer[max(at, 0):])
	return len(buffer), nil
}

// Abort discards the file unless Close succeeded.
func (w *Writer) Abort() { w.file.Abort() }
