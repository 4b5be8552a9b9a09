package parquet

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

// Codec is a way of compressing pages.
type Codec int32

// The codecs that can be read. All but HadoopLZ4 can be written.
const (
	Uncompressed Codec = 0
	Snappy       Codec = 1
	Gzip         Codec = 2
	Brotli       Codec = 4
	HadoopLZ4    Codec = 5
	Zstd         Codec = 6
	RawLZ4       Codec = 7
)

// decompress fills page, whose length the page header gave.
func (c Codec) decompress(page, data []byte) error {
	if len(page) == 0 {
		return nil
	}
	if c == HadoopLZ4 {
		// Some writers put bare blocks under this codec's number.
		if decompressHadoopLZ4(page, data) {
			return nil
		}
		c = RawLZ4
	}
	if c == Snappy {
		// The decoder would allocate whatever length a damaged page claims.
		if length, err := s2.DecodedLen(data); err != nil || length != len(page) {
			return errPageSize
		}
	}
	codec, err := c.library()
	if err != nil {
		return err
	}
	var decoded []byte
	if c == Zstd {
		decoded, err = decompressZstd(page, data)
	} else {
		decoded, err = compress.Decode(codec, page, data)
	}
	if err != nil {
		return fmt.Errorf("a page does not decompress: %w", err)
	}
	if len(decoded) != len(page) {
		return errPageSize
	}
	if &decoded[0] != &page[0] {
		copy(page, decoded)
	}
	return nil
}

func (c Codec) library() (compress.Codec, error) {
	codec, err := compress.GetCodec(compress.Compression(c))
	if err != nil {
		return nil, Unsupportedf("the codec %s is not supported", compress.Compression(c))
	}
	return codec, nil
}

// cappedZstd never outgrows its buffer, whatever size a frame claims.
var cappedZstd = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
})

func decompressZstd(page, data []byte) ([]byte, error) {
	decoder, err := cappedZstd()
	if err != nil {
		return nil, err
	}
	return decoder.DecodeAll(data, page[:0])
}

// decompressHadoopLZ4 reads frames, each a raw length and then blocks that are
// prefixed by their own lengths.
func decompressHadoopLZ4(page, data []byte) bool {
	codec, err := compress.GetCodec(compress.Codecs.Lz4Raw)
	if err != nil {
		return false
	}
	for len(data) >= 4 {
		length := int(binary.BigEndian.Uint32(data))
		if length > len(page) {
			return false
		}
		frame := page[:length:length]
		page, data = page[length:], data[4:]
		for len(frame) > 0 {
			if len(data) < 4 || int(binary.BigEndian.Uint32(data)) > len(data)-4 {
				return false
			}
			end := 4 + int(binary.BigEndian.Uint32(data))
			block, err := compress.Decode(codec, frame, data[4:end])
			if err != nil {
				return false
			}
			frame, data = frame[copy(frame, block):], data[end:]
		}
	}
	return len(page) == 0 && len(data) == 0
}

// compressor compresses a page, into buffer if that has room.
type compressor func(buffer, page []byte) []byte

func (c Codec) compressor(harder bool) (compressor, error) {
	switch {
	case c == Snappy && harder:
		return s2.EncodeSnappyBetter, nil
	case c == Snappy:
		return s2.EncodeSnappy, nil
	case c == Zstd:
		build := fastZstd
		if harder {
			build = thoroughZstd
		}
		encoder, err := build()
		return func(buffer, page []byte) []byte { return encoder.EncodeAll(page, buffer[:0]) }, err
	}
	level := compress.DefaultCompressionLevel
	if c == Gzip && harder {
		level = gzip.BestCompression
	}
	codec, err := compress.GetCodec(compress.Compression(c))
	return func(buffer, page []byte) []byte {
		return codec.EncodeLevel(resize(buffer, int(codec.CompressBound(int64(len(page))))), page, level)
	}, err
}

var fastZstd, thoroughZstd = sharedZstd(zstd.SpeedFastest), sharedZstd(zstd.SpeedBetterCompression)

func sharedZstd(level zstd.EncoderLevel) func() (*zstd.Encoder, error) {
	return sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithWindowSize(1<<20),
			zstd.WithAllLitEntropyCompression(true), zstd.WithZeroFrames(true), zstd.WithEncoderCRC(false))
	})
}
