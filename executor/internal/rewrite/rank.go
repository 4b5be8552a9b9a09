package rewrite

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/lakesql/lakesql/executor/internal/spill"
)

// maxRankedKey cuts long sort keys, which bounds the sample's memory. File
// statistics keep far shorter prefixes.
const maxRankedKey = 128

// ranker maps the values of one column to ranks of a given number of bits, so
// that ranks are spread evenly whatever the type and however skewed the values.
// A larger value never has a lower rank.
type ranker struct {
	// bounds are distinct sort keys at quantiles of a sample. A key above
	// bounds[i-1] and up to bounds[i] has ranks[i].
	bounds [][]byte
	ranks  []uint32
	// Bounds other than NULL's share prefix, and words has the eight bytes after
	// it, which settle most comparisons.
	nulls  int
	prefix []byte
	words  []uint64
}

// newRanker takes the sort keys of a sample that is not empty.
func newRanker(sample [][]byte, rankBits int) *ranker {
	sorted, steps := slices.SortedFunc(slices.Values(sample), bytes.Compare), 1<<rankBits
	quantile := func(step int) []byte { return sorted[((step+1)*len(sorted)-1)/steps] }
	r := &ranker{}
	for first, end := 0, 0; first < steps; first = end {
		for end < steps && bytes.Equal(quantile(end), quantile(first)) {
			end++
		}
		r.bounds, r.ranks = append(r.bounds, bytes.Clone(quantile(first))), append(r.ranks, uint32(first+end-1)/2)
	}
	r.ranks = append(r.ranks, uint32(steps-1))
	if spill.IsNull(r.bounds[0]) && len(r.bounds) > 1 {
		r.nulls = 1
	}
	lowest := r.bounds[r.nulls]
	r.prefix = lowest[:spill.SharedPrefix(lowest, r.bounds[len(r.bounds)-1])]
	for _, bound := range r.bounds[r.nulls:] {
		r.words = append(r.words, spill.Word(bound, len(r.prefix)))
	}
	return r
}

// coarsen returns a ranker that keeps each key on its side of each border, and
// drops the other bounds so as to have fewer to search.
func (r *ranker) coarsen(borders []uint32) *ranker {
	coarse := &ranker{nulls: r.nulls, prefix: r.prefix}
	for i, bound := range r.bounds {
		if i <= r.nulls || slices.ContainsFunc(borders, func(border uint32) bool { return r.ranks[i] < border && border <= r.ranks[i+1] }) {
			coarse.bounds, coarse.ranks = append(coarse.bounds, bound), append(coarse.ranks, r.ranks[i])
			if i >= r.nulls {
				coarse.words = append(coarse.words, r.words[i-r.nulls])
			}
		}
	}
	coarse.ranks = append(coarse.ranks, r.ranks[len(r.bounds)])
	return coarse
}

// rankAll ranks the first count rows. It encodes keys some way ahead, because
// the processor stalls on loading a word that it has only just stored in parts.
func (r *ranker) rankAll(encode spill.KeyEncoder, count int) []uint32 {
	const ahead = 64
	ranks := make([]uint32, count)
	var keys []byte
	var starts [ahead + 1]int
	for first := 0; first < count; first += ahead {
		part := ranks[first:min(first+ahead, count)]
		keys = keys[:0]
		for i := range part {
			keys = encode(keys, first+i)
			starts[i+1] = len(keys)
		}
		for i := range part {
			part[i] = r.rank(keys[starts[i]:starts[i+1]])
		}
	}
	return ranks
}

func (r *ranker) rank(key []byte) uint32 {
	key = key[:min(len(key), maxRankedKey)]
	low, high := 0, len(r.bounds)
	if bytes.HasPrefix(key, r.prefix) && !spill.IsNull(key) {
		word := spill.Word(key, len(r.prefix))
		first := countBelow(r.words, word)
		if first == len(r.words) || r.words[first] != word {
			return r.ranks[r.nulls+first]
		}
		low = r.nulls + first
		if first+1 == len(r.words) || r.words[first+1] != word {
			high = low + 1
		}
	}
	index, _ := slices.BinarySearchFunc(r.bounds[low:high], key, bytes.Compare)
	return r.ranks[low+index]
}

// countBelow counts the sorted words that are less than word. It runs for every
// row, and has no branch for the processor to guess wrong.
func countBelow(words []uint64, word uint64) int {
	base := 0
	for length := len(words); length > 1; {
		half := length / 2
		_, less := bits.Sub64(words[base+half-1], word, 0)
		base, length = base+half&-int(less), length-half
	}
	_, less := bits.Sub64(words[base], word, 0)
	return base + int(less)
}

// curve gives each row, by its ranks, a place on the Z-order or the Hilbert curve.
type curve struct {
	first turn
	// levels is nil for the Z-order curve.
	levels hilbertLevels
	// The kept high bits of each rank fit the place, and the dropped do not.
	kept, dropped int
	// spread moves the bits of a rank apart, to make room for the other columns'.
	spread []int64
}

func newCurve(columns, rankBits int, hilbert bool) curve {
	kept := min(rankBits, 63/columns)
	c := curve{first: firstTurn(columns, hilbert), kept: kept, dropped: rankBits - kept, spread: make([]int64, 1<<kept)}
	for rank := 1; rank < len(c.spread); rank++ {
		c.spread[rank] = c.spread[rank>>1]<<columns | int64(rank&1)
	}
	if hilbert {
		c.levels = newHilbertLevels(columns)
	}
	return c
}

// places interleaves the bits of each row's ranks, the first column's highest,
// which is the Z-order. The Hilbert order is worked out from that.
func (c curve) places(ranks [][]uint32) []int64 {
	places := make([]int64, len(ranks[0]))
	for _, column := range ranks {
		for row, rank := range column {
			places[row] = places[row]<<1 | c.spread[rank>>c.dropped]
		}
	}
	if c.levels != nil {
		c.levels.bend(places, len(ranks), c.kept)
	}
	return places
}
