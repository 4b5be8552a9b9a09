package vector

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/delta/action"
)

// maxFileSize is the size after which vectors go into another file.
const maxFileSize = 16 << 20

// File is the content of a file of vectors, and its name under the table's root.
type File struct {
	Name string
	Data []byte
	id   uuid.UUID
}

// Pack encodes vectors into new files, and returns a descriptor of each vector.
func Pack(vectors []*roaring64.Bitmap) ([]*File, []*action.DeletionVector, error) {
	var files []*File
	descriptors := make([]*action.DeletionVector, len(vectors))
	for i, positions := range vectors {
		compact := positions.Clone()
		compact.RunOptimize()
		portable, err := compact.ToBytes()
		if err != nil {
			return nil, nil, fmt.Errorf("encode a deletion vector: %w", err)
		}
		data := append(binary.LittleEndian.AppendUint32(nil, portableMagic), portable...)
		if len(files) == 0 || len(files[len(files)-1].Data) >= maxFileSize {
			id := uuid.New()
			files = append(files, &File{Name: filePrefix + id.String() + fileSuffix, Data: []byte{fileVersion}, id: id})
		}
		file := files[len(files)-1]
		descriptors[i] = &action.DeletionVector{
			StorageType: byUUID, PathOrInlineDV: encodeZ85(file.id[:]), Offset: new(int32(len(file.Data))),
			SizeInBytes: int32(len(data)), Cardinality: int64(positions.GetCardinality()),
		}
		file.Data = append(binary.BigEndian.AppendUint32(file.Data, uint32(len(data))), data...)
		file.Data = binary.BigEndian.AppendUint32(file.Data, crc32.ChecksumIEEE(data))
	}
	return files, descriptors, nil
}

// encodeZ85 takes a multiple of four bytes.
func encodeZ85(data []byte) string {
	text := make([]byte, len(data)/4*5)
	for at := range len(data) / 4 {
		word := binary.BigEndian.Uint32(data[at*4:])
		for digit := 4; digit >= 0; digit-- {
			text[at*5+digit], word = z85Digits[word%85], word/85
		}
	}
	return string(text)
}
