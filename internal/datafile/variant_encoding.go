package datafile

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/parquet/variant"

	"github.com/lakesql/lakesql/internal/table"
)

// Values are spelled here, not by the library's builder, so that they keep the
// row's own metadata and whatever was not shredded stays byte for byte.

const uuidSize = 16

func primitiveHeader(primitive variant.PrimitiveType) []byte { return []byte{byte(primitive) << 2} }

func orVariantNull(value []byte) []byte {
	if len(value) == 0 {
		return primitiveHeader(variant.PrimitiveNull)
	}
	return value
}

func appendSized(data []byte, number uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(data, number)[:len(data)+size]
}

var variantIntegers = map[table.Kind]struct {
	primitive variant.PrimitiveType
	size      int
}{
	table.Byte: {variant.PrimitiveInt8, 1}, table.Short: {variant.PrimitiveInt16, 2}, table.Integer: {variant.PrimitiveInt32, 4},
	table.Long: {variant.PrimitiveInt64, 8}, table.Date: {variant.PrimitiveDate, 4},
	table.Timestamp: {variant.PrimitiveTimestampMicros, 8}, table.TimestampNTZ: {variant.PrimitiveTimestampMicrosNTZ, 8},
}

func variantScalar(leaf *binding, value table.Value) []byte {
	const longestShortString = 63
	switch kind, text := leaf.field.Type.Kind, value.Str(); {
	case kind == table.Boolean && value.Bool():
		return primitiveHeader(variant.PrimitiveBoolTrue)
	case kind == table.Boolean:
		return primitiveHeader(variant.PrimitiveBoolFalse)
	case kind == table.Float:
		return appendSized(primitiveHeader(variant.PrimitiveFloat), uint64(math.Float32bits(float32(value.Float()))), 4)
	case kind == table.Double:
		return appendSized(primitiveHeader(variant.PrimitiveDouble), math.Float64bits(value.Float()), 8)
	case kind == table.Decimal:
		return variantDecimal(leaf.field.Type, value)
	case kind == table.String && len(text) <= longestShortString:
		return append([]byte{byte(len(text))<<2 | byte(variant.BasicShortString)}, text...)
	case kind == table.String:
		return append(appendSized(primitiveHeader(variant.PrimitiveString), uint64(len(text)), 4), text...)
	case kind == table.Binary && leaf.node.Width() == uuidSize:
		return append(primitiveHeader(variant.PrimitiveUUID), text...)
	case kind == table.Binary:
		return append(appendSized(primitiveHeader(variant.PrimitiveBinary), uint64(len(text)), 4), text...)
	default:
		form := variantIntegers[kind]
		return appendSized(primitiveHeader(form.primitive), uint64(value.Int()), form.size)
	}
}

func variantDecimal(decimalType table.Type, value table.Value) []byte {
	scale, unscaled := byte(decimalType.Scale), value.Decimal()
	switch size := decimalSize(decimalType.Precision); {
	case size <= 4:
		return appendSized(append(primitiveHeader(variant.PrimitiveDecimal4), scale), unscaled.LowBits(), 4)
	case size <= 8:
		return appendSized(append(primitiveHeader(variant.PrimitiveDecimal8), scale), unscaled.LowBits(), 8)
	default:
		low := appendSized(append(primitiveHeader(variant.PrimitiveDecimal16), scale), unscaled.LowBits(), 8)
		return appendSized(low, uint64(unscaled.HighBits()), 8)
	}
}

func sizeFor(largest int) int { return max(1, (bits.Len(uint(largest))+7)/8) }

// countForm returns the size of a container's count, and its is_large bit.
func countForm(count int) (size, large int) {
	if count > math.MaxUint8 {
		return 4, 1
	}
	return 1, 0
}

func variantArray(starts []int, data []byte) []byte {
	offsetSize := sizeFor(len(data))
	countSize, large := countForm(len(starts))
	encoded := appendSized([]byte{byte(large<<4|(offsetSize-1)<<2) | byte(variant.BasicArray)}, uint64(len(starts)), countSize)
	for _, start := range starts {
		encoded = appendSized(encoded, uint64(start), offsetSize)
	}
	return append(appendSized(encoded, uint64(len(data)), offsetSize), data...)
}

// variantMember is a field of an object, whose value starts there in the object's data.
type variantMember struct {
	key       string
	id, start int
}

func variantObject(members []variantMember, data []byte) []byte {
	slices.SortFunc(members, func(a, b variantMember) int { return cmp.Compare(a.key, b.key) })
	idSize, offsetSize := 1, sizeFor(len(data))
	for _, member := range members {
		idSize = max(idSize, sizeFor(member.id))
	}
	countSize, large := countForm(len(members))
	header := byte(large<<6|(idSize-1)<<4|(offsetSize-1)<<2) | byte(variant.BasicObject)
	encoded := appendSized([]byte{header}, uint64(len(members)), countSize)
	for _, member := range members {
		encoded = appendSized(encoded, uint64(member.id), idSize)
	}
	for _, member := range members {
		encoded = appendSized(encoded, uint64(member.start), offsetSize)
	}
	return append(appendSized(encoded, uint64(len(data)), offsetSize), data...)
}

// splitVariantObject undoes variantObject. No bytes are an object with no fields.
func splitVariantObject(encoded []byte, keys variant.Metadata) (members []variantMember, data []byte, err error) {
	if len(encoded) == 0 {
		return nil, nil, nil
	}
	header, rest := int(encoded[0]), encoded[1:]
	countSize, idSize, offsetSize := 1+3*(header>>6&1), 1+header>>4&3, 1+header>>2&3
	next := func(size int) int {
		var number [4]byte
		rest = rest[copy(number[:size], rest):]
		return int(binary.LittleEndian.Uint32(number[:]))
	}
	count := next(countSize)
	if header&3 != int(variant.BasicObject) || count*(idSize+offsetSize)+offsetSize > len(rest) {
		return nil, nil, errShredding
	}
	members = make([]variantMember, count)
	for i := range members {
		members[i].id = next(idSize)
		if members[i].key, err = keys.KeyAt(uint32(members[i].id)); err != nil {
			return nil, nil, err
		}
	}
	for i := range members {
		members[i].start = next(offsetSize)
	}
	size := next(offsetSize)
	if size > len(rest) {
		return nil, nil, errShredding
	}
	return members, rest[:size:size], nil
}
