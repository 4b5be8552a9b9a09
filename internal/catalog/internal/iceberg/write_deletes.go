package iceberg

import (
	"bytes"
	"context"
	"runtime"
	"slices"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/table/dv"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/deletes"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// writeDeletes stores the deleted positions of each thinned file, as the format version asks.
func (c *commit) writeDeletes(ctx context.Context) (err error) {
	var files []iceberg.DataFile
	switch version := sourceOf(c.base).loaded.Metadata().Version(); {
	case len(c.change.Thinned) == 0:
		return nil
	case version == 1:
		return fault.New("INTERNAL_ERROR", "format version 1 cannot mark deleted rows").WithNext("report this as a bug in lakesql")
	case version == 2:
		// Each data file has a delete file of its own, so that the two leave together.
		files, err = c.writePositionFiles(ctx, slices.Collect(slices.Chunk(c.change.Thinned, 1)))
	default:
		files, err = c.writeVectors(ctx, c.change.Thinned)
	}
	for _, file := range files {
		c.added = append(c.added, producer.Addition{File: file})
	}
	return err
}

// newDeletesURI names a delete file, and notes it for a failure to discard.
func (c *commit) newDeletesURI(place table.Placement, suffix string) string {
	uri := keeper.URI(sourceOf(c.base).dataLocation(place, uuid.NewString()+suffix), sourceOf(c.base).dataURI())
	c.deletesWritten = append(c.deletesWritten, uri)
	return uri
}

// writeVectors puts all the deletion vectors in one Puffin file.
func (c *commit) writeVectors(ctx context.Context, all []table.Thinned) ([]iceberg.DataFile, error) {
	metadata := sourceOf(c.base).loaded.Metadata()
	writer := dv.NewDVWriter(keeper.IO(ctx, c.table.store), func(id int32) *iceberg.PartitionSpec { return metadata.PartitionSpecByID(int(id)) })
	for _, thinned := range all {
		positions := dv.NewRoaringPositionBitmap()
		for each := thinned.Deleted.Iterator(); each.HasNext(); {
			positions.Set(each.Next())
		}
		data := thinned.File.Source.(*fileSource).entry.DataFile()
		writer.Load(data.FilePath(), positions, data.SpecID(), data.Partition())
	}
	return writer.Flush(ctx, c.newDeletesURI(table.Placement{}, "-deletes.puffin"))
}

// writePositionFiles writes one for each list of data files, which share a partition and are in order of path.
func (c *commit) writePositionFiles(ctx context.Context, lists [][]table.Thinned) ([]iceberg.DataFile, error) {
	uris, files := make([]string, len(lists)), make([]iceberg.DataFile, len(lists))
	for i, list := range lists {
		uris[i] = c.newDeletesURI(table.Placement{Spec: list[0].File.Spec, Partition: list[0].File.Partition}, "-deletes.parquet")
	}
	return files, parallel.For(ctx, storage.Fetchers(c.table.root, runtime.GOMAXPROCS(0)), len(files), func(ctx context.Context, i int) (err error) {
		files[i], err = c.writePositionFile(ctx, uris[i], lists[i])
		return err
	})
}

// pathOf is a data file's own spelling, since readers compare paths as text.
func pathOf(thinned table.Thinned) string {
	return thinned.File.Source.(*fileSource).entry.DataFile().FilePath()
}

func (c *commit) writePositionFile(ctx context.Context, uri string, list []table.Thinned) (iceberg.DataFile, error) {
	data, loaded := list[0].File.Source.(*fileSource).entry.DataFile(), sourceOf(c.base).loaded
	var count int64
	rows := table.RowsFrom(table.Schema{deletes.PathColumn, deletes.PositionColumn}, func(yield func([]table.Value) bool) {
		for _, thinned := range list {
			row := []table.Value{table.StringValue(pathOf(thinned)), table.Null}
			for each := thinned.Deleted.Iterator(); each.HasNext(); count++ {
				if row[1] = table.IntValue(int64(each.Next())); !yield(row) {
					return
				}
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
		data.Partition(), nil, nil, count, int64(out.Len()))
	if err != nil {
		return nil, err
	}
	if len(list) == 1 {
		entry.ReferencedDataFile(pathOf(list[0]))
	}
	bound := func(thinned table.Thinned) map[int][]byte {
		return map[int][]byte{int(deletes.PathColumn.ID): []byte(pathOf(thinned))}
	}
	return entry.LowerBoundValues(bound(list[0])).UpperBoundValues(bound(list[len(list)-1])).Build(), nil
}
