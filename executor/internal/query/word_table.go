package query

import "unsafe"

// wordTable maps words to numbers by open addressing. With millions of keys it
// is smaller and faster than a Go map, and its size is known.
type wordTable struct {
	slots []wordSlot
	// shift leaves as many of a hash's top bits as it takes to index slots.
	shift uint8
	used  int
}

// wordSlot holds its word in halves, which spares it padding. The zero value is free.
type wordSlot struct {
	low, high uint32
	idPlusOne int32
}

func (s *wordSlot) taken() bool  { return s.idPlusOne != 0 }
func (s *wordSlot) id() int32    { return s.idPlusOne - 1 }
func (s *wordSlot) word() uint64 { return uint64(s.high)<<32 | uint64(s.low) }

func newWordTable() wordTable {
	const bits = 8
	return wordTable{slots: make([]wordSlot, 1<<bits), shift: 64 - bits}
}

func (t *wordTable) size() int64 { return int64(len(t.slots)) * int64(unsafe.Sizeof(wordSlot{})) }

// find returns the slot that holds the word, or the free one where it belongs.
func (t *wordTable) find(word uint64) *wordSlot {
	// Two rounds, because one leaves words with certain strides in long runs.
	const goldenRatio = 0x9E3779B97F4A7C15
	hash := word * goldenRatio
	hash = (hash ^ hash>>32) * goldenRatio
	for at := int(hash >> t.shift); ; at = (at + 1) & (len(t.slots) - 1) {
		if slot := &t.slots[at]; !slot.taken() || slot.word() == word {
			return slot
		}
	}
}

// fill takes the free slot that find has just returned.
func (t *wordTable) fill(slot *wordSlot, word uint64, id int32) {
	*slot = wordSlot{low: uint32(word), high: uint32(word >> 32), idPlusOne: id + 1}
	if t.used++; t.used <= len(t.slots)/4*3 {
		return
	}
	old := t.slots
	t.slots, t.shift = make([]wordSlot, 2*len(old)), t.shift-1
	for _, moved := range old {
		if moved.taken() {
			*t.find(moved.word()) = moved
		}
	}
}
