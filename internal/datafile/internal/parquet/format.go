// Package parquet turns Parquet's footers and pages into flat slices of levels
// and values, and back. It knows neither tables nor Arrow.
//
// Values are never handled one at a time through an interface, and scratch
// memory is reused. Numbers are viewed in place, so the machine must be
// little-endian. Damaged input may cause a panic, which callers recover.
package parquet

import (
	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// The structures here are the parts of parquet.thrift that we use. Whatever
// they leave out, such as page indexes and Bloom filters, is skipped on reading
// and so never reaches a file that we write.

// Magic opens and closes every file.
const Magic = "PAR1"

// Type is a physical type.
type Type int32

// The physical types.
const (
	Boolean Type = iota
	Int32
	Int64
	Int96
	Float
	Double
	ByteArray
	FixedLenByteArray
)

var typeNames = [...]string{"BOOLEAN", "INT32", "INT64", "INT96", "FLOAT", "DOUBLE", "BYTE_ARRAY", "FIXED_LEN_BYTE_ARRAY"}

func (t Type) String() string { return typeNames[t] }

// Repetition says how often a field occurs in its parent.
type Repetition int32

// The repetitions.
const (
	Required Repetition = iota
	Optional
	Repeated
)

// Encoding is how a page spells values or levels.
type Encoding int32

const (
	plain                Encoding = 0
	plainDictionary      Encoding = 2
	runLength            Encoding = 3
	bitPacked            Encoding = 4
	deltaBinaryPacked    Encoding = 5
	deltaLengthByteArray Encoding = 6
	deltaByteArray       Encoding = 7
	runLengthDictionary  Encoding = 8
	byteStreamSplit      Encoding = 9
)

// Footer is a file's metadata.
type Footer struct {
	Version      int32         `thrift:"1,required"`
	Schema       []Element     `thrift:"2,required"`
	Rows         int64         `thrift:"3,required"`
	RowGroups    []RowGroup    `thrift:"4,required"`
	KeyValues    []KeyValue    `thrift:"5,optional"`
	CreatedBy    string        `thrift:"6,optional"`
	ColumnOrders []ColumnOrder `thrift:"7,optional"`
	Encryption   *Mark         `thrift:"8,optional"`
}

// Mark is a structure of which only the presence matters.
type Mark struct{}

// KeyValue is a writer's own note.
type KeyValue struct {
	Key   string `thrift:"1,required"`
	Value string `thrift:"2,optional"`
}

// ColumnOrder says which order a column's bounds follow.
type ColumnOrder struct {
	TypeDefined *Mark `thrift:"1,optional"`
}

// RowGroup lists one chunk for each leaf of the schema.
type RowGroup struct {
	Columns []Column `thrift:"1,required"`
	RawSize int64    `thrift:"2,required"`
	Rows    int64    `thrift:"3,required"`
	Offset  int64    `thrift:"5,optional"`
	Size    int64    `thrift:"6,optional"`
}

// Column says where a chunk is.
type Column struct {
	OtherFile  string `thrift:"1,optional"`
	FileOffset int64  `thrift:"2,required"`
	Chunk      Chunk  `thrift:"3,optional"`
}

// Chunk describes the pages of one leaf in one row group.
type Chunk struct {
	Type             Type        `thrift:"1,required"`
	Encodings        []Encoding  `thrift:"2,required"`
	Path             []string    `thrift:"3,required"`
	Codec            Codec       `thrift:"4,required"`
	Entries          int64       `thrift:"5,required"`
	RawSize          int64       `thrift:"6,required"`
	Size             int64       `thrift:"7,required"`
	DataOffset       int64       `thrift:"9,required"`
	DictionaryOffset int64       `thrift:"11,optional"`
	Statistics       *Statistics `thrift:"12,optional"`
	PageCounts       []PageCount `thrift:"13,optional"`
}

// Start returns the offset of the chunk's first page.
func (c *Chunk) Start() int64 {
	if c.DictionaryOffset > 0 && c.DictionaryOffset < c.DataOffset {
		return c.DictionaryOffset
	}
	return c.DataOffset
}

// PageCount lets readers see that a dictionary holds all of a chunk's values.
type PageCount struct {
	Kind     pageKind `thrift:"1,required"`
	Encoding Encoding `thrift:"2,required"`
	Count    int32    `thrift:"3,required"`
}

// Statistics bounds a chunk's values.
type Statistics struct {
	// SignedMax and SignedMin are the older bounds, which ignore the logical type.
	SignedMax thrift.Null[string] `thrift:"1,optional"`
	SignedMin thrift.Null[string] `thrift:"2,optional"`
	Nulls     thrift.Null[int64]  `thrift:"3,optional"`
	Max       thrift.Null[string] `thrift:"5,optional"`
	Min       thrift.Null[string] `thrift:"6,optional"`
	MaxExact  thrift.Null[bool]   `thrift:"7,optional"`
	MinExact  thrift.Null[bool]   `thrift:"8,optional"`
}

type pageKind int32

const (
	dataPage       pageKind = 0
	dictionaryPage pageKind = 2
	dataPageV2     pageKind = 3
)

type pageHeader struct {
	Kind       pageKind                      `thrift:"1,required"`
	RawSize    int32                         `thrift:"2,required"`
	Size       int32                         `thrift:"3,required"`
	Checksum   thrift.Null[int32]            `thrift:"4,optional"`
	Data       thrift.Null[dataHeader]       `thrift:"5,optional"`
	Dictionary thrift.Null[dictionaryHeader] `thrift:"7,optional"`
	DataV2     thrift.Null[dataHeaderV2]     `thrift:"8,optional"`
}

type dataHeader struct {
	Entries     int32    `thrift:"1,required"`
	Encoding    Encoding `thrift:"2,required"`
	DefEncoding Encoding `thrift:"3,required"`
	RepEncoding Encoding `thrift:"4,required"`
}

type dictionaryHeader struct {
	Entries  int32    `thrift:"1,required"`
	Encoding Encoding `thrift:"2,required"`
}

type dataHeaderV2 struct {
	Entries    int32             `thrift:"1,required"`
	Encoding   Encoding          `thrift:"4,required"`
	DefSize    int32             `thrift:"5,required"`
	RepSize    int32             `thrift:"6,required"`
	Compressed thrift.Null[bool] `thrift:"7,optional"`
}

var protocol thrift.CompactProtocol

// decode reads one structure and returns its length. Its strings alias data.
func decode[T any](data []byte, into *T) (int, error) {
	reader := &shallowReader{skippingReader: protocol.NewReaderFromBytes(data).(skippingReader)}
	err := thrift.NewDecoder(reader).Decode(into)
	return reader.BytesRead(), err
}

func encode[T any](structure *T) []byte {
	data, err := thrift.Marshal(&protocol, structure)
	if err != nil {
		panic(err) // writing our own structures to memory cannot fail
	}
	return data
}
