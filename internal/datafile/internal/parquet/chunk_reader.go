package parquet

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// ChunkReader streams the rows of one chunk, decoding a page at a time.
type ChunkReader struct {
	leaf    *Node
	codec   Codec
	scanner pageScanner
	decoder decoder
	page    []byte

	dictionary Values
	// longest is the length of the dictionary's longest value.
	longest int

	// What is decoded. The values that indices picks come before those of values.
	reps, defs []uint8
	indices    []int32
	values     Values
	// How much of that has been taken.
	takenEntries, takenIndices, takenValues int
	// What is left: entries, rows begun, and about how many bytes of values.
	entries, rows, size int
}

// Small files have a page or two per chunk, so buffers must outlive chunks to be reused.
var chunkReaders = sync.Pool{New: func() any { return new(ChunkReader) }}

// OpenChunk starts on a chunk. If its bytes are already in memory they are
// passed as loaded, and file is not read.
func OpenChunk(leaf *Node, chunk *Chunk, file io.ReaderAt, loaded []byte) *ChunkReader {
	r := chunkReaders.Get().(*ChunkReader)
	*r = ChunkReader{
		leaf: leaf, codec: chunk.Codec, scanner: r.scanner, decoder: r.decoder, page: r.page, dictionary: r.dictionary,
		reps: r.reps[:0], defs: r.defs[:0], indices: r.indices[:0], values: r.values,
	}
	r.scanner.open(file, chunk, loaded)
	r.dictionary.Reset(leaf.Width())
	r.values.Reset(leaf.Width())
	return r
}

// Close gives up the reader's memory for reuse.
func (r *ChunkReader) Close() {
	r.leaf, r.scanner.file, r.scanner.unread = nil, nil, nil
	chunkReaders.Put(r)
}

// Exhausted reports whether every entry has been taken.
func (r *ChunkReader) Exhausted() bool { return r.entries == 0 && r.scanner.entries == 0 }

// Prepare decodes up to that many rows, and returns how many may be taken: at
// least one, and beyond that only as many as hold about size bytes.
func (r *ChunkReader) Prepare(rows, size int) (int, error) {
	for r.wholeRows() < rows && (r.size < size || r.wholeRows() < 1) {
		if r.scanner.entries == 0 {
			return 0, errors.New("a column has fewer rows than its row group")
		}
		if err := r.readPage(); err != nil {
			return 0, err
		}
	}
	ready := r.wholeRows()
	if r.size > size {
		ready = max(1, ready*size/r.size)
	}
	return min(rows, ready), nil
}

// wholeRows leaves out a last row that the next page may continue.
func (r *ChunkReader) wholeRows() int {
	if r.leaf.Rep > 0 && r.scanner.entries > 0 {
		return r.rows - 1
	}
	return r.rows
}

// Take returns prepared rows. The values are the caller's to keep, but the
// levels last only until the next Prepare.
func (r *ChunkReader) Take(rows int) (Entries, error) {
	taken := Entries{Count: rows}
	if r.leaf.Rep > 0 {
		taken.Reps = firstRows(r.reps[r.takenEntries:], rows)
		taken.Count = len(taken.Reps)
	}
	present := taken.Count
	if r.leaf.Def > 0 {
		taken.Defs = r.defs[r.takenEntries:][:taken.Count]
		present = bytes.Count(taken.Defs, []byte{r.leaf.Def})
	}
	indices := r.indices[r.takenIndices:]
	indices = indices[:min(present, len(indices))]
	direct := r.values.Slice(r.takenValues, r.takenValues+present-len(indices))
	size := r.expandedSize(indices) + direct.size()
	if size > math.MaxInt32 {
		return taken, errTooLarge
	}
	if r.values.Width == 0 {
		taken.Values.Offsets = make([]int32, 0, present+1)
	}
	taken.Values.Reset(r.values.Width)
	if len(indices) > 0 {
		taken.Values.Gather(r.dictionary, indices)
	}
	taken.Values.addAll(direct)

	r.takenEntries, r.takenIndices, r.takenValues = r.takenEntries+taken.Count, r.takenIndices+len(indices), r.takenValues+direct.Len()
	r.entries, r.rows, r.size = r.entries-taken.Count, r.rows-rows, r.size-size
	return taken, nil
}

var errTooLarge = Unsupportedf("a few rows of one column hold more than 2 GiB")

func firstRows(reps []uint8, rows int) []uint8 {
	for i, rep := range reps {
		if rep == 0 {
			if rows == 0 {
				return reps[:i]
			}
			rows--
		}
	}
	return reps
}

// size counts the bytes of the values.
func (v *Values) size() int {
	if v.Width > 0 {
		return len(v.Data)
	}
	return int(v.Offsets[len(v.Offsets)-1] - v.Offsets[0])
}

// expandedSize bounds the bytes that indices stand for, exactly if they may be many.
func (r *ChunkReader) expandedSize(indices []int32) int {
	if r.longest <= 4*short || r.dictionary.Width > 0 {
		return r.longest * len(indices)
	}
	size := 0
	for _, index := range indices {
		size += int(r.dictionary.Offsets[index+1] - r.dictionary.Offsets[index])
	}
	return size
}

func (r *ChunkReader) dropTaken() {
	if r.leaf.Rep > 0 {
		r.reps = append(r.reps[:0], r.reps[r.takenEntries:]...)
	}
	if r.leaf.Def > 0 {
		r.defs = append(r.defs[:0], r.defs[r.takenEntries:]...)
	}
	r.indices = append(r.indices[:0], r.indices[r.takenIndices:]...)
	r.values.dropFirst(r.takenValues)
	r.takenEntries, r.takenIndices, r.takenValues = 0, 0, 0
}

func (r *ChunkReader) readPage() error {
	p, err := r.scanner.scan()
	if err != nil {
		return err
	}
	if p.Kind == dictionaryPage {
		return r.readDictionary(&p)
	}
	if p.entries == 0 {
		return nil
	}
	if p.entries > mostPageEntries {
		return Unsupportedf("a page holds more than %d values, which is not supported", mostPageEntries)
	}
	r.dropTaken()
	var reps, defs []uint8
	if r.leaf.Rep > 0 {
		reps = extend(&r.reps, p.entries)
	}
	if r.leaf.Def > 0 {
		defs = extend(&r.defs, p.entries)
	}
	open, encoding := r.openPage, p.Data.V.Encoding
	if p.Kind == dataPageV2 {
		open, encoding = r.openPageV2, p.DataV2.V.Encoding
	}
	data, err := open(&p, reps, defs)
	if err != nil {
		return err
	}
	rows, present := p.entries, p.entries
	if r.leaf.Rep > 0 {
		rows = bytes.Count(reps, []byte{0})
	}
	if r.leaf.Def > 0 {
		present = bytes.Count(defs, []byte{r.leaf.Def})
	}
	if r.leaf.Rep > 0 && (r.reps[0] != 0 || slices.Max(reps) > r.leaf.Rep) || r.leaf.Def > 1 && slices.Max(defs) > r.leaf.Def {
		return errors.New("a page has levels that do not fit the schema")
	}
	r.entries, r.rows = r.entries+p.entries, r.rows+rows
	return r.readValues(encoding, data, present)
}

func (r *ChunkReader) decompress(data []byte, size int) ([]byte, error) {
	if r.codec == Uncompressed {
		return data, nil
	}
	if err := r.codec.checkYield(data, size); err != nil {
		return nil, err
	}
	r.page = resize(r.page, size)
	return r.page, r.codec.decompress(r.page, data)
}

// openPage fills in the levels of a version 1 page and returns its values' bytes.
func (r *ChunkReader) openPage(p *page, reps, defs []uint8) ([]byte, error) {
	data, err := r.decompress(p.body, int(p.RawSize))
	if err == nil && r.leaf.Rep > 0 {
		data, err = r.decoder.decodeLevels(reps, data, p.Data.V.RepEncoding, r.leaf.Rep)
	}
	if err == nil && r.leaf.Def > 0 {
		data, err = r.decoder.decodeLevels(defs, data, p.Data.V.DefEncoding, r.leaf.Def)
	}
	return data, err
}

func (r *ChunkReader) openPageV2(p *page, reps, defs []uint8) ([]byte, error) {
	header := p.DataV2.V
	defStart, valueStart := int(header.RepSize), int(header.RepSize)+int(header.DefSize)
	if defStart < 0 || valueStart < defStart || valueStart > min(len(p.body), int(p.RawSize)) {
		return nil, errPageSize
	}
	if err := decodeRuns(&r.decoder, reps, p.body[:defStart], bits.Len8(r.leaf.Rep)); err != nil {
		return nil, err
	}
	if err := decodeRuns(&r.decoder, defs, p.body[defStart:valueStart], bits.Len8(r.leaf.Def)); err != nil {
		return nil, err
	}
	if header.Compressed.Valid && !header.Compressed.V {
		return p.body[valueStart:], nil
	}
	return r.decompress(p.body[valueStart:], int(p.RawSize)-valueStart)
}

func (r *ChunkReader) readDictionary(p *page) error {
	header := p.Dictionary.V
	if r.dictionary.Len() > 0 || header.Entries < 0 || header.Encoding != plain && header.Encoding != plainDictionary {
		return errors.New("a dictionary page is damaged")
	}
	data, err := r.decompress(p.body, int(p.RawSize))
	if err != nil {
		return err
	}
	if err := r.decoder.decodeValues(&r.dictionary, r.leaf.Type.V, plain, data, int(header.Entries)); err != nil {
		return err
	}
	r.longest = r.dictionary.Width
	for i := 1; i < len(r.dictionary.Offsets); i++ {
		r.longest = max(r.longest, int(r.dictionary.Offsets[i]-r.dictionary.Offsets[i-1]))
	}
	if r.dictionary.Width == 0 {
		clear(extend(&r.dictionary.Data, short)) // lets Gather move the last values as words too
	}
	return nil
}

func (r *ChunkReader) readValues(encoding Encoding, data []byte, count int) error {
	var err error
	before := r.values.size()
	switch {
	case count == 0:
	case encoding == plainDictionary || encoding == runLengthDictionary:
		err = r.readIndices(data, count)
	default:
		err = r.decoder.decodeValues(&r.values, r.leaf.Type.V, encoding, data, count)
	}
	if err != nil {
		return err
	}
	if len(r.values.Data) > math.MaxInt32 {
		return errTooLarge
	}
	r.size += r.values.size() - before
	return nil
}

func (r *ChunkReader) readIndices(data []byte, count int) error {
	if len(data) == 0 {
		return errPageShort
	}
	indices := extend(&r.indices, count)
	if err := decodeRuns(&r.decoder, indices, data[1:], int(data[0])); err != nil {
		return err
	}
	known := uint32(r.dictionary.Len())
	for _, index := range indices {
		if uint32(index) >= known {
			return errors.New("a page refers to a value that its dictionary lacks")
		}
	}
	if r.values.Len() == 0 {
		r.size += r.expandedSize(indices)
		return nil
	}
	// These follow values that are already spelled out, so they must be too.
	if r.expandedSize(indices) > math.MaxInt32 {
		return errTooLarge
	}
	r.values.Gather(r.dictionary, indices)
	r.indices = r.indices[:len(r.indices)-count]
	return nil
}
