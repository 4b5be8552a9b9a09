package filesource

import (
	"slices"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Schema returns the columns of all the files, by name, in types that hold every file's values.
func Schema(files []*Surveyed) (table.Schema, error) {
	all := table.StructOf()
	for _, file := range files {
		merged, ok := merge(all, table.StructOf(file.Columns...), file.options.format != Parquet)
		if !ok {
			return nil, fault.New("CANNOT_MERGE_SCHEMAS", "%s has the columns %s, but the files before it have %s", file.Location, table.StructOf(file.Columns...), all).
				WithNext("read the files apart, and CAST their columns to one type")
		}
		all = merged
	}
	return completed(all).Fields, nil
}

// merge returns a type that holds two others. In text, a string holds anything.
func merge(a, b table.Type, text bool) (table.Type, bool) {
	switch {
	case a.Kind == table.Void:
		return b, true
	case b.Kind == table.Void, a.Equal(b):
		return a, true
	case a.Kind == b.Kind && a.Kind.Nested():
		return mergeFields(a, b, text)
	case a.Kind.Numeric() && b.Kind.Numeric():
		common, ok := expr.CommonType(a, b)
		if ok && (common.Kind != table.Decimal || common.Scale == max(a.Scale, b.Scale)) {
			return common, true
		}
	case min(a.Kind, b.Kind) == table.Date && max(a.Kind, b.Kind) == table.Timestamp:
		return table.Of(table.Timestamp), true
	}
	return table.Of(table.String), text || a.Kind == table.String && b.Kind == table.Long || a.Kind == table.Long && b.Kind == table.String
}

func mergeFields(a, b table.Type, text bool) (_ table.Type, ok bool) {
	a.Fields = slices.Clone(a.Fields)
	for i, field := range b.Fields {
		if a.Kind == table.Struct {
			i = a.Fields.Index(field.Name)
		}
		if i < 0 {
			a.Fields = append(a.Fields, field)
		} else if a.Fields[i].Type, ok = merge(a.Fields[i].Type, field.Type, text); !ok {
			return a, false
		}
	}
	return a, true
}

// completed makes a string of whatever has had no value, and forgets how files stored the rest.
func completed(t table.Type) table.Type {
	if t.Kind == table.Void {
		return table.Of(table.String)
	}
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		fieldType := completed(field.Type)
		if fieldType.Kind == table.Struct && len(fieldType.Fields) == 0 {
			fieldType = table.Of(table.String)
		}
		t.Fields[i] = table.Field{Name: field.Name, Type: fieldType, Nullable: t.Kind != table.Variant && (t.Kind != table.Map || i > 0)}
	}
	return t
}
