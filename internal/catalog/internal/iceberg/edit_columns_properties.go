package iceberg

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
)

// followColumns renames or removes the properties of the columns that a new schema renames or lacks.
func followColumns(metadata icetable.Metadata, schema *iceberg.Schema) *alteration {
	a, stored := &alteration{set: iceberg.Properties{}}, metadata.Properties()
	for _, key := range slices.Sorted(maps.Keys(stored)) {
		_, column, _ := findProperty(key)
		field, named := metadata.CurrentSchema().FindFieldByName(column)
		if name, stays := schema.FindColumnName(field.ID); named && name != column {
			if a.unset = append(a.unset, key); stays {
				a.set[strings.TrimSuffix(key, column)+name] = stored[key]
			}
		}
	}
	return a
}

// extendMapping teaches the new names to the table's name mapping, if it has one. A name
// that it knows keeps its meaning: files without ids may hold a dropped column under it.
func (e *columnEditor) extendMapping(set iceberg.Properties) error {
	mapping := e.metadata.NameMapping()
	if mapping == nil {
		return nil
	}
	taken := func(field iceberg.NestedField) bool { return mapsName(mapping, field.Name) }
	maps.DeleteFunc(e.renamed, func(_ int, field iceberg.NestedField) bool { return taken(field) })
	for parent, fields := range e.added {
		e.added[parent] = slices.DeleteFunc(fields, taken)
	}
	mapping, err := iceberg.UpdateNameMapping(mapping, e.renamed, e.added)
	if err != nil {
		return err
	}
	text, err := json.Marshal(mapping)
	set[icetable.DefaultNameMappingKey] = string(text)
	return err
}

func mapsName(fields []iceberg.MappedField, name string) bool {
	return slices.ContainsFunc(fields, func(field iceberg.MappedField) bool {
		return slices.Contains(field.Names, name) || mapsName(field.Fields, name)
	})
}
