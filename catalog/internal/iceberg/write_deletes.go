package iceberg

import (
	"bytes"
	"context"
	"runtime"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table/dv"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

// positionDeleteColumns are those of a position delete file, with their reserved ids.
var positionDeleteColumns = table.Schema{
	{Name: "file_path", Type: table.Of(table.String), ID: 2147483546},
	{Name: "pos", Type: table.Of(table.Long), ID: 2147483545},
}

// writeDeletes stores the deleted positions of each thinned file, as the format version asks.
func (c *commit) writeDeletes(ctx context.Context) error {
	write := c.writeVectors
	switch version := sourceOf(c.base).loaded.Metadata().Version(); {
	case len(c.change.Thinned) == 0:
		return nil
	case version == 1:
		return fault.New("INTERNAL_ERROR", "format version 1 cannot mark deleted rows").WithNext("report this as a bug in lakesql")
	case version == 2:
		write = c.writePositionFiles
	}
	files, err := write(ctx)
	for _, file := range files {
		c.added = append(c.added, producer.Addition{File: file})
	}
	return err
}

// newDeletesURI names a delete file, and notes it for a failure to discard.
func (c *commit) newDeletesURI(place table.Placement, suffix string) string {
	uri := keeper.URI(sourceOf(c.base).dataLocation(place, uuid.NewString()+suffix))
	c.deletesWritten = append(c.deletesWritten, uri)
	return uri
}

// writeVectors puts all the deletion vectors in one Puffin file.
func (c *commit) writeVectors(ctx context.Context) ([]iceberg.DataFile, error) {
	metadata := sourceOf(c.base).loaded.Metadata()
	writer := dv.NewDVWriter(keeper.IO(ctx, c.table.store), func(id int32) *iceberg.PartitionSpec { return metadata.PartitionSpecByID(int(id)) })
	for _, thinned := range c.change.Thinned {
		positions := dv.NewRoaringPositionBitmap()
		for each := thinned.Deleted.Iterator(); each.HasNext(); {
			positions.Set(each.Next())
		}
		data := thinned.File.Source.(*fileSource).entry.DataFile()
		writer.Load(data.FilePath(), positions, data.SpecID(), data.Partition())
	}
	return writer.Flush(ctx, c.newDeletesURI(table.Placement{}, "-deletes.puffin"))
}

// writePositionFiles gives each data file a delete file of its own, so that the two leave together.
func (c *commit) writePositionFiles(ctx context.Context) ([]iceberg.DataFile, error) {
	uris, files := make([]string, len(c.change.Thinned)), make([]iceberg.DataFile, len(c.change.Thinned))
	for i, thinned := range c.change.Thinned {
		uris[i] = c.newDeletesURI(table.Placement{Spec: thinned.File.Spec, Partition: thinned.File.Partition}, "-deletes.parquet")
	}
	return files, parallel.For(ctx, runtime.GOMAXPROCS(0), len(files), func(ctx context.Context, i int) (err error) {
		files[i], err = c.writePositionFile(ctx, uris[i], c.change.Thinned[i])
		return err
	})
}

func (c *commit) writePositionFile(ctx context.Context, uri string, thinned table.Thinned) (iceberg.DataFile, error) {
	data, loaded := thinned.File.Source.(*fileSource).entry.DataFile(), sourceOf(c.base).loaded
	// Readers compare paths as text, so this is the data file's own spelling.
	path := data.FilePath()
	rows := table.RowsFrom(positionDeleteColumns, func(yield func([]table.Value) bool) {
		row := []table.Value{table.StringValue(path), table.Null}
		for each := thinned.Deleted.Iterator(); each.HasNext(); {
			if row[1] = table.IntValue(int64(each.Next())); !yield(row) {
				return
			}
		}
	})
	var out bytes.Buffer
	if err := datafile.WriteAll(&out, rows, datafile.Compression{Codec: sourceOf(c.base).properties.Get(deleteCodecKey, c.base.Layout.Codec)}); err != nil {
		return nil, err
	}
	if err := keeper.IO(ctx, c.table.store).WriteFile(uri, out.Bytes()); err != nil {
		return nil, err
	}
	entry, err := iceberg.NewDataFileBuilder(*loaded.Metadata().PartitionSpecByID(int(data.SpecID())), iceberg.EntryContentPosDeletes, uri, iceberg.ParquetFile,
		data.Partition(), nil, nil, int64(thinned.Deleted.GetCardinality()), int64(out.Len()))
	if err != nil {
		return nil, err
	}
	bounds := map[int][]byte{int(positionDeleteColumns[0].ID): []byte(path)}
	return entry.ReferencedDataFile(path).LowerBoundValues(bounds).UpperBoundValues(bounds).Build(), nil
}
