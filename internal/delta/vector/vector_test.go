package vector

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

const (
	sampleText = "^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L"
	sampleID   = "ab^-aqEH.-t@S}K{vb[*k^"
	sampleName = "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"
)

var sampleRows = []uint64{3, 4, 7, 11, 18, 29}

func sampleBitmap(t testing.TB) []byte {
	data, err := decodeZ85(sampleText)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// sampleFile holds the sample twice, at offsets 1 and 53.
func sampleFile(t *testing.T) []byte {
	record := slices.Concat([]byte{0, 0, 0, 44}, sampleBitmap(t), []byte{0xAC, 0xD7, 0x4A, 0x79})
	return slices.Concat([]byte{1}, record, record)
}

func tableWith(t *testing.T, content []byte) string {
	root := filepath.Join(t.TempDir(), "a b")
	if err := os.MkdirAll(filepath.Join(root, "ab"), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, sampleName), content, 0o644); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestEveryStorageTypeReads(t *testing.T) {
	root := tableWith(t, sampleFile(t))
	for _, descriptor := range []action.DeletionVector{
		{StorageType: "i", PathOrInlineDV: sampleText},
		{StorageType: "u", PathOrInlineDV: sampleID},
		{StorageType: "u", PathOrInlineDV: sampleID, Offset: new(int32(53))},
		{StorageType: "p", PathOrInlineDV: "file:" + strings.ReplaceAll(root, " ", "%20") + "/" + sampleName, Offset: new(int32(1))},
	} {
		descriptor.SizeInBytes, descriptor.Cardinality = 44, 6
		if got, err := Read(t.Context(), &storage.Local{}, root, &descriptor); err != nil || !slices.Equal(got.ToArray(), sampleRows) {
			t.Errorf("%+v: got %v, %v", descriptor, got, err)
		}
	}
}

func TestDamageIsAnErrorThatNamesTheFile(t *testing.T) {
	for name, test := range map[string]struct {
		damage func(file []byte, descriptor *action.DeletionVector)
		class  string
	}{
		"flipped bit":     {func(file []byte, _ *action.DeletionVector) { file[40] ^= 1 }, "CHECKSUM_MISMATCH"},
		"unknown version": {func(file []byte, _ *action.DeletionVector) { file[0] = 2 }, "CORRUPT"},
		"wrong size":      {func(_ []byte, d *action.DeletionVector) { d.SizeInBytes = 40 }, "SIZE_MISMATCH"},
		"negative size":   {func(_ []byte, d *action.DeletionVector) { d.SizeInBytes = -9 }, "SIZE_MISMATCH"},
		"past the end":    {func(_ []byte, d *action.DeletionVector) { d.Offset = new(int32(54)) }, "SIZE_MISMATCH"},
		"fewer rows":      {func(_ []byte, d *action.DeletionVector) { d.Cardinality = 7 }, "CARDINALITY_MISMATCH"},
		"more rows":       {func(_ []byte, d *action.DeletionVector) { d.Cardinality = 5 }, "CARDINALITY_MISMATCH"},
		"missing":         {func(_ []byte, d *action.DeletionVector) { d.PathOrInlineDV = sampleID[2:] }, "MISSING"},
	} {
		file, descriptor := sampleFile(t), &action.DeletionVector{StorageType: "u", PathOrInlineDV: sampleID, SizeInBytes: 44, Cardinality: 6}
		test.damage(file, descriptor)
		_, err := Read(t.Context(), &storage.Local{}, tableWith(t, file), descriptor)
		if fault.ClassOf(err) != "DELTA_DELETION_VECTOR_"+test.class || !strings.Contains(err.Error(), filepath.Base(sampleName)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestBadDescriptorsAreRefused(t *testing.T) {
	for _, descriptor := range []action.DeletionVector{
		{StorageType: "x"}, {StorageType: "u", PathOrInlineDV: "short"}, {StorageType: "u", PathOrInlineDV: strings.Repeat("#", 20)},
		{StorageType: "i", PathOrInlineDV: sampleText, SizeInBytes: 45}, {StorageType: "i", PathOrInlineDV: "~~~~~", SizeInBytes: 4}, {StorageType: "i"},
	} {
		if _, err := Read(t.Context(), &storage.Local{}, "/t", &descriptor); fault.ClassOf(err) != Corrupt {
			t.Errorf("%+v: got %v", descriptor, err)
		}
	}
}

func TestOlderLayoutNumbersItsBitmapsFromZero(t *testing.T) {
	bucket := sampleBitmap(t)[16:]
	data := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, 1681511376), 2)
	for range 2 {
		data = append(binary.LittleEndian.AppendUint32(data, uint32(len(bucket))), bucket...)
	}
	if got, err := decodeBitmap(data, 12); err != nil || got.Minimum() != 3 || got.Maximum() != 1<<32+29 {
		t.Errorf("got %v, %v", got, err)
	}
}

func everyContainer(t testing.TB) (*roaring64.Bitmap, []byte) {
	positions := roaring64.BitmapOf(1, 5<<32)
	positions.AddRange(100_000, 110_000)
	for position := uint64(1 << 20); position < 1<<20+10_000; position += 2 {
		positions.Add(position)
	}
	positions.RunOptimize()
	data, err := positions.ToBytes()
	if err != nil {
		t.Fatal(err)
	}
	return positions, append(binary.LittleEndian.AppendUint32(nil, 1681511377), data...)
}

func TestEveryKindOfContainerReads(t *testing.T) {
	want, data := everyContainer(t)
	if got, err := decodeBitmap(data, 15_002); err != nil || !got.Equals(want) {
		t.Errorf("the bitmaps differ: %v", err)
	}
}

func FuzzDecodedBitmapsHaveTheirCardinality(f *testing.F) {
	_, data := everyContainer(f)
	f.Add(data, uint16(15_002))
	f.Add(sampleBitmap(f), uint16(6))
	f.Add(sampleBitmap(f)[:30], uint16(6))
	f.Fuzz(func(t *testing.T, data []byte, cardinality uint16) {
		if got, err := decodeBitmap(data, int64(cardinality)); err == nil && len(got.ToArray()) != int(cardinality) {
			t.Errorf("got %d rows, want %d", got.GetCardinality(), cardinality)
		}
	})
}

func TestPackedVectorsReadBack(t *testing.T) {
	dense := roaring64.New()
	dense.AddRange(10, 200_000)
	vectors := []*roaring64.Bitmap{roaring64.BitmapOf(0, 7, 1<<32+5), dense}
	files, descriptors, err := Pack(vectors)
	if err != nil || len(files) != 1 {
		t.Fatalf("got %d files, and %v", len(files), err)
	}
	root, store := t.TempDir(), &storage.Local{SkipSync: true}
	if err := store.Put(t.Context(), storage.Join(root, files[0].Name), files[0].Data); err != nil {
		t.Fatal(err)
	}
	for i, descriptor := range descriptors {
		if got, err := Read(t.Context(), store, root, descriptor); err != nil || !got.Equals(vectors[i]) {
			t.Errorf("vector %d differs, with %v", i, err)
		}
	}
}
