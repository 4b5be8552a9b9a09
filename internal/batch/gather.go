package batch

import (
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lakesql/lakesql/internal/fault"
)

// gatherFunc copies cells out of the arrays that it was prepared for.
type gatherFunc func(refs []Ref) (arrow.ArrayData, error)

// contents is an array without its validity bitmap.
type contents struct {
	buffers  [][]byte
	children []arrow.ArrayData
}

// contentsFunc is the part of a gatherFunc that depends on the type.
type contentsFunc func(refs []Ref) (contents, error)

func prepare(dataType arrow.DataType, sources []arrow.Array) gatherFunc {
	if dataType.ID() == arrow.NULL {
		return func(refs []Ref) (arrow.ArrayData, error) { return array.NewNull(len(refs)).Data(), nil }
	}
	gatherValidity, gatherContents := prepareValidity(sources), prepareContents(dataType, sources)
	return func(refs []Ref) (arrow.ArrayData, error) {
		gathered, err := gatherContents(refs)
		if err != nil {
			return nil, err
		}
		validity, nulls := gatherValidity(refs)
		buffers := append([]*memory.Buffer{validity}, mapped(gathered.buffers, memory.NewBufferBytes)...)
		return array.NewData(dataType, len(refs), buffers, gathered.children, nulls, 0), nil
	}
}

func prepareContents(dataType arrow.DataType, sources []arrow.Array) contentsFunc {
	switch dataType := dataType.(type) {
	case *arrow.BooleanType:
		return prepareBooleans(sources)
	case arrow.FixedWidthDataType:
		switch dataType.Bytes() {
		case 1:
			return prepareFixed[int8](sources)
		case 2:
			return prepareFixed[int16](sources)
		case 4:
			return prepareFixed[int32](sources)
		case 8:
			return prepareFixed[int64](sources)
		default:
			return prepareFixed[decimal128.Num](sources)
		}
	case *arrow.StructType:
		return prepareStructs(dataType, sources)
	case arrow.ListLikeType:
		return prepareLists(dataType, sources)
	default:
		return prepareBytes(sources)
	}
}

// bitmap is a buffer of bits, of which an array's first is at offset.
type bitmap struct {
	bits   []byte
	offset int
}

func (b bitmap) isSet(row int32) bool { return bitutil.BitIsSet(b.bits, b.offset+int(row)) }

func newBits(count int) []byte { return make([]byte, bitutil.BytesForBits(int64(count))) }

func bufferOf(source arrow.Array, index int) []byte {
	if buffer := source.Data().Buffers()[index]; buffer != nil {
		return buffer.Bytes()
	}
	return nil
}

func prepareValidity(sources []arrow.Array) func(refs []Ref) (*memory.Buffer, int) {
	anyNulls := false
	bitmaps := mapped(sources, func(source arrow.Array) bitmap {
		if source.NullN() == 0 {
			return bitmap{}
		}
		anyNulls = true
		return bitmap{bufferOf(source, 0), source.Data().Offset()}
	})
	return func(refs []Ref) (*memory.Buffer, int) {
		if !anyNulls && !slices.ContainsFunc(refs, func(ref Ref) bool { return ref.Row < 0 }) {
			return nil, 0
		}
		bits, nulls := newBits(len(refs)), 0
		for i, ref := range refs {
			if ref.Row >= 0 && (bitmaps[ref.Batch].bits == nil || bitmaps[ref.Batch].isSet(ref.Row)) {
				bitutil.SetBit(bits, i)
			} else {
				nulls++
			}
		}
		return memory.NewBufferBytes(bits), nulls
	}
}

func prepareBooleans(sources []arrow.Array) contentsFunc {
	bitmaps := mapped(sources, func(source arrow.Array) bitmap { return bitmap{bufferOf(source, 1), source.Data().Offset()} })
	return func(refs []Ref) (contents, error) {
		bits := newBits(len(refs))
		for i, ref := range refs {
			if ref.Row >= 0 && bitmaps[ref.Batch].isSet(ref.Row) {
				bitutil.SetBit(bits, i)
			}
		}
		return contents{buffers: [][]byte{bits}}, nil
	}
}

// Values returns the cells of a fixed-width array as any type of that width,
// without copying. What a NULL cell holds is not defined.
func Values[T arrow.FixedWidthType](column arrow.Array) []T {
	if column.Len() == 0 {
		return nil
	}
	return arrow.GetData[T](bufferOf(column, 1))[column.Data().Offset():][:column.Len()]
}

// Integers is the reverse of Values: an array without NULLs that shares the numbers' memory.
func Integers[T int32 | int64](numbers []T) arrow.Array {
	buffers := []*memory.Buffer{nil, memory.NewBufferBytes(arrow.GetBytes(numbers))}
	return array.MakeFromData(array.NewData(arrow.GetDataType[T](), len(numbers), buffers, nil, 0, 0))
}

func prepareFixed[T arrow.FixedWidthType](sources []arrow.Array) contentsFunc {
	values := mapped(sources, Values[T])
	return func(refs []Ref) (contents, error) {
		gathered := make([]T, len(refs))
		for i, ref := range refs {
			if ref.Row >= 0 {
				gathered[i] = values[ref.Batch][ref.Row]
			}
		}
		return contents{buffers: [][]byte{arrow.GetBytes(gathered)}}, nil
	}
}

// offsetsOf returns where each cell of a string, binary, list or map array
// starts, and where the last one ends.
func offsetsOf(source arrow.Array) []int32 {
	if source.Len() == 0 {
		return []int32{0}
	}
	return arrow.GetData[int32](bufferOf(source, 1))[source.Data().Offset():][:source.Len()+1]
}

// gatherOffsets returns the offsets of the gathered cells, and where each
// starts in its source.
func gatherOffsets(sources [][]int32, refs []Ref) (offsets, starts []int32, err error) {
	offsets, starts = make([]int32, len(refs)+1), make([]int32, len(refs))
	var total int64
	for i, ref := range refs {
		if ref.Row >= 0 {
			source := sources[ref.Batch]
			starts[i] = source[ref.Row]
			total += int64(source[ref.Row+1] - starts[i])
		}
		offsets[i+1] = int32(total)
	}
	if total > math.MaxInt32 {
		return nil, nil, fault.New("BATCH_TOO_LARGE", "%d rows hold more than 2 GiB in one column", len(refs)).
			WithNext("leave out the column with the largest values, or work on fewer rows at a time")
	}
	return offsets, starts, nil
}

func prepareBytes(sources []arrow.Array) contentsFunc {
	sourceOffsets := mapped(sources, offsetsOf)
	sourceBytes := mapped(sources, func(source arrow.Array) []byte { return bufferOf(source, 2) })
	return func(refs []Ref) (contents, error) {
		offsets, starts, err := gatherOffsets(sourceOffsets, refs)
		if err != nil {
			return contents{}, err
		}
		gathered := make([]byte, offsets[len(refs)], int(offsets[len(refs)])+short)
		for i := 0; i < len(refs); i++ {
			if i += moveShort(gathered, offsets[i:], sourceBytes, refs[i:], starts[i:]); i < len(refs) {
				copy(gathered[offsets[i]:offsets[i+1]], sourceBytes[refs[i].Batch][starts[i]:])
			}
		}
		return contents{buffers: [][]byte{arrow.GetBytes(offsets), gathered}}, nil
	}
}

// short is the length up to which a cell is moved as two words, which is several
// times faster than a call to copy it.
const short = 16

// moveShort moves cells up to the first that needs a call, and counts them. It
// overwrites up to short bytes after each, so into needs that much spare capacity.
func moveShort(into []byte, offsets []int32, sources [][]byte, refs []Ref, starts []int32) int {
	for i, ref := range refs {
		if ref.Row < 0 {
			continue
		}
		at, start, source := int(offsets[i]), int(starts[i]), sources[ref.Batch]
		if int(offsets[i+1])-at > short || start+short > len(source) {
			return i
		}
		words := [short]byte(source[start : start+short])
		*(*[short]byte)(into[at : at+short]) = words
	}
	return len(refs)
}

func prepareLists(dataType arrow.ListLikeType, sources []arrow.Array) contentsFunc {
	sourceOffsets := mapped(sources, offsetsOf)
	gatherElements := prepare(dataType.Elem(), mapped(sources, func(source arrow.Array) arrow.Array {
		return source.(array.ListLike).ListValues()
	}))
	return func(refs []Ref) (contents, error) {
		offsets, starts, err := gatherOffsets(sourceOffsets, refs)
		if err != nil {
			return contents{}, err
		}
		elementRefs := make([]Ref, 0, offsets[len(refs)])
		for i, ref := range refs {
			for element := range offsets[i+1] - offsets[i] {
				elementRefs = append(elementRefs, Ref{Batch: ref.Batch, Row: starts[i] + element})
			}
		}
		elements, err := gatherElements(elementRefs)
		return contents{buffers: [][]byte{arrow.GetBytes(offsets)}, children: []arrow.ArrayData{elements}}, err
	}
}

func prepareStructs(dataType *arrow.StructType, sources []arrow.Array) contentsFunc {
	fields := make([]gatherFunc, dataType.NumFields())
	for f := range fields {
		fields[f] = prepare(dataType.Field(f).Type, mapped(sources, func(source arrow.Array) arrow.Array {
			return source.(*array.Struct).Field(f)
		}))
	}
	return func(refs []Ref) (contents, error) {
		children := make([]arrow.ArrayData, len(fields))
		for f, gather := range fields {
			var err error
			if children[f], err = gather(refs); err != nil {
				return contents{}, err
			}
		}
		return contents{children: children}, nil
	}
}
