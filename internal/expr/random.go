package expr

import "math/bits"

// xorShift draws the numbers that Spark's rand gives in its first partition.
type xorShift uint64

// newXorShift spreads a seed over all 64 bits, since small ones would start badly.
func newXorShift(seed uint64) xorShift {
	const firstSalt = 0x3c074a61
	low := murmur3(seed, firstSalt)
	return xorShift(murmur3(seed, low))<<32 | xorShift(low)
}

// murmur3 is the 32-bit MurmurHash3 of a value's big-endian bytes.
func murmur3(value uint64, hash uint32) uint32 {
	for _, half := range [...]uint32{uint32(value >> 32), uint32(value)} {
		hash ^= bits.RotateLeft32(bits.ReverseBytes32(half)*0xcc9e2d51, 15) * 0x1b873593
		hash = bits.RotateLeft32(hash, 13)*5 + 0xe6546b64
	}
	hash ^= 8 // the length
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return hash ^ hash>>16
}

func (x *xorShift) nextBits(count int) uint64 {
	*x ^= *x << 21
	*x ^= *x >> 35
	*x ^= *x << 4
	return uint64(*x) & (1<<count - 1)
}

// nextDouble returns a number from 0 up to 1.
func (x *xorShift) nextDouble() float64 {
	high := x.nextBits(26)
	return float64(high<<27|x.nextBits(27)) / (1 << 53)
}
