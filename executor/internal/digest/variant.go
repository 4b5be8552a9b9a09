package digest

import (
	"encoding/binary"
	"math"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/parquet/variant"

	"github.com/lakesql/lakesql/internal/table"
)

// deepestVariant keeps a damaged value from exhausting the stack.
const deepestVariant = 10000

// variants spells what a variant means, since one value has many encodings.
func (b *builder) variants(column *array.Struct) speller {
	return func(out []byte, row int) (spelled []byte) {
		defer func() {
			// Bytes that are no variant fail a bounds check.
			if recover() != nil {
				b.badVariant, spelled = true, out
			}
		}()
		parts := table.ValueAt(column, row).Items()
		keys, err := variant.NewMetadata([]byte(parts[1].Str()))
		walker := variantWalker{keys: keys, bad: err != nil}
		spelled = walker.appendValue(append(out, variantTag), exactly(parts[0].Str()), 0)
		b.badVariant = b.badVariant || walker.bad
		return spelled
	}
}

// exactly returns bytes with no spare capacity for a slice to reach into.
func exactly(text string) []byte { return []byte(text)[:len(text):len(text)] }

type variantWalker struct {
	keys variant.Metadata
	bad  bool
}

func (w *variantWalker) appendValue(out, encoded []byte, depth int) []byte {
	if w.bad = w.bad || depth > deepestVariant; w.bad {
		return out
	}
	header, body := int(encoded[0]>>2), encoded[1:]
	switch variant.BasicType(encoded[0] & 3) {
	case variant.BasicShortString:
		return appendBytes(out, stringTag, body[:header])
	case variant.BasicArray:
		count, _, starts, data := splitContainer(body, header>>2&1, 0, 1+header&3)
		out = appendCount(out, arrayTag, count)
		for i := range count {
			out = w.appendValue(out, data[starts(i):], depth+1)
		}
		return out
	case variant.BasicObject:
		count, ids, starts, data := splitContainer(body, header>>4&1, 1+header>>2&3, 1+header&3)
		entries := make([][]byte, count)
		for i := range entries {
			key, err := w.keys.KeyAt(uint32(ids(i)))
			w.bad = w.bad || err != nil
			entries[i] = w.appendValue(appendBytes(nil, stringTag, key), data[starts(i):], depth+1)
		}
		return appendEntries(out, entries)
	default:
		return w.appendPrimitive(out, variant.PrimitiveType(header), body)
	}
}

// splitContainer parts an array or object into its tables of numbers and its values.
func splitContainer(body []byte, large, idSize, offsetSize int) (count int, ids, starts func(int) int, data []byte) {
	numbers := func(size, count int) func(int) int {
		stored := body[:size*count]
		body = body[len(stored):]
		return func(i int) int { return int(unsigned(stored[i*size:][:size])) }
	}
	count = numbers(1+3*large, 1)(0)
	ids, starts = numbers(idSize, count), numbers(offsetSize, count+1)
	return count, ids, starts, body
}

func (w *variantWalker) appendPrimitive(out []byte, primitive variant.PrimitiveType, body []byte) []byte {
	switch primitive {
	case variant.PrimitiveNull:
		return append(out, nullTag)
	case variant.PrimitiveBoolFalse:
		return append(out, falseTag)
	case variant.PrimitiveBoolTrue:
		return append(out, trueTag)
	case variant.PrimitiveInt8, variant.PrimitiveInt16, variant.PrimitiveInt32, variant.PrimitiveInt64:
		return appendInteger(out, integerTag, signed(body[:1<<(primitive-variant.PrimitiveInt8)]))
	case variant.PrimitiveDecimal4, variant.PrimitiveDecimal8:
		return appendDecimal(out, decimal128.FromI64(signed(body[1:][:4<<(primitive-variant.PrimitiveDecimal4)])), int32(body[0]))
	case variant.PrimitiveDecimal16:
		return appendDecimal(out, decimal128.New(signed(body[9:17]), unsigned(body[1:9])), int32(body[0]))
	case variant.PrimitiveFloat:
		return appendFloat(out, float64(math.Float32frombits(uint32(unsigned(body[:4])))))
	case variant.PrimitiveDouble:
		return appendFloat(out, math.Float64frombits(unsigned(body[:8])))
	case variant.PrimitiveString:
		return appendBytes(out, stringTag, body[4:][:unsigned(body[:4])])
	case variant.PrimitiveBinary:
		return appendBytes(out, binaryTag, body[4:][:unsigned(body[:4])])
	case variant.PrimitiveDate:
		return appendInteger(out, dateTag, signed(body[:4]))
	case variant.PrimitiveTimestampMicros:
		return appendInteger(out, timestampTag, signed(body[:8]))
	case variant.PrimitiveTimestampMicrosNTZ:
		return appendInteger(out, timestampNTZTag, signed(body[:8]))
	case variant.PrimitiveTimeMicrosNTZ, variant.PrimitiveTimestampNanos, variant.PrimitiveTimestampNanosNTZ:
		return append(append(out, variantPrimitiveTag, byte(primitive)), body[:8]...)
	case variant.PrimitiveUUID:
		return append(append(out, variantPrimitiveTag, byte(primitive)), body[:16]...)
	default:
		w.bad = true
		return out
	}
}

func unsigned(littleEndian []byte) uint64 {
	var padded [8]byte
	copy(padded[:], littleEndian)
	return binary.LittleEndian.Uint64(padded[:])
}

func signed(littleEndian []byte) int64 {
	spare := 64 - 8*len(littleEndian)
	return int64(unsigned(littleEndian)) << spare >> spare
}
