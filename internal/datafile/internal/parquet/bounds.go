package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// longestBound keeps footers small: a chunk with a longer bound gets none.
const longestBound = 1024

// Bounds is the least and greatest of a chunk's values, NaN aside.
type Bounds struct {
	// Values holds those two, or nothing if there are none.
	Values Values
	NaN    bool
}

// include widens the bounds of a leaf.
func (b *Bounds) include(leaf *Node, values Values) {
	if values.Len() == 0 {
		return
	}
	found := Values{}
	found.Reset(values.Width)
	found.addAll(b.Values)
	b.addExtremes(&found, leaf, values)
	b.Values.Reset(values.Width)
	if found.Len() > 0 {
		b.addExtremes(&b.Values, leaf, found)
	}
}

func (b *Bounds) addExtremes(into *Values, leaf *Node, values Values) {
	switch leaf.Type.V {
	case Boolean:
		into.Data = append(into.Data, integerExtremes(values.Data)...)
	case Int32:
		into.Data = append(into.Data, integerExtremes(View[int32](values))...)
	case Int64:
		into.Data = append(into.Data, integerExtremes(View[int64](values))...)
	case Float:
		into.Data = append(into.Data, floatExtremes(View[float32](values), &b.NaN)...)
	case Double:
		into.Data = append(into.Data, floatExtremes(View[float64](values), &b.NaN)...)
	case ByteArray:
		addBytesExtremes(into, values)
	case Int96:
		addExtremesBy(into, values, func(a, b []byte) int {
			dayA, nanosA := SplitInt96(a)
			dayB, nanosB := SplitInt96(b)
			return cmp.Or(cmp.Compare(dayA, dayB), cmp.Compare(nanosA, nanosB))
		})
	case FixedLenByteArray:
		compare := bytes.Compare
		if leaf.Annotation.Meaning == Decimal {
			compare = func(a, b []byte) int { return cmp.Or(cmp.Compare(int8(a[0]), int8(b[0])), bytes.Compare(a, b)) }
		}
		addExtremesBy(into, values, compare)
	}
}

// SplitInt96 returns a timestamp's Julian day number and nanosecond of the day.
func SplitInt96(value []byte) (day, nanos int64) {
	return int64(int32(binary.LittleEndian.Uint32(value[8:]))), int64(binary.LittleEndian.Uint64(value))
}

func integerExtremes[T uint8 | int32 | int64](numbers []T) []byte {
	low, high := numbers[0], numbers[0]
	for _, number := range numbers {
		low, high = min(low, number), max(high, number)
	}
	return unsafecast.Slice[byte]([]T{low, high})
}

func floatExtremes[T float32 | float64](numbers []T, sawNaN *bool) []byte {
	low, high := T(math.Inf(1)), T(math.Inf(-1))
	for _, number := range numbers {
		if number >= low && number <= high {
			continue
		}
		if math.IsNaN(float64(number)) {
			*sawNaN = true
			continue
		}
		low, high = min(low, number), max(high, number)
	}
	if low > high {
		return nil
	}
	// Readers that tell the zeros apart need both enclosed.
	if low == 0 {
		low = T(math.Copysign(0, -1))
	}
	if high == 0 {
		high = 0
	}
	return unsafecast.Slice[byte]([]T{low, high})
}

func addBytesExtremes(into *Values, values Values) {
	low, high := values.At(0), values.At(0)
	lowWord, highWord := firstWord(low), firstWord(high)
	for i, end := range values.Offsets[1:] {
		value := values.Data[values.Offsets[i]:end]
		word := firstWord(value)
		if word <= lowWord && bytes.Compare(value, low) < 0 {
			low, lowWord = value, word
		}
		if word >= highWord && bytes.Compare(value, high) > 0 {
			high, highWord = value, word
		}
	}
	into.Add(low)
	into.Add(high)
}

// firstWord orders values by their first eight bytes, which settles most comparisons.
func firstWord(value []byte) uint64 {
	if len(value) >= 8 {
		return binary.BigEndian.Uint64(value)
	}
	var word uint64
	for i, b := range value {
		word |= uint64(b) << (56 - 8*i)
	}
	return word
}

func addExtremesBy(into *Values, values Values, compare func(a, b []byte) int) {
	low, high := values.At(0), values.At(0)
	for value := range slices.Chunk(values.Data, values.Width) {
		if compare(value, low) < 0 {
			low = value
		} else if compare(value, high) > 0 {
			high = value
		}
	}
	into.Add(low)
	into.Add(high)
}

// statistics has no bounds where engines disagree on the order: of NaN, INT96 and UUIDs.
func (b *Bounds) statistics(leaf *Node, nulls int64) *Statistics {
	statistics := &Statistics{Nulls: thrift.New(nulls)}
	disputed := b.NaN || leaf.Type.V == Int96 || leaf.Annotation.Meaning == UUID
	if b.Values.Len() > 0 && !disputed && max(len(b.Values.At(0)), len(b.Values.At(1))) <= longestBound {
		statistics.Min, statistics.Max = thrift.New(string(b.Values.At(0))), thrift.New(string(b.Values.At(1)))
		statistics.MinExact, statistics.MaxExact = thrift.New(true), thrift.New(true)
	}
	return statistics
}

// Trusted returns those of a chunk's statistics that can be relied on, with any
// bounds as Min and Max. It shares no memory with the footer.
func (f *Footer) Trusted(leaf *Node, chunk *Chunk) Statistics {
	var trusted Statistics
	given := chunk.Statistics
	if given == nil {
		return trusted
	}
	if given.Nulls.V >= 0 && given.Nulls.V <= chunk.Entries {
		trusted.Nulls = given.Nulls
	}
	low, high := given.Min, given.Max
	switch {
	case low.Valid && high.Valid && f.ordersByType(leaf):
		trusted.MinExact, trusted.MaxExact = given.MinExact, given.MaxExact
	case leaf.Type.V < ByteArray && !leaf.Annotation.Unsigned:
		low, high = given.SignedMin, given.SignedMax
	default:
		return trusted
	}
	if !low.Valid || !high.Valid || !ordered(leaf, low.V, high.V) {
		return Statistics{Nulls: trusted.Nulls}
	}
	trusted.Min, trusted.Max = thrift.New(strings.Clone(low.V)), thrift.New(strings.Clone(high.V))
	return trusted
}

// WriterName opens the created_by of our own files.
const WriterName = "lakesql"

func (f *Footer) ordersByType(leaf *Node) bool {
	if leaf.Leaf >= len(f.ColumnOrders) || f.ColumnOrders[leaf.Leaf].TypeDefined == nil {
		return false
	}
	switch decimal := leaf.Annotation.Meaning == Decimal; leaf.Type.V {
	case ByteArray:
		return !decimal
	case FixedLenByteArray:
		// Several releases of the Arrow libraries ordered decimals as unsigned bytes.
		return decimal && (strings.HasPrefix(f.CreatedBy, "parquet-mr version") || strings.HasPrefix(f.CreatedBy, WriterName))
	default:
		return true
	}
}

// ordered reports whether two bounds are well formed, not NaN, and in order.
func ordered(leaf *Node, low, high string) bool {
	if leaf.Type.V == ByteArray {
		return low <= high
	}
	if leaf.Type.V == Int96 || len(low) != leaf.Width() || len(high) != leaf.Width() {
		return false
	}
	pair := Values{Width: leaf.Width(), Data: []byte(low + high)}
	switch leaf.Type.V {
	case Float:
		return View[float32](pair)[0] <= View[float32](pair)[1]
	case Double:
		return View[float64](pair)[0] <= View[float64](pair)[1]
	default:
		var sorted Bounds
		sorted.include(leaf, pair)
		return bytes.Equal(sorted.Values.Data, pair.Data)
	}
}
