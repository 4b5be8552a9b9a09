package expr

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// codec moves between Arrow arrays and slices of the Go type that kernels
// compute in. What read returns may share the array's memory, and its cells
// for NULL rows mean nothing.
type codec[T any] struct {
	read  func(arrow.Array) []T
	write func(t table.Type, cells []T, valid mask) (arrow.Array, error)
	unbox func(table.Value) T
	box   func(T) table.Value
}

var (
	// ints holds integers, dates, timestamps and intervals.
	ints     = codec[int64]{readInts, writeInts, table.Value.Int, table.IntValue}
	floats   = codec[float64]{readFloats, writeFloats, table.Value.Float, table.FloatValue}
	decimals = codec[decimal128.Num]{readFixed[decimal128.Num], writeFixed[decimal128.Num], table.Value.Decimal, table.DecimalValue}
	bools    = codec[bool]{readBools, writeBools, table.Value.Bool, table.BoolValue}
	// texts holds strings and binaries.
	texts = codec[string]{readTexts, writeTexts, table.Value.Str, table.StringValue}
	// values holds any type, slowly.
	values = codec[table.Value]{readValues, writeValues, same[table.Value], same[table.Value]}
)

func same[T any](value T) T { return value }

// holdsInts reports whether the ints codec serves the kind.
func holdsInts(kind table.Kind) bool {
	return kind.Integral() || kind >= table.Date && kind <= table.DayTimeInterval
}

type number interface {
	int8 | int16 | int32 | int64 | float32 | float64
}

func convertAll[To, From number](cells []From) []To {
	converted := make([]To, len(cells))
	for i, cell := range cells {
		converted[i] = To(cell)
	}
	return converted
}

func readFixed[T arrow.FixedWidthType](a arrow.Array) []T { return arrow.GetValues[T](a.Data(), 1) }

func writeFixed[T arrow.FixedWidthType](t table.Type, cells []T, valid mask) (arrow.Array, error) {
	return array.MakeFromData(newData(t.Arrow(), len(cells), valid, nil, arrow.GetBytes(cells))), nil
}

func readInts(a arrow.Array) []int64 {
	switch a.DataType().ID() {
	case arrow.INT8:
		return convertAll[int64](readFixed[int8](a))
	case arrow.INT16:
		return convertAll[int64](readFixed[int16](a))
	case arrow.INT32, arrow.DATE32:
		return convertAll[int64](readFixed[int32](a))
	default:
		return readFixed[int64](a)
	}
}

func writeInts(t table.Type, cells []int64, valid mask) (arrow.Array, error) {
	switch bitWidth(t.Kind) {
	case 8:
		return writeFixed(t, convertAll[int8](cells), valid)
	case 16:
		return writeFixed(t, convertAll[int16](cells), valid)
	case 32:
		return writeFixed(t, convertAll[int32](cells), valid)
	default:
		return writeFixed(t, cells, valid)
	}
}

func bitWidth(kind table.Kind) int {
	switch kind {
	case table.Byte:
		return 8
	case table.Short:
		return 16
	case table.Integer, table.Date, table.YearMonthInterval:
		return 32
	default:
		return 64
	}
}

// intRange returns the least and greatest value of a kind that holds ints.
func intRange(kind table.Kind) (least, greatest int64) {
	greatest = math.MaxInt64 >> (64 - bitWidth(kind))
	return -greatest - 1, greatest
}

func readFloats(a arrow.Array) []float64 {
	if a.DataType().ID() == arrow.FLOAT32 {
		return convertAll[float64](readFixed[float32](a))
	}
	return readFixed[float64](a)
}

func writeFloats(t table.Type, cells []float64, valid mask) (arrow.Array, error) {
	if t.Kind == table.Float {
		return writeFixed(t, convertAll[float32](cells), valid)
	}
	return writeFixed(t, cells, valid)
}

func readBools(a arrow.Array) []bool {
	cells, typed := make([]bool, a.Len()), array.NewBooleanData(a.Data())
	for i := range cells {
		cells[i] = typed.Value(i)
	}
	return cells
}

func writeBools(_ table.Type, cells []bool, valid mask) (arrow.Array, error) {
	truth := newMask(len(cells))
	for i, cell := range cells {
		truth.put(i, cell)
	}
	return booleanArray(truth, valid, len(cells)), nil
}

func readTexts(a arrow.Array) []string {
	// Binaries are laid out as strings are.
	cells, typed := make([]string, a.Len()), array.NewStringData(a.Data())
	for i := range cells {
		cells[i] = typed.Value(i)
	}
	return cells
}

func writeTexts(t table.Type, cells []string, valid mask) (arrow.Array, error) {
	size := 0
	for _, cell := range cells {
		size += len(cell)
	}
	if size > math.MaxInt32 {
		return nil, errTextTooLong()
	}
	offsets, content := make([]int32, len(cells)+1), make([]byte, 0, size)
	for i, cell := range cells {
		content = append(content, cell...)
		offsets[i+1] = int32(len(content))
	}
	return array.MakeFromData(newData(t.Arrow(), len(cells), valid, nil, arrow.GetBytes(offsets), content)), nil
}

func errTextTooLong() error {
	return fault.New("BATCH_TOO_LARGE", "the strings computed for one batch of rows exceed 2 GiB").
		WithNext("compute shorter values")
}

func readValues(a arrow.Array) []table.Value {
	cells := make([]table.Value, a.Len())
	for i := range cells {
		cells[i] = table.ValueAt(a, i)
	}
	return cells
}

// writeValues relies on rows outside valid having been left NULL.
func writeValues(t table.Type, cells []table.Value, _ mask) (arrow.Array, error) {
	return table.NewArray(t, cells...), nil
}
