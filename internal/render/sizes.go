package render

import (
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// sizeSpelling is a way to write a number of bytes.
type sizeSpelling func(size int64) string

func roundedSize(size int64) string {
	if size < 0 {
		return strconv.FormatInt(size, 10)
	}
	return units.Bytes(size)
}

func exactAndRoundedSize(size int64) string {
	exact := strconv.FormatInt(size, 10)
	if size < 1024 {
		return exact
	}
	return exact + " (" + units.Bytes(size) + ")"
}

func holdsSizes(field table.Field) bool {
	return field.Meaning == table.ByteCount || field.Meaning == table.CommitMetrics || slices.ContainsFunc(field.Type.Fields, holdsSizes)
}

// withSizesAsText returns the type that a field's values have after spellSizes.
func withSizesAsText(field table.Field) table.Type {
	if field.Meaning == table.ByteCount {
		return table.Of(table.String)
	}
	spelled := field.Type
	spelled.Fields = slices.Clone(spelled.Fields)
	for i, nested := range spelled.Fields {
		spelled.Fields[i].Type = withSizesAsText(nested)
	}
	return spelled
}

// spellSizes replaces each size in a value, at any depth, by text.
func spellSizes(value table.Value, field table.Field, spell sizeSpelling) table.Value {
	switch {
	case value.IsNull() || !holdsSizes(field):
		return value
	case field.Meaning == table.ByteCount:
		return table.StringValue(spell(value.Int()))
	}
	items, fields := slices.Clone(value.Items()), field.Type.Fields
	for i, item := range items {
		switch {
		case field.Meaning == table.CommitMetrics:
			items[i] = spellMetric(item, spell)
		case field.Type.Kind == table.Array:
			items[i] = spellSizes(item, fields[0], spell)
		case field.Type.Kind == table.Map:
			items[i] = spellSizes(item, table.Column("", table.StructOf(fields...)), spell)
		default:
			items[i] = spellSizes(item, fields[i], spell)
		}
	}
	return table.NestedValue(items...)
}

func spellMetric(entry table.Value, spell sizeSpelling) table.Value {
	name, figure := entry.Items()[0], entry.Items()[1]
	size, err := strconv.ParseInt(figure.Str(), 10, 64)
	if err != nil || !table.IsSizeMetric(name.Str()) {
		return entry
	}
	return table.NestedValue(name, table.StringValue(spell(size)))
}
