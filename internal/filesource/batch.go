package filesource

import (
	"fmt"
	"sort"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Batch is some rows of a file, and where in it they are.
type Batch struct {
	Rows arrow.RecordBatch
	file File
	// lines has a line for each row of a text file. Other files count the rows before.
	lines  []int64
	before int64
}

// Blame names the first row that fails a check, which the whole batch has
// failed with err. Check is given ranges of rows that start at the first.
func (b Batch) Blame(err error, check func(rows int64) error) error {
	count := int(b.Rows.NumRows())
	row := sort.Search(count, func(row int) bool {
		failure := check(int64(row + 1))
		if failure != nil {
			err = failure
		}
		return failure != nil
	})
	if row == count {
		return b.file.explain(err)
	}
	place := fmt.Sprintf("row %d", b.before+int64(row)+1)
	if b.lines != nil {
		place = atLine(b.lines[row])
	}
	explained := fault.From(err)
	explained.Message = place + ": " + explained.Message
	return b.file.explain(explained)
}

// batcher gathers the values of a text file into batches.
type batcher struct {
	schema  *arrow.Schema
	columns []array.Builder
	lines   []int64
	bytes   int
	emit    func(Batch) error
}

func newBatcher(columns table.Schema, emit func(Batch) error) *batcher {
	b := &batcher{schema: columns.Arrow(), emit: emit}
	for _, column := range columns {
		b.columns = append(b.columns, array.NewBuilder(table.Allocator, column.Type.Arrow()))
	}
	return b
}

// add takes a row that was size bytes of text.
func (b *batcher) add(row []table.Value, line int64, size int) error {
	const batchRows, batchBytes = 8192, 4 << 20
	for c, value := range row {
		table.AppendValue(b.columns[c], value)
	}
	b.lines, b.bytes = append(b.lines, line), b.bytes+size+8*len(row)
	if len(b.lines) < batchRows && b.bytes < batchBytes {
		return nil
	}
	return b.flush()
}

func (b *batcher) flush() error {
	if len(b.lines) == 0 {
		return nil
	}
	arrays := make([]arrow.Array, len(b.columns))
	for c, column := range b.columns {
		arrays[c] = column.NewArray()
	}
	batch := Batch{Rows: array.NewRecordBatch(b.schema, arrays, int64(len(b.lines))), lines: b.lines}
	b.lines, b.bytes = nil, 0
	return b.emit(batch)
}
