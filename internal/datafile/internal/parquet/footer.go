package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

const (
	trailerSize = 8
	// likelyFooterSize lets one read fetch most footers.
	likelyFooterSize = 64 << 10
	// smallFooterSize does for a small file, much of which would otherwise be read twice.
	smallFooterSize = 8 << 10
)

var tails = sync.Pool{New: func() any { return new([likelyFooterSize]byte) }}

var errEncrypted = Unsupportedf("it is encrypted, which is not supported")

// ReadFooter returns a file's footer and schema, checked against each other and
// against the file's size.
func ReadFooter(file io.ReaderAt, size int64) (*Footer, *Schema, error) {
	data, err := footerBytes(file, size)
	if err != nil {
		return nil, nil, err
	}
	footer := new(Footer)
	if _, err := decode(data, footer); err != nil {
		return nil, nil, fmt.Errorf("its footer is damaged: %w", err)
	}
	if footer.Encryption != nil {
		return nil, nil, errEncrypted
	}
	schema, err := NewSchema(footer.Schema)
	if err != nil {
		return nil, nil, err
	}
	var rows int64
	for index, group := range footer.RowGroups {
		if err := group.check(schema, size); err != nil {
			return nil, nil, fmt.Errorf("row group %d %w", index, err)
		}
		rows += group.Rows
	}
	if rows != footer.Rows {
		return nil, nil, fmt.Errorf("its footer counts %d rows, but its row groups %d", footer.Rows, rows)
	}
	return footer, schema, nil
}

func footerBytes(file io.ReaderAt, size int64) ([]byte, error) {
	room := size - trailerSize - int64(len(Magic))
	if room < 0 {
		return nil, fmt.Errorf("its %d bytes are too few for a Parquet file", size)
	}
	buffer := tails.Get().(*[likelyFooterSize]byte)
	defer tails.Put(buffer)
	tail := buffer[:min(size, likelyFooterSize, max(size/16, smallFooterSize))]
	if err := ReadFull(file, tail, size-int64(len(tail))); err != nil {
		return nil, err
	}
	tail, trailer := tail[:len(tail)-trailerSize], tail[len(tail)-trailerSize:]
	length := int64(binary.LittleEndian.Uint32(trailer))
	switch magic := string(trailer[4:]); {
	case magic == "PARE":
		return nil, errEncrypted
	case magic != Magic || length > room:
		return nil, errors.New("it is cut short, or is not a Parquet file")
	case length <= int64(len(tail)):
		return slices.Clone(tail[int64(len(tail))-length:]), nil
	}
	data := make([]byte, length)
	return data, ReadFull(file, data, size-trailerSize-length)
}

func (g *RowGroup) check(schema *Schema, fileSize int64) error {
	if g.Rows < 0 || len(g.Columns) != len(schema.Leaves) {
		return errors.New("does not fit the file's schema")
	}
	if g.Rows == 0 {
		return nil
	}
	for index, leaf := range schema.Leaves {
		switch chunk := &g.Columns[index].Chunk; {
		case g.Columns[index].OtherFile != "":
			return Unsupportedf("lies in another file, which is not supported")
		case chunk.Type != leaf.Type.V || chunk.Entries < g.Rows || leaf.Rep == 0 && chunk.Entries != g.Rows:
			return fmt.Errorf("has the wrong type or number of values for %s", leaf)
		case chunk.Start() < int64(len(Magic)) || chunk.Size <= 0 || chunk.Size > fileSize-chunk.Start():
			return fmt.Errorf("places %s outside the file", leaf)
		}
	}
	return nil
}

// Bytes returns what follows a file's last row group.
func (f *Footer) Bytes() []byte {
	data := encode(f)
	return append(binary.LittleEndian.AppendUint32(data, uint32(len(data))), Magic...)
}

// Lookup returns the value of a writer's note.
func (f *Footer) Lookup(key string) (string, bool) {
	for _, pair := range f.KeyValues {
		if pair.Key == key {
			return pair.Value, true
		}
	}
	return "", false
}

// ReadFull fills a buffer from an offset.
func ReadFull(file io.ReaderAt, buffer []byte, offset int64) error {
	n, err := file.ReadAt(buffer, offset)
	if n == len(buffer) {
		return nil
	}
	return fmt.Errorf("read %d bytes at offset %d: %w", len(buffer), offset, err)
}
