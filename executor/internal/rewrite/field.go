package rewrite

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/table"
)

// onlyPaths returns the part of a schema that the paths lead through.
func onlyPaths(schema table.Schema, paths []table.Path) table.Schema {
	var kept table.Schema
	for _, field := range schema {
		var inside []table.Path
		for _, path := range paths {
			if path[0] == field.Name {
				inside = append(inside, path[1:])
			}
		}
		if inside == nil {
			continue
		}
		if !slices.ContainsFunc(inside, func(path table.Path) bool { return len(path) == 0 }) {
			field.Type = table.StructOf(onlyPaths(field.Type.Fields, inside)...)
		}
		kept = append(kept, field)
	}
	return kept
}

// fieldKeys encodes the sort keys of a column or struct field. A field of a NULL
// struct is NULL, whatever its own array holds.
func fieldKeys(rows arrow.RecordBatch, path table.Path) spill.KeyEncoder {
	return keysBelow(rows.Column(rows.Schema().FieldIndices(path[0])[0]), path[1:])
}

func keysBelow(column arrow.Array, path table.Path) spill.KeyEncoder {
	parent, isStruct := column.(*array.Struct)
	if !isStruct || len(path) == 0 {
		return spill.Ascending(column)
	}
	index, _ := parent.DataType().(*arrow.StructType).FieldIdx(path[0])
	encode, encodeNull := keysBelow(parent.Field(index), path[1:]), spill.Ascending(array.NewNull(1))
	return func(key []byte, row int) []byte {
		if parent.IsNull(row) {
			return encodeNull(key, 0)
		}
		return encode(key, row)
	}
}
