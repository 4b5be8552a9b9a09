package query

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/table"
)

// keyIndex numbers distinct rows from 0, in order of first appearance. As in
// Spark's GROUP BY, NULL equals NULL, NaN equals NaN and -0 equals 0.
//
// Each column's values are numbered on their own, and those numbers are then
// paired off, so that every lookup is of one word or one string.
type keyIndex struct {
	columns []*numbering
	// pairs[i] numbers the combinations of columns 0 to i+1.
	pairs []*numbering
	types []table.Type
}

func newKeyIndex(types []table.Type) *keyIndex {
	index := &keyIndex{types: types}
	for c := range types {
		index.columns = append(index.columns, newNumbering())
		if c > 0 {
			index.pairs = append(index.pairs, newNumbering())
		}
	}
	return index
}

// assign returns each row's number, and the rows that were the first of theirs.
func (k *keyIndex) assign(columns []arrow.Array) (ids, firsts []int32) {
	next := int32(k.count())
	ids = k.columns[0].ofColumn(columns[0], k.types[0])
	for p, pairs := range k.pairs {
		pairs.ofPairs(ids, k.columns[p+1].ofColumn(columns[p+1], k.types[p+1]))
	}
	if int(next) == k.count() {
		return ids, nil
	}
	for row, id := range ids {
		if id == next {
			firsts = append(firsts, int32(row))
			next++
		}
	}
	return ids, firsts
}

// find returns each row's number, or noRow. Nothing can be assigned after it.
func (k *keyIndex) find(columns []arrow.Array) []int32 {
	for _, numbers := range slices.Concat(k.columns, k.pairs) {
		numbers.closed = true
	}
	ids, _ := k.assign(columns)
	return ids
}

// count is the number of distinct rows so far.
func (k *keyIndex) count() int {
	if len(k.pairs) > 0 {
		return int(k.pairs[len(k.pairs)-1].count)
	}
	return int(k.columns[0].count)
}

func (k *keyIndex) size() int64 {
	var total int64
	for _, numbers := range slices.Concat(k.columns, k.pairs) {
		total += numbers.size()
	}
	return total
}

// numbering numbers the distinct values of one column.
type numbering struct {
	words     wordTable
	texts     map[string]int32
	textBytes int64
	// null is the number of NULL, or -1.
	null  int32
	count int32
	// closed gives a new value noRow instead of a number.
	closed bool
}

func newNumbering() *numbering {
	return &numbering{words: newWordTable(), texts: map[string]int32{}, null: -1}
}

// textEntryBytes is what a map entry takes on average, its empty neighbours included.
const textEntryBytes = 52

func (n *numbering) size() int64 {
	return n.words.size() + int64(len(n.texts))*textEntryBytes + n.textBytes
}

func (n *numbering) next() int32 {
	n.count++
	return n.count - 1
}

func (n *numbering) ofNull() int32 {
	if n.null < 0 && !n.closed {
		n.null = n.next()
	}
	return n.null
}

func (n *numbering) ofWord(word uint64) int32 {
	slot := n.words.find(word)
	if slot.taken() {
		return slot.id()
	}
	if n.closed {
		return noRow
	}
	id := n.next()
	n.words.fill(slot, word, id)
	return id
}

func (n *numbering) ofText(text string) int32 {
	id, ok := n.texts[text]
	if !ok && n.closed {
		return noRow
	}
	if !ok {
		id = n.next()
		n.texts[strings.Clone(text)] = id
		n.textBytes += int64(len(text))
	}
	return id
}

// ofPairs replaces each of left with the number of it and its partner in right.
func (n *numbering) ofPairs(left, right []int32) {
	for row := range left {
		left[row] = n.ofWord(uint64(left[row])<<32 | uint64(right[row]))
	}
}

// maxWordDigits is the precision up to which a decimal fits in its low word.
const maxWordDigits = 18

func (n *numbering) ofColumn(column arrow.Array, columnType table.Type) []int32 {
	switch columnType.Kind {
	case table.Boolean:
		flags := column.(*array.Boolean)
		return n.ofCells(column, func(row int) int32 { return n.ofWord(uint64(table.BoolValue(flags.Value(row)).Int())) })
	case table.Byte:
		return numberIntegers[int8](n, column)
	case table.Short:
		return numberIntegers[int16](n, column)
	case table.Integer, table.Date, table.YearMonthInterval:
		return numberIntegers[int32](n, column)
	case table.Long, table.Timestamp, table.TimestampNTZ, table.DayTimeInterval:
		return numberIntegers[int64](n, column)
	case table.Float:
		return numberFloats[float32](n, column)
	case table.Double:
		return numberFloats[float64](n, column)
	case table.String:
		texts := column.(*array.String)
		return n.ofCells(column, func(row int) int32 { return n.ofText(texts.Value(row)) })
	case table.Decimal:
		if columnType.Precision <= maxWordDigits {
			values := batch.Values[decimal128.Num](column)
			return n.ofCells(column, func(row int) int32 { return n.ofWord(values[row].LowBits()) })
		}
	}
	var key []byte
	return n.ofCells(column, func(row int) int32 {
		key = appendKey(key[:0], table.ValueAt(column, row), columnType)
		return n.ofText(string(key))
	})
}

func (n *numbering) ofCells(column arrow.Array, ofCell func(row int) int32) []int32 {
	ids, hasNulls := make([]int32, column.Len()), column.NullN() > 0
	for row := range ids {
		if hasNulls && isNull(column, row) {
			ids[row] = n.ofNull()
		} else {
			ids[row] = ofCell(row)
		}
	}
	return ids
}

// isNull also knows the void type, whose arrays have no validity bitmap.
func isNull(column arrow.Array, row int) bool {
	return column.IsNull(row) || column.NullN() == column.Len()
}

func numberIntegers[T int8 | int16 | int32 | int64](n *numbering, column arrow.Array) []int32 {
	values := batch.Values[T](column)
	return n.ofCells(column, func(row int) int32 { return n.ofWord(uint64(values[row])) })
}

func numberFloats[T float32 | float64](n *numbering, column arrow.Array) []int32 {
	values := batch.Values[T](column)
	return n.ofCells(column, func(row int) int32 { return n.ofWord(math.Float64bits(normalFloat(float64(values[row])))) })
}

// normalFloat picks one of the zeros and one of the NaNs.
func normalFloat(f float64) float64 {
	switch {
	case math.IsNaN(f):
		return math.NaN()
	case f == 0:
		return 0
	default:
		return f
	}
}

// appendKey spells a value so that only equal values are spelled alike.
func appendKey(key []byte, value table.Value, valueType table.Type) []byte {
	if value.IsNull() {
		return append(key, 0)
	}
	key = append(key, 1)
	switch kind := valueType.Kind; {
	case kind.Floating():
		return binary.LittleEndian.AppendUint64(key, math.Float64bits(normalFloat(value.Float())))
	case kind == table.Decimal:
		return binary.AppendUvarint(binary.AppendVarint(key, value.Decimal().HighBits()), value.Decimal().LowBits())
	case kind == table.String || kind == table.Binary:
		return append(binary.AppendUvarint(key, uint64(len(value.Str()))), value.Str()...)
	case !kind.Nested():
		return binary.AppendVarint(key, value.Int())
	}
	items := value.Items()
	if valueType.Kind == table.Map {
		items = slices.SortedFunc(slices.Values(items), table.Compare)
	}
	key = binary.AppendUvarint(key, uint64(len(items)))
	for i, item := range items {
		switch valueType.Kind {
		case table.Array:
			key = appendKey(key, item, valueType.Fields[0].Type)
		case table.Map:
			key = appendKey(key, item, table.StructOf(valueType.Fields...))
		default:
			key = appendKey(key, item, valueType.Fields[i].Type)
		}
	}
	return key
}
