package datafile

import (
	"bufio"
	"errors"
	"io"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/version"
)

// joiner lays row groups end to end and closes them with a footer.
type joiner struct {
	layout *Layout
	out    *bufio.Writer
	size   int64
	// err is the first failure to write.
	err    error
	footer parquet.Footer
	stats  []table.ColumnStats
	// ending is the footer as written.
	ending []byte
}

func newJoiner(out io.Writer, layout *Layout) *joiner {
	j := &joiner{layout: layout, out: bufio.NewWriterSize(out, 64<<10), stats: make([]table.ColumnStats, len(layout.described))}
	j.footer = parquet.Footer{Version: 1, Schema: layout.schema.Elements, CreatedBy: createdBy, KeyValues: []parquet.KeyValue{prolepticMark}}
	for range layout.schema.Leaves {
		j.footer.ColumnOrders = append(j.footer.ColumnOrders, parquet.ColumnOrder{TypeDefined: &parquet.Mark{}})
	}
	j.put([]byte(parquet.Magic))
	return j
}

func (j *joiner) put(data []byte) {
	if j.err == nil {
		_, j.err = j.out.Write(data)
		j.size += int64(len(data))
	}
}

func (j *joiner) Write(data []byte) (int, error) {
	if j.put(data); j.err != nil {
		return 0, j.err
	}
	return len(data), nil
}

func (j *joiner) append(group *Encoded) error {
	if group.layout.key != j.layout.key || len(group.stats) != len(j.stats) {
		return errors.New("a row group was encoded for another layout")
	}
	if group.Rows == 0 {
		return nil
	}
	chunks := make([]parquet.Chunk, len(group.chunks))
	for i := range chunks {
		chunks[i] = group.chunks[i].PlacedAt(j.size)
		for _, page := range group.chunks[i].Pages {
			j.put(page)
		}
	}
	j.record(group.Rows, chunks, group.stats)
	return j.err
}

// record notes a row group whose chunks have been written.
func (j *joiner) record(rows int64, chunks []parquet.Chunk, stats []table.ColumnStats) {
	group := parquet.RowGroup{Rows: rows, Offset: chunks[0].Start()}
	for _, chunk := range chunks {
		group.Columns = append(group.Columns, parquet.Column{Chunk: chunk})
		group.Size, group.RawSize = group.Size+chunk.Size, group.RawSize+chunk.RawSize
	}
	j.footer.RowGroups, j.footer.Rows = append(j.footer.RowGroups, group), j.footer.Rows+rows
	for i := range stats {
		j.stats[i] = mergeStats(j.stats[i], stats[i])
	}
}

func (j *joiner) finish() error {
	j.ending = j.footer.Bytes()
	if j.put(j.ending); j.err != nil {
		return j.err
	}
	return j.out.Flush()
}

// createdBy has the form that parquet-mr needs in order to trust statistics.
const createdBy = parquet.WriterName + " version " + version.Number

// WriteAll writes a stream of rows to out as one whole file.
func WriteAll(out io.Writer, rows table.Rows, compression Compression) error {
	const groupRows, groupSize = 1 << 18, 64 << 20
	layout, err := NewLayout(rows.Schema)
	if err != nil {
		return err
	}
	encoder, err := NewEncoder(layout, compression)
	if err != nil {
		return err
	}
	file := newJoiner(out, layout)
	for batch, err := range rows.Batches {
		if err == nil {
			err = encoder.Append(batch)
		}
		if err == nil && (encoder.Rows() >= groupRows || encoder.Size() >= groupSize) {
			err = file.append(encoder.Finish())
		}
		if err != nil {
			return err
		}
	}
	if err := file.append(encoder.Finish()); err != nil {
		return err
	}
	return file.finish()
}
