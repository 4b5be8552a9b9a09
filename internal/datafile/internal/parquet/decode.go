package parquet

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding/delta"
)

// decoder holds the scratch memory for decoding pages.
type decoder struct {
	padded   []byte
	unpacked []int32
	data     []byte
	offsets  []uint32
}

// decodeRuns fills into from Parquet's mix of repeated and bit-packed runs.
func decodeRuns[T uint8 | int32](d *decoder, into []T, data []byte, width int) error {
	if width > 32 {
		return fmt.Errorf("a page packs values into %d bits", width)
	}
	if width == 0 {
		clear(into)
		return nil
	}
	for len(into) > 0 {
		header, n := binary.Uvarint(data)
		if n <= 0 || header>>1 > 1<<31 {
			return errPageShort
		}
		data = data[n:]
		count, size := min(int(header>>1), len(into)), (width+7)/8
		packed := header&1 == 1
		if packed {
			count = min(8*int(header>>1), len(into))
			size = (count*width + 7) / 8
		}
		if size > len(data) {
			return errPageShort
		}
		if packed {
			unpack(d, into[:count], data, size, width)
		} else {
			var value [4]byte
			copy(value[:], data[:size])
			fillWith(into[:count], T(binary.LittleEndian.Uint32(value[:])))
		}
		into, data = into[count:], data[size:]
	}
	return nil
}

// unpack reads the first size bytes of data; the library may look a little further.
func unpack[T uint8 | int32](d *decoder, into []T, data []byte, size, width int) {
	if len(data) < size+bitpack.PaddingInt32 {
		d.padded = resize(d.padded, size+bitpack.PaddingInt32)
		copy(d.padded, data[:size])
		data = d.padded
	}
	if whole := unsafecast.Slice[int32](into); len(whole) == len(into) {
		bitpack.Unpack(whole, data, uint(width))
		return
	}
	d.unpacked = resize(d.unpacked, len(into))
	bitpack.Unpack(d.unpacked, data, uint(width))
	for i, value := range d.unpacked {
		into[i] = T(value)
	}
}

// decodeLevels reads the levels that open a version 1 page, and returns the rest.
func (d *decoder) decodeLevels(into []uint8, data []byte, encoding Encoding, highest uint8) ([]byte, error) {
	width := bits.Len8(highest)
	switch {
	case encoding == runLength && len(data) >= 4:
		if end := 4 + int(binary.LittleEndian.Uint32(data)); end <= len(data) {
			return data[end:], decodeRuns(d, into, data[4:end], width)
		}
	case encoding == bitPacked && 8*len(data) >= width*len(into):
		clear(into)
		for bit := range width * len(into) {
			into[bit/width] = into[bit/width]<<1 | data[bit/8]>>(7-bit%8)&1
		}
		return data[(width*len(into)+7)/8:], nil
	}
	return nil, errPageShort
}

// decodeValues appends count values that do not refer to a dictionary.
func (d *decoder) decodeValues(into *Values, physical Type, encoding Encoding, data []byte, count int) error {
	switch {
	case count == 0:
		return nil
	case encoding == plain && physical == ByteArray:
		return decodePlainBytes(into, data, count)
	case encoding == plain && physical == Boolean:
		if count > 8*len(data) {
			return errPageShort
		}
		unpack(d, extend(&into.Data, count), data, (count+7)/8, 1)
		return nil
	case encoding == runLength && physical == Boolean:
		_, err := d.decodeLevels(extend(&into.Data, count), data, runLength, 1)
		return err
	case encoding == plain, encoding == byteStreamSplit && physical != ByteArray:
		return decodeFixed(into, encoding, data, count)
	case encoding == deltaBinaryPacked && (physical == Int32 || physical == Int64),
		encoding == deltaLengthByteArray && physical == ByteArray,
		encoding == deltaByteArray && physical >= ByteArray:
		return d.decodeDelta(into, physical, encoding, data, count)
	default:
		return Unsupportedf("encoding %d of %s values is not supported", encoding, physical)
	}
}

func decodeFixed(into *Values, encoding Encoding, data []byte, count int) error {
	width := into.Width
	if count*width > len(data) {
		return errPageShort
	}
	if encoding == plain {
		into.Data = append(into.Data, data[:count*width]...)
		return nil
	}
	joined, stride := extend(&into.Data, count*width), len(data)/width
	for stream := range width {
		for i, part := range data[stream*stride:][:count] {
			joined[i*width+stream] = part
		}
	}
	return nil
}

func decodePlainBytes(into *Values, data []byte, count int) error {
	if count > len(data)/4 {
		return errPageShort
	}
	at, ends := len(into.Data), extend(&into.Offsets, count)
	extend(&into.Data, len(data)+short)
	joined, from := into.Data, 0
	for i := range ends {
		if from+4 > len(data) {
			return errPageShort
		}
		length := int(binary.LittleEndian.Uint32(data[from:]))
		from += 4
		switch {
		case length <= short && from+short <= len(data):
			*(*[short]byte)(joined[at:]) = [short]byte(data[from:])
		case length <= len(data)-from:
			copy(joined[at:], data[from:from+length])
		default:
			return errPageShort
		}
		from, at = from+length, at+length
		ends[i] = int32(at)
	}
	into.Data = joined[:at]
	return nil
}

func (d *decoder) decodeDelta(into *Values, physical Type, encoding Encoding, data []byte, count int) error {
	if err := checkDeltaCounts(encoding, data, count); err != nil {
		return err
	}
	var err error
	switch {
	case physical == Int32:
		d.unpacked, err = new(delta.BinaryPackedEncoding).DecodeInt32(d.unpacked, data)
		d.data = append(d.data[:0], unsafecast.Slice[byte](d.unpacked)...)
	case physical == Int64:
		var numbers []int64
		numbers, err = new(delta.BinaryPackedEncoding).DecodeInt64(unsafecast.Slice[int64](slices.Grow(d.data[:0], 8*count)), data)
		d.data = unsafecast.Slice[byte](numbers)
	case physical == FixedLenByteArray:
		d.data, err = new(delta.ByteArrayEncoding).DecodeFixedLenByteArray(d.data, data, into.Width)
	case encoding == deltaByteArray:
		d.data, d.offsets, err = new(delta.ByteArrayEncoding).DecodeByteArray(d.data, data, d.offsets)
	default:
		d.data, d.offsets, err = new(delta.LengthByteArrayEncoding).DecodeByteArray(d.data, data, d.offsets)
	}
	if err != nil {
		return err
	}
	decoded := Values{Width: into.Width, Data: d.data, Offsets: unsafecast.Slice[int32](d.offsets)}
	if decoded.Len() != count {
		return errPageShort
	}
	into.addAll(decoded)
	return nil
}
