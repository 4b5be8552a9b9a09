package parquet

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// No checksum covers a page's header, so the sizes and counts that it claims are
// checked before memory is set aside for them.
const (
	// A page is taken at its word up to trustedSize, or trustedRatio times its stored size.
	trustedSize, trustedRatio = 4 << 20, 32
	// lz4Ratio is more than LZ4 can reach. Snappy cannot reach trustedRatio.
	lz4Ratio = 256
	// largestWindow is the limit of zstd's reference decoder.
	largestWindow = 1 << 27
	// mostPageEntries bounds runs, in which a few bytes stand for any number of entries.
	mostPageEntries = 1 << 27
)

// checkYield fails if data cannot decompress to size bytes.
func (c Codec) checkYield(data []byte, size int) error {
	if size <= max(trustedSize, trustedRatio*len(data)) {
		return nil
	}
	if c != HadoopLZ4 {
		if _, err := c.library(); err != nil {
			return err
		}
	}
	if !c.canYield(data, size) {
		return errPageSize
	}
	return nil
}

// canYield decompresses a page without keeping it, unless the codec has a known limit.
func (c Codec) canYield(data []byte, size int) bool {
	switch c {
	case Snappy:
		return false
	case HadoopLZ4, RawLZ4:
		return size <= lz4Ratio*len(data)
	case Zstd:
		stream, err := zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		return err == nil && reaches(stream.IOReadCloser(), size)
	case Gzip:
		stream, err := gzip.NewReader(bytes.NewReader(data))
		return err == nil && reaches(stream, size)
	default:
		codec, err := compress.GetCodec(compress.Compression(c))
		streaming, ok := codec.(compress.StreamingCodec)
		return err == nil && ok && reaches(streaming.NewReader(bytes.NewReader(data)), size)
	}
}

func reaches(stream io.ReadCloser, size int) bool {
	_, err := io.CopyN(io.Discard, stream, int64(size))
	_ = stream.Close() // the bytes were only counted
	return err == nil
}

// deltaHeader opens a list of delta-packed numbers.
type deltaHeader struct{ blockSize, miniBlocks, count uint64 }

// readDeltaHeader also passes the list's first number, and fails unless the list has that count.
func readDeltaHeader(data []byte, count int) (header deltaHeader, rest []byte, err error) {
	for _, field := range []*uint64{&header.blockSize, &header.miniBlocks, &header.count, new(uint64)} {
		var n int
		if *field, n = binary.Uvarint(data); n <= 0 {
			return header, nil, errPageShort
		}
		data = data[n:]
	}
	if header.count != uint64(count) || header.miniBlocks == 0 || header.blockSize < header.miniBlocks || header.blockSize > mostPageEntries {
		return header, nil, errPageShort
	}
	return header, data, nil
}

// checkDeltaCounts checks the counts for which the library will allocate. Byte
// arrays with shared prefixes have two lists, and so two counts.
func checkDeltaCounts(encoding Encoding, data []byte, count int) error {
	header, data, err := readDeltaHeader(data, count)
	if err != nil || encoding != deltaByteArray {
		return err
	}
	perMiniBlock := int(header.blockSize / header.miniBlocks)
	for left := count - 1; left > 0; {
		_, n := binary.Uvarint(data)
		if n <= 0 || header.miniBlocks > uint64(len(data)-n) {
			return errPageShort
		}
		end := n + int(header.miniBlocks)
		for _, width := range data[n:end] {
			if left > 0 {
				end, left = end+perMiniBlock*int(width)/8, left-perMiniBlock
			}
		}
		data = data[min(end, len(data)):]
	}
	_, _, err = readDeltaHeader(data, count)
	return err
}
