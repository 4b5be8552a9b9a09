package datafile

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/table"
)

func readWithPqarrow(t tester, data []byte) table.Batches {
	t.Helper()
	whole, err := pqarrow.ReadTable(context.Background(), bytes.NewReader(data), nil, pqarrow.ArrowReadProperties{}, table.Allocator)
	check(t, err)
	return func(yield func(arrow.RecordBatch, error) bool) {
		for batches := array.NewTableReader(whole, -1); batches.Next(); {
			if !yield(batches.RecordBatch(), nil) {
				return
			}
		}
	}
}

func writeWithPqarrow(t tester, batch arrow.RecordBatch, options ...parquet.WriterProperty) []byte {
	t.Helper()
	var out bytes.Buffer
	writer, err := pqarrow.NewFileWriter(batch.Schema(), &out, parquet.NewWriterProperties(options...), pqarrow.DefaultWriterProps())
	check(t, err)
	check(t, writer.Write(batch))
	check(t, writer.Close())
	return out.Bytes()
}

// slicedRows streams rows as two slices of one batch.
func slicedRows(schema table.Schema, rows [][]table.Value, cut int) table.Rows {
	whole := table.NewBatch(schema, rows...)
	return table.Rows{Schema: schema, Batches: func(yield func(arrow.RecordBatch, error) bool) {
		_ = yield(whole.NewSlice(0, int64(cut)), nil) && yield(whole.NewSlice(int64(cut), whole.NumRows()), nil)
	}}
}

func TestAnotherReaderGetsBackWhatWeWrite(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		schema := drawSchema(t, 3)
		rows := drawRows(t, schema)
		compression := Compression{
			Codec: rapid.SampledFrom(slices.Sorted(maps.Keys(codecs))).Draw(t, "codec"), Harder: rapid.Bool().Draw(t, "harder"),
		}
		data := fileOf(t, slicedRows(schema, rows, rapid.IntRange(0, len(rows)).Draw(t, "cut")), compression)
		sameRows(t, opened(t, data).Read(t.Context(), schema), rows)
		sameRows(t, readWithPqarrow(t, data), rows)
	})
}

func TestThreadsDoNotChangeWhatIsEncoded(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		schema := drawSchema(t, 3)
		rows := table.NewBatch(schema, drawRows(t, schema)...)
		layout, err := NewLayout(schema)
		check(t, err)
		encode := func(threads int) []byte {
			encoder, err := NewParallelEncoder(layout, Compression{}, threads)
			check(t, err)
			check(t, encoder.Append(rows))
			var out bytes.Buffer
			file := newJoiner(&out, layout)
			check(t, file.append(encoder.Finish()))
			check(t, file.finish())
			return out.Bytes()
		}
		if !bytes.Equal(encode(1), encode(rapid.IntRange(2, 4).Draw(t, "threads"))) {
			t.Fatal("the files differ")
		}
	})
}

func TestWeGetBackWhatAnotherWriterWrites(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		schema := drawSchema(t, 3)
		rows := drawRows(t, schema)
		data := writeWithPqarrow(t, table.NewBatch(schema, rows...),
			parquet.WithDictionaryDefault(rapid.Bool().Draw(t, "dictionary")),
			parquet.WithDictionaryPageSizeLimit(rapid.SampledFrom([]int64{100, 1 << 20}).Draw(t, "dictionary size")),
			parquet.WithDataPageSize(rapid.SampledFrom([]int64{200, 1 << 20}).Draw(t, "page size")),
			parquet.WithMaxRowGroupLength(rapid.SampledFrom([]int64{1000, 1 << 20}).Draw(t, "group rows")),
			parquet.WithDataPageVersion(rapid.SampledFrom([]parquet.DataPageVersion{parquet.DataPageV1, parquet.DataPageV2}).Draw(t, "pages")),
			parquet.WithStoreDecimalAsInteger(rapid.Bool().Draw(t, "integer decimals")),
			parquet.WithCompression(rapid.SampledFrom([]compress.Compression{
				compress.Codecs.Uncompressed, compress.Codecs.Snappy, compress.Codecs.Gzip, compress.Codecs.Zstd, compress.Codecs.Lz4Raw,
			}).Draw(t, "codec")))
		reader := opened(t, data)
		sameRows(t, reader.Read(t.Context(), schema), rows)
		own, err := reader.Schema()
		check(t, err)
		if !table.StructOf(own...).Equal(table.StructOf(schema...)) {
			t.Fatalf("the file's schema is %s", table.StructOf(own...))
		}
	})
}

func TestEveryEncodingIsRead(t *testing.T) {
	integers, wideDecimal := []table.Type{table.Of(table.Integer), table.Of(table.Long)}, table.DecimalOf(30, 2)
	for encoding, types := range map[parquet.Encoding][]table.Type{
		parquet.Encodings.RLE:                  {table.Of(table.Boolean)},
		parquet.Encodings.DeltaBinaryPacked:    integers,
		parquet.Encodings.DeltaLengthByteArray: {table.Of(table.String)},
		parquet.Encodings.DeltaByteArray:       {table.Of(table.String)},
		parquet.Encodings.ByteStreamSplit:      append(integers, table.Of(table.Float), table.Of(table.Double), wideDecimal),
	} {
		for _, columnType := range types {
			t.Run(encoding.String()+" "+columnType.String(), func(t *testing.T) {
				schema := table.Schema{table.Column("c", columnType)}
				rows := newSource(1, 0.1, "any").rows(schema, 3000)
				data := writeWithPqarrow(t, table.NewBatch(schema, rows...),
					parquet.WithDictionaryDefault(false), parquet.WithEncoding(encoding), parquet.WithDataPageSize(4000))
				sameRows(t, opened(t, data).Read(t.Context(), schema), rows)
			})
		}
	}
}
