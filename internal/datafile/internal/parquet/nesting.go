package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// deepestStructure is several times what Parquet's own structures need.
const deepestStructure = 32

var errNesting = errors.New("its structures nest too deeply")

// skippingReader is a thrift.Reader that can pass over bytes, as those of memory do.
type skippingReader interface {
	thrift.Reader
	Discard(count int) (int, error)
}

// shallowReader refuses deep nesting. The library skips unknown fields by
// recursion, so a long run of garbage would overflow the stack, which is fatal.
type shallowReader struct {
	skippingReader
	// open counts, at each depth, the structures that are still to end.
	open  [deepestStructure]int32
	depth int
}

func (r *shallowReader) enter(item thrift.Type, count int32) error {
	if item != thrift.STRUCT || count <= 0 {
		return nil
	}
	if r.depth == len(r.open) {
		return errNesting
	}
	r.open[r.depth] = count
	r.depth++
	return nil
}

func (r *shallowReader) ReadField() (thrift.Field, error) {
	field, err := r.skippingReader.ReadField()
	if err != nil {
		return field, err
	}
	if field.Type == thrift.STOP && r.depth > 0 {
		if r.open[r.depth-1]--; r.open[r.depth-1] == 0 {
			r.depth--
		}
	}
	return field, r.enter(field.Type, 1)
}

// ReadList refuses collections of collections, which Parquet does not have.
func (r *shallowReader) ReadList() (thrift.List, error) {
	list, err := r.skippingReader.ReadList()
	if err != nil {
		return list, err
	}
	if isCollection(list.Type) {
		return list, errNesting
	}
	return list, r.enter(list.Type, list.Size)
}

func (r *shallowReader) ReadSet() (thrift.Set, error) {
	list, err := r.ReadList()
	return thrift.Set(list), err
}

func (r *shallowReader) ReadMap() (thrift.Map, error) {
	pairs, err := r.skippingReader.ReadMap()
	if err != nil {
		return pairs, err
	}
	if isCollection(pairs.Key) || isCollection(pairs.Value) || pairs.Key == thrift.STRUCT {
		return pairs, errNesting
	}
	return pairs, r.enter(pairs.Value, pairs.Size)
}

func isCollection(kind thrift.Type) bool {
	return kind == thrift.LIST || kind == thrift.SET || kind == thrift.MAP
}
