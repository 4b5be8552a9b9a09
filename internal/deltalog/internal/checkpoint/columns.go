package checkpoint

import (
	"encoding/binary"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/delta/action"
)

// record is a struct column whose type is one of this package's. Strings taken
// from it share the batch's memory, which saves a copy of every path and statistic.
type record struct{ *array.Struct }

func (r record) field(name string) arrow.Array {
	index, _ := r.DataType().(*arrow.StructType).FieldIdx(name)
	return r.Field(index)
}

func (r record) record(name string) record { return record{r.field(name).(*array.Struct)} }

func (r record) text(name string) cells[string] { return cells[string]{r.field(name).(*array.String)} }

func (r record) long(name string) cells[int64] { return cells[int64]{r.field(name).(*array.Int64)} }

func (r record) integer(name string) cells[int32] { return cells[int32]{r.field(name).(*array.Int32)} }

func (r record) boolean(name string) cells[bool] { return cells[bool]{r.field(name).(*array.Boolean)} }

type cells[T arrow.ValueType] struct{ arrow.TypedArray[T] }

// at reads NULL as the zero value.
func (c cells[T]) at(row int) (value T) {
	if c.IsNull(row) {
		return value
	}
	return c.Value(row)
}

// optional reads NULL as nil.
func (c cells[T]) optional(row int) *T {
	if c.IsNull(row) {
		return nil
	}
	return new(c.Value(row))
}

func (r record) list(name string, row int) []string {
	lists := r.field(name).(*array.List)
	if lists.IsNull(row) {
		return nil
	}
	items, list := cells[string]{lists.ListValues().(*array.String)}, []string{}
	for i, end := lists.ValueOffsets(row); i < end; i++ {
		list = append(list, items.at(int(i)))
	}
	return list
}

// mapCells reads a map column. Equal maps are shared, as most files have the
// partition values of many others.
type mapCells struct {
	*array.Map
	keys, values cells[string]
	seen         map[string]action.NullableMap
	fingerprint  []byte
}

func (r record) maps(name string) *mapCells {
	column := r.field(name).(*array.Map)
	return &mapCells{
		Map: column, seen: map[string]action.NullableMap{},
		keys: cells[string]{column.Keys().(*array.String)}, values: cells[string]{column.Items().(*array.String)},
	}
}

func (m *mapCells) at(row int) action.NullableMap {
	if m.IsNull(row) {
		return nil
	}
	start, end := m.ValueOffsets(row)
	m.fingerprint = m.fingerprint[:0]
	for i := int(start); i < int(end); i++ {
		m.note(m.keys, i)
		m.note(m.values, i)
	}
	entries, seen := m.seen[string(m.fingerprint)]
	if !seen {
		entries = make(action.NullableMap, end-start)
		for i := int(start); i < int(end); i++ {
			entries[m.keys.at(i)] = m.values.optional(i)
		}
		m.seen[string(m.fingerprint)] = entries
	}
	return entries
}

func (m *mapCells) note(column cells[string], i int) {
	if column.IsNull(i) {
		m.fingerprint = append(m.fingerprint, 0)
		return
	}
	value := column.Value(i)
	m.fingerprint = append(binary.AppendUvarint(m.fingerprint, uint64(len(value))+1), value...)
}

// plain reads a map in which NULL is no different from "".
func (m *mapCells) plain(row int) map[string]string {
	entries, plain := m.at(row), map[string]string{}
	for key := range entries {
		plain[key] = entries.Get(key)
	}
	return plain
}
