package aggregate

import (
	"cmp"
	"strings"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// extremeResolver resolves min for a direction of -1, and max for +1.
func extremeResolver(direction int) func(string, []table.Type) (Overload, error) {
	return func(name string, args []table.Type) (Overload, error) {
		arg := args[0]
		if !Orderable(arg) {
			return Overload{}, unordered(name, arg)
		}
		return Overload{Args: args, Result: arg, AnyOrder: true, New: func() Accumulator { return newExtreme(arg, direction) }}, nil
	}
}

func unordered(name string, arg table.Type) error {
	return fault.New("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "%s cannot order values of type %s", name, arg).
		WithNext("pick a part of the value, or CAST it to STRING")
}

func newExtreme(arg table.Type, direction int) Accumulator {
	switch arg.Kind {
	case table.Byte:
		return integerExtreme[int8](direction)
	case table.Short:
		return integerExtreme[int16](direction)
	case table.Integer, table.Date, table.YearMonthInterval:
		return integerExtreme[int32](direction)
	case table.Long, table.Timestamp, table.TimestampNTZ, table.DayTimeInterval:
		return integerExtreme[int64](direction)
	case table.Float:
		return floatExtreme[float32](direction)
	case table.Double:
		return floatExtreme[float64](direction)
	case table.Decimal:
		return &fixedExtreme[decimal128.Num]{direction: direction, compare: decimal128.Num.Cmp, box: table.DecimalValue}
	default:
		return &valueExtreme{direction: direction}
	}
}

func integerExtreme[T int8 | int16 | int32 | int64](direction int) Accumulator {
	return &fixedExtreme[T]{direction: direction, compare: cmp.Compare[T], box: func(n T) table.Value { return table.IntValue(int64(n)) }}
}

func floatExtreme[T float32 | float64](direction int) Accumulator {
	return &fixedExtreme[T]{
		direction: direction,
		compare:   func(a, b T) int { return table.CompareFloats(float64(a), float64(b)) },
		box:       func(f T) table.Value { return table.FloatValue(float64(f)) },
	}
}

// fixedExtreme is min or max of a fixed-width type.
type fixedExtreme[T arrow.FixedWidthType] struct {
	direction int
	compare   func(a, b T) int
	box       func(T) table.Value
	best      []T
	seen      []bool
}

func (e *fixedExtreme[T]) Grow(groups int) {
	e.best, e.seen = grown(e.best, groups), grown(e.seen, groups)
}

func (e *fixedExtreme[T]) Size() int64 { return int64(len(arrow.GetBytes(e.best)) + len(e.seen)) }

func (e *fixedExtreme[T]) Add(groups []int32, args []arrow.Array) error {
	values := batch.Values[T](args[0])
	for row, group := range groups {
		if group >= 0 && (!e.seen[group] || e.compare(values[row], e.best[group]) == e.direction) {
			e.best[group], e.seen[group] = values[row], true
		}
	}
	return nil
}

func (e *fixedExtreme[T]) Result(group int) (table.Value, error) {
	if !e.seen[group] {
		return table.Null, nil
	}
	return e.box(e.best[group]), nil
}

// valueExtreme is min or max of any type.
type valueExtreme struct {
	cells
	direction int
}

const valueSize = int64(unsafe.Sizeof(table.Value{}))

func (e *valueExtreme) Add(groups []int32, args []arrow.Array) error {
	texts, isText := args[0].(*array.String)
	for row, group := range groups {
		if group < 0 {
			continue
		}
		best := e.values[group]
		// Most strings lose, and are then not worth copying.
		if isText && !best.IsNull() && strings.Compare(texts.Value(row), best.Str()) != e.direction {
			continue
		}
		if value := table.ValueAt(args[0], row); best.IsNull() || table.Compare(value, best) == e.direction {
			e.set(group, value)
		}
	}
	return nil
}

func contentsSize(value table.Value) int64 {
	size := int64(len(value.Str()))
	for _, item := range value.Items() {
		size += valueSize + contentsSize(item)
	}
	return size
}
