package deletes

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/table"
)

// equalities are the equality deletes of one scope, in order of sequence number.
type equalities struct {
	entries []iceberg.ManifestEntry
	sets    []*keySet
}

// keySet is those that have the same key columns. They are merged, so that a
// row is looked up once however many files there are.
type keySet struct {
	ids     []int
	entries []iceberg.ManifestEntry
	loaded  once[*deletedKeys]
}

type deletedKeys struct {
	// columns has one for each key: the key itself, or structs that hold only it.
	columns table.Schema
	// latest is the greatest sequence number at which each key was deleted.
	latest map[string]int64
}

func (e *equalities) add(entry iceberg.ManifestEntry) error {
	ids := slices.Sorted(slices.Values(entry.DataFile().EqualityFieldIDs()))
	if len(ids) == 0 {
		return invalid("the equality delete file %s has no key columns", entry.DataFile().FilePath())
	}
	at := slices.IndexFunc(e.sets, func(set *keySet) bool { return slices.Equal(set.ids, ids) })
	if at < 0 {
		at, e.sets = len(e.sets), append(e.sets, &keySet{ids: ids})
	}
	e.entries, e.sets[at].entries = append(e.entries, entry), append(e.sets[at].entries, entry)
	return nil
}

// mark adds the positions of a data file's rows whose keys were deleted after it was written.
func (s *keySet) mark(ctx context.Context, a *Applying, deleted *roaring64.Bitmap) error {
	if len(from(s.entries, a.sequence+1)) == 0 {
		return nil
	}
	keys, err := s.loaded.get(func() (*deletedKeys, error) { return s.load(ctx, a.index) })
	if err != nil {
		return err
	}
	var position uint64
	return a.index.eachKey(ctx, *a.file, keys.columns, func(key []byte) {
		if keys.latest[string(key)] > a.sequence {
			deleted.Add(position)
		}
		position++
	})
}

func (s *keySet) load(ctx context.Context, x *Index) (*deletedKeys, error) {
	keys := &deletedKeys{latest: map[string]int64{}}
	for _, id := range s.ids {
		column, err := x.keyColumn(id)
		if err != nil {
			return nil, err
		}
		keys.columns = append(keys.columns, column)
	}
	for _, entry := range s.entries {
		stored, err := locate(entry.DataFile())
		if err == nil {
			err = x.checkKeys(ctx, stored.Location, s.ids)
		}
		if err == nil {
			err = x.eachKey(ctx, stored, keys.columns, func(key []byte) { keys.latest[string(key)] = entry.SequenceNum() })
		}
		if err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// checkKeys refuses a delete file that lacks a key, which would read as NULL and delete other rows.
func (x *Index) checkKeys(ctx context.Context, location string, ids []int) error {
	reader, err := datafile.Open(ctx, x.Store, location, 0)
	if err != nil {
		return err
	}
	defer reader.Close()
	for _, id := range ids {
		if !reader.StoresID(int32(id)) {
			return fmt.Errorf("%s lacks its key column, the field with id %d", location, id)
		}
	}
	return nil
}

// keyColumn finds a key in the newest schema that has it: a dropped column still deletes rows.
func (x *Index) keyColumn(id int) (table.Field, error) {
	for _, schema := range slices.Backward(x.Schemas) {
		if _, ok := schema.FindFieldByID(id); !ok {
			continue
		}
		columns, err := translate.Schema(schema, x.Mapping)
		if err != nil {
			return table.Field{}, err
		}
		if key, path, ok := translate.FindID(columns, id); ok && !key.Type.Kind.Nested() {
			return only(columns, path), nil
		}
	}
	return table.Field{}, fmt.Errorf("an equality delete has the key %d, which no schema of the table has as a plain column or struct field", id)
}

// only returns the column at the start of a path, without the fields that are off it.
func only(columns table.Schema, path table.Path) table.Field {
	field := columns[slices.IndexFunc(columns, func(column table.Field) bool { return column.Name == path[0] })]
	if len(path) == 1 {
		return field
	}
	if !field.Initial.IsNull() {
		at := slices.IndexFunc(field.Type.Fields, func(part table.Field) bool { return part.Name == path[1] })
		field.Initial = narrowed(field.Initial.Items()[at], field.Type.Fields[at], path[2:])
	}
	field.Type = table.StructOf(only(field.Type.Fields, path[1:]))
	return field
}

// narrowed returns a struct that holds what is on a path through a value of a field.
func narrowed(value table.Value, field table.Field, path table.Path) table.Value {
	if len(path) > 0 && !value.IsNull() {
		at := slices.IndexFunc(field.Type.Fields, func(part table.Field) bool { return part.Name == path[0] })
		value = narrowed(value.Items()[at], field.Type.Fields[at], path[1:])
	}
	return table.NestedValue(value)
}

// eachKey visits the key of every stored row of a file, in order.
func (x *Index) eachKey(ctx context.Context, file table.File, columns table.Schema, visit func(key []byte)) error {
	var key []byte
	for rows, err := range x.scan(ctx, file, columns) {
		if err != nil {
			return err
		}
		for row := range int(rows.NumRows()) {
			key = key[:0]
			for _, column := range rows.Columns() {
				value := table.ValueAt(column, row)
				for len(value.Items()) > 0 {
					value = value.Items()[0]
				}
				key = appendKey(key, value)
			}
			visit(key)
		}
	}
	return nil
}

// appendKey spells equal values of one flat type alike, and no others. NULL
// equals NULL and NaN equals NaN, but -0 is not 0.
func appendKey(key []byte, value table.Value) []byte {
	if value.IsNull() {
		return append(key, 0)
	}
	if value.Equal(nan) {
		value = nan
	}
	number := value.Decimal() // the bits of any number
	key = binary.AppendUvarint(binary.AppendVarint(append(key, 1), number.HighBits()), number.LowBits())
	return append(binary.AppendUvarint(key, uint64(len(value.Str()))), value.Str()...)
}

var nan = table.FloatValue(math.NaN())
