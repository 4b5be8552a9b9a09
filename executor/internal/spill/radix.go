package spill

import (
	"bytes"
	"slices"

	"github.com/lakesql/lakesql/internal/batch"
)

// entry is a row and the eight bytes of its key that are being sorted on.
type entry struct {
	word uint64
	ref  batch.Ref
}

const (
	// radixOverhead is the bytes that sorting takes for each row: two entries and a Ref.
	radixOverhead = 40
	// fewEntries is the count below which comparing beats counting.
	fewEntries = 48
)

// keyBlocks holds the keys of several batches.
type keyBlocks []keyBlock

func (k keyBlocks) key(ref batch.Ref) []byte { return k[ref.Batch].key(ref.Row) }

// order returns all count rows in order of key; equal ones keep their order.
func (k keyBlocks) order(count int64) []batch.Ref {
	entries := make([]entry, 0, count)
	for b, block := range k {
		for row := range len(block.starts) - 1 {
			entries = append(entries, entry{ref: batch.Ref{Batch: int32(b), Row: int32(row)}})
		}
	}
	k.sort(entries, make([]entry, count), 0)
	refs := make([]batch.Ref, count)
	for i, sorted := range entries {
		refs[i] = sorted.ref
	}
	return refs
}

// sort orders entries whose keys agree before an offset: by the first eight
// bytes in which any differ, and then each tie by the bytes after those.
func (k keyBlocks) sort(entries, scratch []entry, offset int) {
	if len(entries) < fewEntries {
		slices.SortStableFunc(entries, func(a, b entry) int { return bytes.Compare(k.key(a.ref)[offset:], k.key(b.ref)[offset:]) })
		return
	}
	first := k.key(entries[0].ref)[offset:]
	shared := first
	for i := 1; i < len(entries) && len(shared) > 0; i++ {
		shared = shared[:SharedPrefix(shared, k.key(entries[i].ref)[offset:])]
	}
	if len(shared) == len(first) {
		return // no key is a prefix of another, so all are equal
	}
	offset += len(shared)
	longest := 0
	for i := range entries {
		key := k.key(entries[i].ref)
		entries[i].word, longest = Word(key, offset), max(longest, len(key))
	}
	sortWords(entries, scratch)
	if offset += 8; longest <= offset {
		return
	}
	for start, end := 0, 0; start < len(entries); start = end {
		for end < len(entries) && entries[end].word == entries[start].word {
			end++
		}
		if end-start > 1 && len(k.key(entries[start].ref)) > offset {
			k.sort(entries[start:end], scratch, offset)
		}
	}
}

// sortWords is a stable radix sort that skips the bytes in which no words differ.
func sortWords(entries, scratch []entry) {
	var varying uint64
	for _, item := range entries {
		varying |= item.word ^ entries[0].word
	}
	from, to := entries, scratch[:len(entries)]
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var places [256]int
		for _, item := range from {
			places[byte(item.word>>shift)]++
		}
		next := 0
		for digit, count := range places {
			places[digit], next = next, next+count
		}
		for _, item := range from {
			digit := byte(item.word >> shift)
			to[places[digit]] = item
			places[digit]++
		}
		from, to = to, from
	}
	if &from[0] != &entries[0] {
		copy(entries, from)
	}
}
