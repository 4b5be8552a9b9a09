package newrows

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func checkNotNull(tableName string, fields table.Schema, columns []arrow.Array, parent table.Path) error {
	for c, field := range fields {
		if !forbidsNull(field) {
			continue
		}
		path := append(slices.Clip(parent), field.Name)
		if !field.Nullable && columns[c].NullN() > 0 {
			return fault.New("DELTA_NOT_NULL_CONSTRAINT_VIOLATED", "the column %s of %s is NOT NULL, but a row has NULL there", path, tableName).
				WithNext("give those rows a value, as with coalesce, or leave them out with WHERE")
		}
		if !slices.ContainsFunc(field.Type.Fields, forbidsNull) {
			continue
		}
		parts, err := partsOf(columns[c])
		if err == nil {
			err = checkNotNull(tableName, field.Type.Fields, parts, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func forbidsNull(field table.Field) bool {
	return !field.Nullable || slices.ContainsFunc(field.Type.Fields, forbidsNull)
}

// partsOf returns an array for each field of a nested type, with the cells of
// those values that are not NULL.
func partsOf(column arrow.Array) ([]arrow.Array, error) {
	present := make([]int32, 0, column.Len())
	for row := range column.Len() {
		if column.IsValid(row) {
			present = append(present, int32(row))
		}
	}
	column, err := batch.TakeArray(column, present)
	if err != nil {
		return nil, err
	}
	switch column := column.(type) {
	case *array.Map:
		return []arrow.Array{column.Keys(), column.Items()}, nil
	case *array.List:
		return []arrow.Array{column.ListValues()}, nil
	default:
		structs := column.(*array.Struct)
		parts := make([]arrow.Array, structs.NumField())
		for f := range parts {
			parts[f] = structs.Field(f)
		}
		return parts, nil
	}
}
