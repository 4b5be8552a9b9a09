package parquet

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// PageEncoder holds the codec and scratch memory that one goroutine's
// ChunkWriters share.
type PageEncoder struct {
	codec    Codec
	compress compressor

	indices, widened         []int32
	body, values, compressed []byte
	spare                    *dictionary
}

// NewPageEncoder returns an encoder for a codec, which harder makes slower and tighter.
func NewPageEncoder(codec Codec, harder bool) (*PageEncoder, error) {
	compress, err := codec.compressor(harder)
	return &PageEncoder{codec: codec, compress: compress}, err
}

// looksDistinct reports whether no value recurs in a scattered sample of many.
// A dictionary cannot pay then, and trying one costs more than the encoding.
// The values' data must have spare capacity for a short value.
func (e *PageEncoder) looksDistinct(values Values) bool {
	// Were a tenth of the values repeats, the sample would hold several.
	const meanGap, fewest = 8, 4 * fairSample
	if values.Len() < fewest {
		return false
	}
	random := rand.NewPCG(0, 0) // the same rows give the same file
	sampled := e.lendDictionary(values.Width, values.Len()/meanGap)
	defer e.takeBack(sampled)
	for at, count, seen := 0, values.Len(), int32(0); at < count; at, seen = at+1+int(random.Uint64()%(2*meanGap-1)), seen+1 {
		if sampled.numberOne(values.At(at)) != seen {
			return false
		}
	}
	return true
}

// lendDictionary returns an empty dictionary with room for that many values.
// Chunks of one page need theirs only for a moment, so the leaves of a wide
// table get by with a few between them.
func (e *PageEncoder) lendDictionary(width, expected int) *dictionary {
	lent := e.spare
	if e.spare = nil; lent == nil {
		lent = new(dictionary)
	}
	lent.reset(width, expected)
	return lent
}

func (e *PageEncoder) takeBack(lent *dictionary) { e.spare = lent }

// appendRuns spells numbers as repeated and bit-packed runs.
func appendRuns(data []byte, numbers []int32, width int) []byte {
	// Bit-packed runs hold whole groups, and are not worth ending for a short repeat.
	const group = 8
	worthwhile, packedFrom := max(group, 48/width), 0
	for at := 0; at+worthwhile <= len(numbers); {
		end := at + 1
		if numbers[at] == numbers[at+worthwhile-1] {
			for end < len(numbers) && numbers[end] == numbers[at] {
				end++
			}
		}
		if end-at < worthwhile {
			at += group
			continue
		}
		data = appendRepeat(appendPacked(data, numbers[packedFrom:at], width), numbers[at], end-at, width)
		at, packedFrom = end, end
	}
	return appendPacked(data, numbers[packedFrom:], width)
}

func appendRepeat(data []byte, number int32, count, width int) []byte {
	data = binary.AppendUvarint(data, uint64(count)<<1)
	return binary.LittleEndian.AppendUint32(data, uint32(number))[:len(data)+(width+7)/8]
}

func appendPacked(data []byte, numbers []int32, width int) []byte {
	// Some readers unpack a whole run at once, so runs are kept modest.
	for run := range slices.Chunk(numbers, 504) {
		groups := (len(run) + 7) / 8
		data = appendBits(binary.AppendUvarint(data, uint64(groups)<<1|1), run, width, groups*width)
	}
	return data
}

// appendBits packs numbers into size bytes.
func appendBits(data []byte, numbers []int32, width, size int) []byte {
	end := len(data) + size
	packed := extend(&data, size+bitpack.PaddingInt32)
	clear(packed)
	bitpack.Pack(packed, numbers, uint(width))
	return data[:end]
}

func (e *PageEncoder) widen(small []uint8) []int32 {
	e.widened = resize(e.widened, len(small))
	for i, number := range small {
		e.widened[i] = int32(number)
	}
	return e.widened
}

// addLevels adds levels to the body; same says that all are equal.
func (e *PageEncoder) addLevels(levels []uint8, highest uint8, same bool) {
	if highest == 0 {
		return
	}
	start, width := len(e.body), bits.Len8(highest)
	extend(&e.body, 4)
	if same {
		e.body = appendRepeat(e.body, int32(levels[0]), len(levels), width)
	} else {
		e.body = appendRuns(e.body, e.widen(levels), width)
	}
	binary.LittleEndian.PutUint32(e.body[start:], uint32(len(e.body)-start-4))
}

// addIndices adds references to a dictionary of that many values to the body.
func (e *PageEncoder) addIndices(indices []int32, known int) {
	width := max(1, bits.Len(uint(known-1)))
	e.body = appendRuns(append(e.body, byte(width)), indices, width)
}

// spell encodes values without a dictionary. The result lasts until the next call.
func (e *PageEncoder) spell(values Values, physical Type, encoding Encoding) []byte {
	var err error
	switch {
	case encoding == deltaBinaryPacked && physical == Int32:
		e.values, err = new(delta.BinaryPackedEncoding).EncodeInt32(e.values, View[int32](values))
	case encoding == deltaBinaryPacked:
		e.values, err = new(delta.BinaryPackedEncoding).EncodeInt64(e.values, View[int64](values))
	case encoding == deltaLengthByteArray:
		e.values, err = new(delta.LengthByteArrayEncoding).EncodeByteArray(e.values, values.Data, unsafecast.Slice[uint32](values.Offsets))
	case physical == Boolean:
		e.values = appendBits(e.values[:0], e.widen(values.Data), 1, (values.Len()+7)/8)
	case physical == ByteArray:
		e.values = e.values[:0]
		for i := range values.Len() {
			value := values.At(i)
			e.values = append(binary.LittleEndian.AppendUint32(e.values, uint32(len(value))), value...)
		}
	default:
		return values.Data
	}
	if err != nil {
		panic(err) // any numbers and well-formed offsets can be encoded
	}
	return e.values
}

// seal compresses the body into a page, and also returns the page's raw size.
func (e *PageEncoder) seal(header pageHeader) ([]byte, int) {
	e.compressed = e.compress(e.compressed[:cap(e.compressed)], e.body)
	header.RawSize, header.Size = int32(len(e.body)), int32(len(e.compressed))
	header.Checksum = thrift.New(int32(crc32.ChecksumIEEE(e.compressed)))
	head := encode(&header)
	return append(slices.Clip(head), e.compressed...), len(head) + len(e.body)
}
