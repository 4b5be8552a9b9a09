package parquet

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
)

// Values is a run of values without NULLs, laid out as Arrow lays them out,
// except that a boolean takes a byte.
type Values struct {
	// Width is the size of each value, or 0 if Offsets delimits them.
	Width int
	Data  []byte
	// Offsets has one more entry than there are values, and need not start at 0.
	Offsets []int32
}

// Number is a type that fixed-width values can be viewed as.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// View returns fixed-width values as numbers, without copying.
func View[T Number](values Values) []T { return unsafecast.Slice[T](values.Data) }

// ValuesOf returns numbers as fixed-width values, without copying.
func ValuesOf[T Number](numbers []T) Values {
	return Values{Width: binary.Size(T(0)), Data: unsafecast.Slice[byte](numbers)}
}

// NewValues returns room for count values of a fixed width.
func NewValues(width, count int) Values { return Values{Width: width, Data: make([]byte, width*count)} }

// Len counts the values.
func (v *Values) Len() int {
	if v.Width > 0 {
		return len(v.Data) / v.Width
	}
	return max(len(v.Offsets)-1, 0)
}

// At returns the bytes of one value.
func (v *Values) At(index int) []byte {
	if v.Width > 0 {
		return v.Data[index*v.Width : (index+1)*v.Width]
	}
	return v.Data[v.Offsets[index]:v.Offsets[index+1]]
}

// Slice returns some of the values, without copying.
func (v *Values) Slice(from, to int) Values {
	if v.Width > 0 {
		return Values{Width: v.Width, Data: v.Data[from*v.Width : to*v.Width]}
	}
	return Values{Data: v.Data, Offsets: v.Offsets[from : to+1]}
}

// Reset empties v for values of a width, keeping its memory.
func (v *Values) Reset(width int) {
	v.Width, v.Data, v.Offsets = width, v.Data[:0], v.Offsets[:0]
	if width == 0 {
		v.Offsets = append(v.Offsets, 0)
	}
}

// Add appends one value.
func (v *Values) Add(value []byte) {
	v.Data = append(v.Data, value...)
	if v.Width == 0 {
		v.Offsets = append(v.Offsets, int32(len(v.Data)))
	}
}

func (v *Values) addAll(other Values) {
	if v.Width > 0 {
		v.Data = append(v.Data, other.Data...)
		return
	}
	count := other.Len()
	if count == 0 {
		return
	}
	first, last := other.Offsets[0], other.Offsets[count]
	shift, ends := int32(len(v.Data))-first, other.Offsets[1:]
	v.Data = append(v.Data, other.Data[first:last]...)
	added := extend(&v.Offsets, count)
	for i, end := range ends {
		added[i] = end + shift
	}
}

func (v *Values) dropFirst(count int) {
	if count == 0 {
		return
	}
	rest := v.Slice(count, v.Len())
	if v.Width == 0 {
		rest.Offsets = slices.Clone(rest.Offsets)
	}
	v.Reset(v.Width)
	v.addAll(rest)
}

// Gather appends the values of source at these indices.
func (v *Values) Gather(source Values, indices []int32) {
	// Many writers give even distinct values a dictionary, which then lists them in order.
	if consecutive(indices) {
		v.addAll(source.Slice(int(indices[0]), int(indices[0])+len(indices)))
		return
	}
	switch v.Width {
	case 0:
		v.gatherBytes(source, indices)
	case 4:
		gather(unsafecast.Slice[uint32](extend(&v.Data, 4*len(indices))), View[uint32](source), indices)
	case 8:
		gather(unsafecast.Slice[uint64](extend(&v.Data, 8*len(indices))), View[uint64](source), indices)
	default:
		v.Data = slices.Grow(v.Data, v.Width*len(indices))
		for _, index := range indices {
			v.Add(source.At(int(index)))
		}
	}
}

func consecutive(indices []int32) bool {
	for i, index := range indices {
		if index != indices[0]+int32(i) {
			return false
		}
	}
	return len(indices) > 0
}

func gather[T Number](into, source []T, indices []int32) {
	for i, index := range indices {
		into[i] = source[index]
	}
}

// short is the length up to which a value is moved or hashed as two words,
// which is several times faster than a call to copy or hash it.
const short = 16

func (v *Values) gatherBytes(source Values, indices []int32) {
	offsets, at := source.Offsets, len(v.Data)
	ends, end := extend(&v.Offsets, len(indices)), at
	for i, index := range indices {
		end += int(offsets[index+1] - offsets[index])
		ends[i] = int32(end)
	}
	extend(&v.Data, end-at+short)
	for i := 0; i < len(indices); i++ {
		if i += moveShort(v.Data, at, ends[i:], source, indices[i:]); i < len(indices) {
			value := source.At(int(indices[i]))
			at = int(ends[i])
			copy(v.Data[at-len(value):at], value)
		}
	}
	v.Data = v.Data[:end]
}

// moveShort moves values up to the first that is not short, and counts them.
// Its loop makes no calls, and so stays in registers.
func moveShort(into []byte, at int, ends []int32, source Values, indices []int32) int {
	offsets, from := source.Offsets, source.Data
	for i, end := range ends[:len(indices)] {
		start := int(offsets[indices[i]])
		if int(end)-at > short || start+short > len(from) {
			return i
		}
		words := [short]byte(from[start : start+short])
		*(*[short]byte)(into[at : at+short]), at = words, int(end)
	}
	return len(indices)
}

// extend lengthens a slice and returns the new part, which is not cleared.
func extend[T any](slice *[]T, count int) []T {
	length := len(*slice)
	*slice = slices.Grow(*slice, count)[:length+count]
	return (*slice)[length:]
}

// resize returns a slice of that length, with the same memory if it is enough.
func resize[T any](slice []T, length int) []T { return slices.Grow(slice[:0], length)[:length] }

// fillWith sets every item of a slice.
func fillWith[T any](slice []T, item T) {
	const seed = 16
	for i := range min(seed, len(slice)) {
		slice[i] = item
	}
	for done := seed; done < len(slice); done *= 2 {
		copy(slice[done:], slice[:done])
	}
}

// Entries is whole rows of one leaf. Each entry is a value, or marks where a
// NULL or an empty list ends the path to the leaf.
type Entries struct {
	Count int
	// Reps and Defs hold a level for each entry, unless the leaf's own is 0.
	Reps, Defs []uint8
	Values     Values
}
