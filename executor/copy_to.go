package executor

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/klauspost/compress/gzip"

	"github.com/lakesql/lakesql/executor/internal/query"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

func (s *Session) copyTo(ctx context.Context, export *plan.CopyTo) (table.Rows, error) {
	var count int64
	rows := table.Rows{Schema: export.Source.Schema(), Batches: func(yield func(arrow.RecordBatch, error) bool) {
		for batch, err := range query.Run(ctx, s.queryConfig(), export.Source) {
			if !yield(batch, err) || err != nil {
				return
			}
			count += batch.NumRows()
		}
	}}
	var file countingWriter
	written := false
	err := s.store.PutStream(ctx, export.Location, export.Overwrite, func(out io.Writer) error {
		file.out = out
		err := s.writeExport(&file, export, rows)
		written = err == nil
		return err
	})
	switch {
	case errors.Is(err, fs.ErrExist):
		return table.Rows{}, fault.New("PATH_ALREADY_EXISTS", "%s appeared while the rows were being written", export.Location).
			WithKind(fault.Refused).WithNext("choose another name, or add (OVERWRITE)")
	case errors.Is(err, storage.ErrUnsettled) && written:
		return table.Rows{}, fault.From(err).WithState("%s is either whole or as it was, and may yet be written", export.Location)
	case err != nil && written:
		return table.Rows{}, fault.From(err).WithState("%s is either whole or as it was", export.Location)
	case err != nil:
		return table.Rows{}, fault.From(err).WithState("%s was not written", export.Location)
	}
	return table.RowsOf(fileResult, []table.Value{table.StringValue(export.Location), table.IntValue(count), table.IntValue(file.size)}), nil
}

func (s *Session) writeExport(out io.Writer, export *plan.CopyTo, rows table.Rows) error {
	if export.Format == filesource.Parquet {
		return datafile.WriteAll(out, rows, datafile.Compression{Codec: settings.Codec.Get(s.settings)})
	}
	options := render.ExportOptions{
		JSONLines: export.Format == filesource.JSON, Delimiter: export.Delimiter, Header: export.Header, Zone: s.TimeZone(),
		Notify: func(notice fault.Notice) { s.notify(notice) },
	}
	if !export.Gzip {
		return render.Export(out, rows, options)
	}
	packed := gzip.NewWriter(out)
	if err := render.Export(packed, rows, options); err != nil {
		return err
	}
	return packed.Close()
}

type countingWriter struct {
	out  io.Writer
	size int64
}

func (w *countingWriter) Write(data []byte) (int, error) {
	n, err := w.out.Write(data)
	w.size += int64(n)
	return n, err
}
