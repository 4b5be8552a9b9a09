package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// WindowSize is how much of a large chunk is read at a time.
const WindowSize = 1 << 20

var (
	errPageSize  = errors.New("a page does not have the size that its header gives")
	errPageShort = errors.New("a page ends before its values do")
	errPageCount = errors.New("the pages do not add up to the size and values that the footer gives")
)

// pageScanner steps through a chunk's pages, holding one window of it.
type pageScanner struct {
	file io.ReaderAt
	// unread is loaded but not yet scanned; the file has the rest from next to end.
	unread    []byte
	next, end int64
	window    []byte
	// entries counts those that the pages to come must hold.
	entries int64
}

// page is valid until the next one is scanned.
type page struct {
	pageHeader
	entries int
	// whole is the header's bytes and then body.
	whole, body []byte
}

// open starts on a chunk, of which loaded is all or nothing.
func (s *pageScanner) open(file io.ReaderAt, chunk *Chunk, loaded []byte) {
	start := chunk.Start()
	*s = pageScanner{
		file: file, unread: loaded, next: start + int64(len(loaded)), end: start + chunk.Size,
		window: s.window, entries: chunk.Entries,
	}
}

func (s *pageScanner) remaining() int64 { return int64(len(s.unread)) + s.end - s.next }

// load makes unread at least that long, or all that remains.
func (s *pageScanner) load(length int) error {
	kept := len(s.unread)
	if kept >= length || s.next == s.end {
		return nil
	}
	s.window = resize(s.window, int(min(int64(max(length, WindowSize)), s.remaining())))
	copy(s.window, s.unread)
	s.unread = s.window
	err := ReadFull(s.file, s.window[kept:], s.next)
	s.next += int64(len(s.window) - kept)
	return err
}

func (s *pageScanner) scanHeader(header *pageHeader) (int, error) {
	const likelySize, largestSize = 1 << 10, 64 << 20
	if s.remaining() == 0 {
		return 0, errPageCount
	}
	for length := likelySize; ; length = 4 * len(s.unread) {
		if err := s.load(length); err != nil {
			return 0, err
		}
		*header = pageHeader{}
		size, err := decode(s.unread, header)
		if err == nil {
			return size, nil
		}
		if s.next == s.end || len(s.unread) > largestSize {
			return 0, fmt.Errorf("a page header is damaged: %w", err)
		}
	}
}

func (s *pageScanner) scan() (page, error) {
	var p page
	headerSize, err := s.scanHeader(&p.pageHeader)
	if err != nil {
		return p, err
	}
	switch p.Kind {
	case dataPage:
		p.entries = int(p.Data.V.Entries)
	case dataPageV2:
		p.entries = int(p.DataV2.V.Entries)
	}
	size := headerSize + int(p.Size)
	if p.Size < 0 || p.RawSize < 0 || int64(size) > s.remaining() || p.entries < 0 || int64(p.entries) > s.entries {
		return p, errPageCount
	}
	if err := s.load(size); err != nil {
		return p, err
	}
	p.whole, p.body, s.unread = s.unread[:size], s.unread[headerSize:size], s.unread[size:]
	s.entries -= int64(p.entries)
	if p.Checksum.Valid && uint32(p.Checksum.V) != crc32.ChecksumIEEE(p.body) {
		return p, errors.New("a page does not match its checksum")
	}
	return p, nil
}

// Copier copies chunks without decoding them. The zero value is ready.
type Copier struct{ scanner pageScanner }

// Copy writes a chunk to out, which stands at offset, and describes the copy.
// It fails unless the pages match their checksums and add up to the chunk.
func (c *Copier) Copy(out io.Writer, offset int64, file io.ReaderAt, chunk Chunk) (Chunk, error) {
	c.scanner.open(file, &chunk, nil)
	chunk.DictionaryOffset, chunk.DataOffset = 0, 0
	for c.scanner.remaining() > 0 {
		p, err := c.scanner.scan()
		if err != nil {
			return chunk, err
		}
		if p.Kind == dictionaryPage {
			chunk.DictionaryOffset = offset
		} else if chunk.DataOffset == 0 {
			chunk.DataOffset = offset
		}
		if _, err := out.Write(p.whole); err != nil {
			return chunk, err
		}
		offset += int64(len(p.whole))
	}
	if c.scanner.entries != 0 || chunk.DictionaryOffset > chunk.DataOffset {
		return chunk, errPageCount
	}
	return chunk, nil
}
