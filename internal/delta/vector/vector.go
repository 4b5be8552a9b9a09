// Package vector reads and writes Delta's deletion vectors: the positions of the rows of a
// data file that are deleted. A vector is returned only if its size, checksum
// and cardinality all agree with the log.
package vector

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/uri"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// The storage types of a descriptor.
const (
	byUUID = "u"
	byPath = "p"
	inline = "i"
)

const (
	filePrefix  = "deletion_vector_"
	fileSuffix  = ".bin"
	fileVersion = 1
	uuidDigits  = 20
)

// IsFileName reports whether writers name deletion vector files like this.
func IsFileName(name string) bool {
	return strings.HasPrefix(name, filePrefix) && strings.HasSuffix(name, fileSuffix)
}

// Location returns the file that holds a vector of the table at root, or "" if
// the vector is inline.
func Location(root string, descriptor *action.DeletionVector) (string, error) {
	text := descriptor.PathOrInlineDV
	switch descriptor.StorageType {
	case inline:
		return "", nil
	case byPath:
		return uri.Resolve(root, text)
	case byUUID:
		split := max(0, len(text)-uuidDigits)
		id, err := decodeZ85(text[split:])
		if err != nil || len(id) != len(uuid.Nil) {
			return "", corrupt(root, fmt.Errorf("%q does not end in an encoded UUID", text))
		}
		return storage.Join(root, path.Join(strings.TrimLeft(text[:split], "/"), filePrefix+uuid.UUID(id).String()+fileSuffix)), nil
	default:
		return "", corrupt(root, fmt.Errorf("its storage type %q is not known", descriptor.StorageType))
	}
}

// Read returns the positions in a vector of the table at root.
func Read(ctx context.Context, store storage.Store, root string, descriptor *action.DeletionVector) (*roaring64.Bitmap, error) {
	location, err := Location(root, descriptor)
	if err != nil {
		return nil, err
	}
	var data []byte
	if location == "" {
		location = "the log of " + root
		if data, err = decodeInline(descriptor); err != nil {
			return nil, corrupt(location, err)
		}
	} else if data, err = readStored(ctx, store, location, descriptor); err != nil {
		return nil, err
	}
	positions, err := decodeBitmap(data, descriptor.Cardinality)
	if errors.Is(err, errCardinality) {
		return nil, damaged("DELTA_DELETION_VECTOR_CARDINALITY_MISMATCH", location, err)
	} else if err != nil {
		return nil, corrupt(location, err)
	}
	return positions, nil
}

func decodeInline(descriptor *action.DeletionVector) ([]byte, error) {
	data, err := decodeZ85(descriptor.PathOrInlineDV)
	if err != nil {
		return nil, err
	}
	size := int(descriptor.SizeInBytes)
	if padding := len(data) - size; size < 0 || padding < 0 || padding > 3 {
		return nil, fmt.Errorf("it has %d bytes, and the log says %d", len(data), size)
	}
	return data[:size], nil
}

// readStored returns the bitmap between a size and a checksum, both big-endian.
func readStored(ctx context.Context, store storage.Store, location string, descriptor *action.DeletionVector) ([]byte, error) {
	file, err := store.Open(ctx, location)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New("DELTA_DELETION_VECTOR_MISSING", "the deletion vector file %s is missing", location).WithCause(err).
			WithNext("if VACUUM deleted it, read a later version; otherwise put it back from a backup")
	} else if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read

	offset, size := int64(1), int64(descriptor.SizeInBytes)
	if descriptor.Offset != nil {
		offset = int64(*descriptor.Offset)
	}
	if offset < 1 || size < 0 || offset+4+size+4 > file.Size() {
		return nil, damaged(sizeMismatch, location, fmt.Errorf("%d bytes at offset %d do not fit a file of %d", size, offset, file.Size()))
	}
	version, record := make([]byte, 1), make([]byte, 4+size+4)
	if err := errors.Join(readAt(file, version, 0), readAt(file, record, offset)); err != nil {
		return nil, fmt.Errorf("read %s: %w", location, err)
	}
	data := record[4 : 4+size]
	switch stored := int64(binary.BigEndian.Uint32(record)); {
	case version[0] != fileVersion:
		return nil, corrupt(location, fmt.Errorf("its format version is %d, not %d", version[0], fileVersion))
	case stored != size:
		return nil, damaged(sizeMismatch, location, fmt.Errorf("it has %d bytes, and the log says %d", stored, size))
	case binary.BigEndian.Uint32(record[4+size:]) != crc32.ChecksumIEEE(data):
		return nil, damaged("DELTA_DELETION_VECTOR_CHECKSUM_MISMATCH", location, errors.New("its checksum is wrong"))
	}
	return data, nil
}

func readAt(file io.ReaderAt, into []byte, offset int64) error {
	_, err := io.ReadFull(io.NewSectionReader(file, offset, int64(len(into))), into)
	return err
}

const sizeMismatch = "DELTA_DELETION_VECTOR_SIZE_MISMATCH"

// Corrupt is the class of the error for a vector that makes no sense.
const Corrupt = "DELTA_DELETION_VECTOR_CORRUPT"

func corrupt(place string, cause error) error { return damaged(Corrupt, place, cause) }

func damaged(class, place string, cause error) error {
	return fault.New(class, "a deletion vector in %s is damaged", place).WithCause(cause).
		WithNext("put it back from a backup, or read a version from before it was written")
}
