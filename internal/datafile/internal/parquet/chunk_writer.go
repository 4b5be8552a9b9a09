package parquet

import (
	"bytes"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

const (
	// A page ends once it has this many entries or bytes.
	pageEntries, pageSize = 20_000, 512 << 10
	// Once a dictionary has more than this many values or bytes, later pages do without.
	dictionaryEntries, dictionarySize = 100_000, 1 << 20
	// fairSample is how many values it takes to judge a column.
	fairSample = 1000
)

// ChunkWriter encodes one leaf's rows into chunks of version 1 pages. The first
// page with a fair number of values decides the chunk's encoding.
type ChunkWriter struct {
	leaf    *Node
	encoder *PageEncoder
	pending Entries

	// dictionary is nil until a page has tried one.
	dictionary *dictionary
	// used counts the dictionary's values that pages refer to.
	used int
	// indexing says that pages still use the dictionary; the others use direct.
	indexing, decided bool
	direct            Encoding

	chunk EncodedChunk
	nulls int64
	// consumed counts the bytes of values that have become pages.
	consumed int64
}

// EncodedChunk is a chunk in memory. Its offsets count from its own start.
type EncodedChunk struct {
	Chunk
	Pages  [][]byte
	Bounds Bounds
}

// NewChunkWriter returns a writer for a leaf.
func NewChunkWriter(leaf *Node, encoder *PageEncoder) *ChunkWriter {
	w := &ChunkWriter{leaf: leaf, encoder: encoder}
	w.pending.Values.Reset(leaf.Width())
	w.reset()
	return w
}

func (w *ChunkWriter) reset() {
	if w.indexing && w.dictionary != nil {
		w.encoder.takeBack(w.dictionary)
	}
	w.dictionary = nil
	w.chunk = EncodedChunk{Chunk: Chunk{Type: w.leaf.Type.V, Path: w.leaf.Path, Codec: w.encoder.codec, Encodings: []Encoding{runLength}}}
	w.chunk.Bounds.Values.Reset(w.leaf.Width())
	w.used, w.nulls, w.consumed, w.direct = 0, 0, 0, plain
	w.indexing, w.decided = w.leaf.Type.V != Boolean, w.leaf.Type.V == Boolean
}

// Append adds whole rows, copying them. Nil Defs means that no entry is NULL.
func (w *ChunkWriter) Append(entries Entries) {
	pending := &w.pending
	pending.Count += entries.Count
	pending.Reps = append(pending.Reps, entries.Reps...)
	if entries.Defs == nil {
		fillWith(extend(&pending.Defs, entries.Count), w.leaf.Def)
	}
	pending.Defs = append(pending.Defs, entries.Defs...)
	pending.Values.addAll(entries.Values)
	if pending.Count >= pageEntries || len(pending.Values.Data) >= pageSize {
		w.flush(false)
	}
}

// Size estimates the size that the chunk would have if it ended now.
func (w *ChunkWriter) Size() int64 {
	pending := int64(len(w.pending.Values.Data))
	if w.consumed > 0 {
		pending = pending * w.chunk.Size / w.consumed
	}
	if w.used > 0 {
		used := w.dictionary.values.Slice(0, w.used)
		pending += int64(used.size())
	}
	return w.chunk.Size + pending
}

// Finish returns the chunk and starts an empty one.
func (w *ChunkWriter) Finish() EncodedChunk {
	w.flush(true)
	physical := w.leaf.Type.V
	if w.used > 0 {
		values := w.dictionary.values.Slice(0, w.used)
		w.chunk.Bounds.include(w.leaf, values)
		w.encoder.body = append(w.encoder.body[:0], w.encoder.spell(values, physical, plain)...)
		page := w.seal(pageHeader{Kind: dictionaryPage, Dictionary: thrift.New(dictionaryHeader{Entries: int32(w.used), Encoding: plain})}, plain)
		w.chunk.Pages, w.chunk.DataOffset = slices.Insert(w.chunk.Pages, 0, page), int64(len(page))
	}
	w.chunk.Statistics = w.chunk.Bounds.statistics(w.leaf, w.nulls)
	chunk := w.chunk
	w.reset()
	return chunk
}

// flush turns the pending entries into a page.
func (w *ChunkWriter) flush(last bool) {
	pending, e := &w.pending, w.encoder
	if pending.Count == 0 {
		return
	}
	e.body = e.body[:0]
	e.addLevels(pending.Reps, w.leaf.Rep, false)
	e.addLevels(pending.Defs, w.leaf.Def, bytes.Count(pending.Defs, pending.Defs[:1]) == pending.Count)
	header := dataHeader{Entries: int32(pending.Count), Encoding: w.addValues(last), DefEncoding: runLength, RepEncoding: runLength}
	w.chunk.Pages = append(w.chunk.Pages, w.seal(pageHeader{Kind: dataPage, Data: thrift.New(header)}, header.Encoding))

	w.chunk.Entries += int64(pending.Count)
	w.nulls += int64(pending.Count - pending.Values.Len())
	w.consumed += int64(len(pending.Values.Data))
	pending.Count, pending.Reps, pending.Defs = 0, pending.Reps[:0], pending.Defs[:0]
	pending.Values.Reset(w.leaf.Width())
}

// addValues adds the pending values to the page's body, and says how.
func (w *ChunkWriter) addValues(last bool) Encoding {
	values, e := &w.pending.Values, w.encoder
	if values.Len() == 0 {
		if w.indexing && w.used > 0 {
			e.addIndices(nil, w.used)
			return runLengthDictionary
		}
		return plain
	}
	values.Data = slices.Grow(values.Data, short)
	if w.indexing && w.dictionary == nil && e.looksDistinct(*values) {
		w.chooseDirect()
		w.indexing, w.decided = false, true
	}
	if w.indexing {
		levelsSize := len(e.body)
		if w.dictionary == nil && last {
			w.dictionary = e.lendDictionary(values.Width, values.Len())
		} else if w.dictionary == nil {
			w.dictionary = new(dictionary) // it may be kept for long, so it starts small
			w.dictionary.reset(values.Width, 0)
		}
		e.indices = resize(e.indices, values.Len())
		w.dictionary.number(e.indices, *values)
		e.addIndices(e.indices, w.dictionary.values.Len())
		full := w.dictionary.values.Len() > dictionaryEntries || len(w.dictionary.values.Data) > dictionarySize
		if !w.decided && (last || full || values.Len() >= fairSample) {
			w.decide(len(e.body)-levelsSize, last)
		}
		if w.indexing && !full {
			w.used = w.dictionary.values.Len()
			return runLengthDictionary
		}
		w.indexing, e.body = false, e.body[:levelsSize]
		e.takeBack(w.dictionary)
		w.dictionary = w.dictionary.frozen(w.used)
	}
	w.chunk.Bounds.include(w.leaf, *values)
	e.body = append(e.body, e.spell(*values, w.leaf.Type.V, w.direct)...)
	return w.direct
}

// chooseDirect picks the encoding of pages without a dictionary by trying it on
// the pending values, and returns the size that they take in it.
func (w *ChunkWriter) chooseDirect() int {
	values, physical := w.pending.Values, w.leaf.Type.V
	directSize := len(values.Data) + 4*len(values.Offsets)
	candidate := plain
	switch physical {
	case Int32, Int64:
		candidate = deltaBinaryPacked
	case ByteArray:
		candidate = deltaLengthByteArray
	}
	// Plain is the quickest to read, so another encoding has to save a tenth.
	if candidate != plain && values.Len() >= fairSample {
		if size := len(w.encoder.spell(values, physical, candidate)); size < directSize*9/10 {
			w.direct, directSize = candidate, size
		}
	}
	return directSize
}

// decide picks the chunk's encodings by trying them on the pending values,
// whose indices into the dictionary take indexSize bytes.
func (w *ChunkWriter) decide(indexSize int, last bool) {
	values, known, directSize := &w.pending.Values, &w.dictionary.values, w.chooseDirect()
	dictionaryCost := len(known.Data) + 4*len(known.Offsets)
	if !last && known.Len()-w.used < values.Len()*9/10 {
		dictionaryCost /= 4 // values recur, so later pages will share it
	}
	w.indexing, w.decided = indexSize+dictionaryCost < directSize, true
}

// seal makes a page of the encoder's body and counts it in the chunk.
func (w *ChunkWriter) seal(header pageHeader, encoding Encoding) []byte {
	page, rawSize := w.encoder.seal(header)
	chunk := &w.chunk
	chunk.Size, chunk.RawSize = chunk.Size+int64(len(page)), chunk.RawSize+int64(rawSize)
	if !slices.Contains(chunk.Encodings, encoding) {
		chunk.Encodings = append(chunk.Encodings, encoding)
	}
	index := slices.IndexFunc(chunk.PageCounts, func(c PageCount) bool { return c.Kind == header.Kind && c.Encoding == encoding })
	if index < 0 {
		index, chunk.PageCounts = len(chunk.PageCounts), append(chunk.PageCounts, PageCount{Kind: header.Kind, Encoding: encoding})
	}
	chunk.PageCounts[index].Count++
	return page
}

// PlacedAt describes the chunk as written at an offset of a file.
func (c *EncodedChunk) PlacedAt(offset int64) Chunk {
	placed := c.Chunk
	if placed.DataOffset > 0 {
		placed.DictionaryOffset = offset
	}
	placed.DataOffset += offset
	return placed
}
