package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
)

// dictionary numbers distinct values in order of arrival. Looking values up is
// most of the cost of writing, so this is a hash table made for the job: a
// short value is its own key, and is neither hashed byte by byte nor compared.
type dictionary struct {
	values Values
	keys   []key
	// slots holds 1 + the number of a value, or 0. It is at most a quarter full.
	slots []int32
}

// key is a short value padded with zeros, or the hash of a longer one.
type key struct {
	low, high uint64
	length    int
}

var (
	longSeed = maphash.MakeSeed()
	// shortMasks keeps the first n bytes of two words.
	shortMasks = func() (masks [short + 1][2]uint64) {
		for n := range masks {
			masks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
		}
		return masks
	}()
)

func (k key) hash() uint64 {
	high, low := bits.Mul64(k.low^0x9e3779b97f4a7c15, k.high^0xd1b54a32d192ed03+uint64(k.length))
	return (high ^ low) * 0x9e3779b97f4a7c15 >> 32
}

// reset empties the dictionary, and makes room for about that many values.
func (d *dictionary) reset(width, expected int) {
	d.values.Reset(width)
	d.keys = d.keys[:0]
	d.rehash(max(1024, 1<<bits.Len(uint(4*expected))))
}

// frozen returns a copy of the first values, without the memory for looking them
// up, which adds up over a wide table.
func (d *dictionary) frozen(count int) *dictionary {
	kept := new(dictionary)
	kept.values.Reset(d.values.Width)
	kept.values.addAll(d.values.Slice(0, count))
	return kept
}

func (d *dictionary) rehash(size int) {
	d.slots = resize(d.slots, size)
	clear(d.slots)
	for number, k := range d.keys {
		slot := int(k.hash()) & (size - 1)
		for d.slots[slot] != 0 {
			slot = (slot + 1) & (size - 1)
		}
		d.slots[slot] = int32(number + 1)
	}
}

// number fills indices with each value's number, adding new values. The values'
// data must have spare capacity for a short value.
func (d *dictionary) number(indices []int32, values Values) {
	data := values.Data[:len(values.Data)+short]
	for i := 0; i < len(indices); i++ {
		switch values.Width {
		case 0:
			i += d.numberKnownBytes(indices[i:], data, values.Offsets[i:])
		case 4:
			i += numberKnown(d, indices[i:], View[uint32](values)[i:], 4)
		case 8:
			i += numberKnown(d, indices[i:], View[uint64](values)[i:], 8)
		}
		if i < len(indices) {
			indices[i] = d.numberOne(values.At(i))
		}
	}
}

// numberKnown numbers values up to the first new one, and counts them. Nearly
// all values pass through here or through numberKnownBytes, whose loops make no
// calls and so stay in registers.
func numberKnown[T uint32 | uint64](d *dictionary, indices []int32, numbers []T, width int) int {
	slots, keys := d.slots, d.keys
	for i, value := range numbers[:len(indices)] {
		for slot := int(key{low: uint64(value), length: width}.hash()); ; slot++ {
			number := slots[slot&(len(slots)-1)] - 1
			if number < 0 {
				return i
			}
			if keys[number].low == uint64(value) {
				indices[i] = number
				break
			}
		}
	}
	return len(indices)
}

// numberKnownBytes is numberKnown for byte arrays. It also stops at a long one.
func (d *dictionary) numberKnownBytes(indices []int32, data []byte, offsets []int32) int {
	slots, keys, start := d.slots, d.keys, int(offsets[0])
	for i, end := range offsets[1:][:len(indices)] {
		length := int(end) - start
		if uint(length) > short {
			return i
		}
		k := shortKey((*[short]byte)(data[start:start+short]), length)
		for slot := int(k.hash()); ; slot++ {
			number := slots[slot&(len(slots)-1)] - 1
			if number < 0 {
				return i
			}
			if known := &keys[number]; (known.low^k.low)|(known.high^k.high)|uint64(known.length^length) == 0 {
				indices[i] = number
				break
			}
		}
		start = int(end)
	}
	return len(indices)
}

func shortKey(words *[short]byte, length int) key {
	mask := &shortMasks[length]
	return key{binary.LittleEndian.Uint64(words[:]) & mask[0], binary.LittleEndian.Uint64(words[8:]) & mask[1], length}
}

// numberOne finds or adds any value.
func (d *dictionary) numberOne(value []byte) int32 {
	k := key{length: len(value)}
	if len(value) <= short {
		k = shortKey((*[short]byte)(value[:short]), len(value))
	} else {
		k.low = maphash.Bytes(longSeed, value)
	}
	for slot := int(k.hash()); ; slot++ {
		slot &= len(d.slots) - 1
		number := d.slots[slot] - 1
		if number < 0 {
			return d.add(slot, k, value)
		}
		if d.keys[number] == k && (len(value) <= short || bytes.Equal(d.values.At(int(number)), value)) {
			return number
		}
	}
}

func (d *dictionary) add(slot int, k key, value []byte) int32 {
	d.values.Add(value)
	d.keys = append(d.keys, k)
	d.slots[slot] = int32(len(d.keys))
	if 4*len(d.keys) > len(d.slots) {
		d.rehash(2 * len(d.slots))
	}
	return int32(len(d.keys) - 1)
}
