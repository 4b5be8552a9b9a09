package vector

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/RoaringBitmap/roaring/v2/roaring64"
)

const z85Digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"

var errNotZ85 = errors.New("it is not Z85 text")

func decodeZ85(text string) ([]byte, error) {
	if len(text)%5 != 0 {
		return nil, errNotZ85
	}
	data := make([]byte, 0, len(text)/5*4)
	for ; text != ""; text = text[5:] {
		// Rust's encoder starts a short last group with one # for each missing byte. No whole group starts so.
		missing := 0
		for len(text) == 5 && missing < 3 && text[missing] == '#' {
			missing++
		}
		var word uint64
		for i := missing; i < 5; i++ {
			digit := strings.IndexByte(z85Digits, text[i])
			if word = word*85 + uint64(digit); digit < 0 || word > math.MaxUint32>>(8*missing) {
				return nil, errNotZ85
			}
		}
		data = binary.BigEndian.AppendUint32(data, uint32(word)<<(8*missing))
	}
	return data, nil
}

// A bitmap starts with one of these, and goes on with a 32-bit Roaring bitmap
// for each value of the positions' high half.
const (
	// portableMagic: a 64-bit count, and each bitmap after its high half.
	portableMagic = 1681511377
	// nativeMagic: a 32-bit count, and each bitmap after its length, with no high half left out.
	nativeMagic = 1681511376
)

var errCardinality = errors.New("it does not hold as many rows as the log says")

func decodeBitmap(data []byte, cardinality int64) (positions *roaring64.Bitmap, err error) {
	// The library trusts the bitmaps that it reads, and an inline one has no checksum.
	defer func() {
		if problem := recover(); problem != nil {
			positions, err = nil, fmt.Errorf("its bitmap is malformed: %v", problem)
		}
	}()
	input := bytes.NewReader(data)
	word := func() (n uint32) {
		if err == nil {
			err = binary.Read(input, binary.LittleEndian, &n)
		}
		return n
	}
	magic, buckets := word(), uint64(word())
	if magic == portableMagic {
		buckets |= uint64(word()) << 32
	} else if magic != nativeMagic {
		return nil, fmt.Errorf("its magic number %d is not known", magic)
	}
	collected := collector{positions: roaring64.New(), remaining: cardinality}
	for index := uint64(0); index < buckets && err == nil; index++ {
		high := uint64(word())
		if magic == nativeMagic {
			high = index
		}
		bucket := roaring.New()
		if err == nil {
			_, err = bucket.ReadFrom(input)
		}
		if err == nil {
			err = collected.add(high<<32, bucket)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case input.Len() > 0:
		return nil, errors.New("it goes on after its bitmap")
	case collected.remaining != 0:
		return nil, errCardinality
	}
	collected.positions.RunOptimize()
	return collected.positions, nil
}

// collector copies positions into a bitmap that is known to be well formed.
type collector struct {
	positions *roaring64.Bitmap
	least     uint64 // the lowest position that may come next
	remaining int64
}

func (c *collector) add(high uint64, bucket *roaring.Bitmap) error {
	batch, iterator := make([]uint64, 1024), bucket.ManyIterator()
	for {
		count := iterator.NextMany64(high, batch)
		if count == 0 {
			return nil
		}
		if c.remaining -= int64(count); c.remaining < 0 {
			return errCardinality
		}
		for _, position := range batch[:count] {
			if position < c.least || position > math.MaxInt64 {
				return errors.New("its positions are out of order")
			}
			c.least = position + 1
		}
		c.positions.AddMany(batch[:count])
	}
}
