package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"runtime"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// failsCheaply checks that damage is an error, and costs little memory.
func failsCheaply(t *testing.T, name string, read func() error) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := read()
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || allocated > 64<<20 {
		t.Errorf("%s: got %v after allocating %d bytes", name, err, allocated)
	}
}

func TestAPageGetsOnlyTheMemoryThatItsBytesCanFill(t *testing.T) {
	zeros := make([]byte, trustedSize+1)
	for name, codec := range map[string]Codec{"snappy": Snappy, "gzip": Gzip, "brotli": Brotli, "zstd": Zstd, "lz4": RawLZ4} {
		squeeze, err := codec.compressor(false)
		if err != nil {
			t.Fatal(err)
		}
		data, reader := squeeze(nil, zeros), ChunkReader{codec: codec}
		failsCheaply(t, name, func() error { _, err := reader.decompress(data, math.MaxInt32); return err })
		if got, err := reader.decompress(data, len(zeros)); err != nil || !bytes.Equal(got, zeros) {
			t.Errorf("%s: a page that compresses very well gave %v", name, err)
		}
	}
}

func TestAZstdFrameCannotClaimMoreThanItsPage(t *testing.T) {
	// The magic number, a header that claims 16 GiB, and a last block of one byte.
	frame := append(binary.LittleEndian.AppendUint64([]byte("\x28\xb5\x2f\xfd\xc0\x00"), 16<<30), "\x09\x00\x00a"...)
	failsCheaply(t, "frame", func() error { return Zstd.decompress(make([]byte, 1), frame) })
}

func TestBothCountsOfPrefixedStringsAreChecked(t *testing.T) {
	const list = "\x80\x01\x04" // blocks of 128 numbers in 4 parts
	data := []byte(list + "\x01\x00" + list + "\xff\xff\xff\xff\x07\x00")
	failsCheaply(t, "suffixes", func() error { return new(decoder).decodeValues(&Values{}, ByteArray, deltaByteArray, data, 1) })

	var values Values
	values.Reset(0)
	offsets := []uint32{0}
	for count := 1; count < 300; count++ {
		values.Add(bytes.Repeat([]byte("a"), count*count%37))
		offsets = append(offsets, uint32(len(values.Data)))
		sound, err := new(delta.ByteArrayEncoding).EncodeByteArray(nil, values.Data, offsets)
		if err := errors.Join(err, checkDeltaCounts(deltaByteArray, sound, count)); err != nil {
			t.Fatalf("%d values: %v", count, err)
		}
	}
}

func TestAPageCannotClaimBillionsOfEntries(t *testing.T) {
	page := encode(&pageHeader{Data: thrift.Null[dataHeader]{V: dataHeader{Entries: math.MaxInt32}, Valid: true}})
	leaf := &Node{Def: 1, Rep: 1}
	reader := OpenChunk(leaf, &Chunk{Entries: math.MaxInt32, Size: int64(len(page))}, nil, page)
	failsCheaply(t, "entries", func() error { _, err := reader.Prepare(1, 1); return err })
}

func TestGarbageCannotNestWithoutEnd(t *testing.T) {
	// Each byte opens another structure, list or set.
	for _, fill := range []byte{0xcc, 0x19, 0x1a} {
		if _, err := decode(bytes.Repeat([]byte{fill}, 16<<20), new(pageHeader)); !errors.Is(err, errNesting) {
			t.Errorf("%#x: got %v", fill, err)
		}
	}
}
