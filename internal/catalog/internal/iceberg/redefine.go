package iceberg

import (
	"context"
	"maps"
	"slices"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// replacement is a table whose next commit takes the place of all that it has.
type replacement struct {
	*icebergTable
	replaced *icetable.Table
	// updates install the new definition.
	updates []icetable.Update
}

// Redefine keeps the table's history, and as in Spark the properties that are not given anew.
func (t *icebergTable) Redefine(base *table.Snapshot, definition table.Definition) (table.Table, *table.Snapshot, error) {
	replaced := sourceOf(base).loaded
	old := replaced.Metadata()
	schema, err := redefinedSchema(old, definition.Schema)
	if err != nil {
		return nil, nil, err
	}
	properties, err := checkDefinition(definition, schema, old.Version())
	if err == nil {
		err = properties.checkNoDowngrade(old)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(old.Properties())) {
		_, column, _ := findProperty(key)
		if _, stays := schema.FindFieldByName(column); key == commentKey || column != "" && !stays {
			properties.unset = append(properties.unset, key)
		}
	}
	spec, err := newSpec(schema, definition.Partitioning, old)
	if err != nil {
		return nil, nil, err
	}
	if properties.version == 1 && spec.NumFields() > 0 && spec.LastAssignedFieldID() != iceberg.PartitionDataIDStart+spec.NumFields()-1 {
		return nil, nil, fault.New(invalidDefinition, "format version 1 cannot take this partitioning after the table's earlier ones").
			WithNext("add TBLPROPERTIES ('format-version' = '2')")
	}
	updates := slices.Concat(properties.updates(old), []icetable.Update{
		icetable.NewAddSchemaUpdate(schema), icetable.NewSetCurrentSchemaUpdate(-1),
		icetable.NewAddPartitionSpecUpdate(&spec, false), icetable.NewSetDefaultSpecUpdate(-1),
	}, unsort(old))
	staged, err := withoutLogs(old, t.now())
	if err == nil {
		staged, err = icetable.UpdateTableMetadata(staged, updates, "")
	}
	if err != nil {
		return nil, nil, errDefinition(err)
	}
	snapshot, err := t.describeDraft(staged, base.Version, properties.notices)
	return &replacement{icebergTable: t, replaced: replaced, updates: updates}, snapshot, err
}

// redefinedSchema keeps the id of a plain column that keeps its name and type, so
// that other branches still read it.
func redefinedSchema(old icetable.Metadata, columns table.Schema) (*iceberg.Schema, error) {
	fields, err := newFields(columns, old.LastColumnID())
	if err != nil {
		return nil, err
	}
	for _, former := range old.CurrentSchema().Fields() {
		for i, field := range fields {
			if _, plain := field.Type.(iceberg.PrimitiveType); plain && field.Name == former.Name && field.Type.Equals(former.Type) {
				fields[i].ID = former.ID
			}
		}
	}
	return iceberg.NewSchema(nextSchemaID(old), fields...), nil
}

func nextSchemaID(metadata icetable.Metadata) (id int) {
	for _, schema := range metadata.Schemas() {
		id = max(id, schema.ID+1)
	}
	return id
}

// unsort takes away a table's sort order.
func unsort(metadata icetable.Metadata) []icetable.Update {
	if metadata.SortOrder().IsUnsorted() {
		return nil
	}
	return []icetable.Update{icetable.NewAddSortOrderUpdate(new(icetable.UnsortedSortOrder)), icetable.NewSetDefaultSortOrderUpdate(-1)}
}

func (r *replacement) Commit(ctx context.Context, drafted *table.Snapshot, change table.Change) (table.Receipt, error) {
	c := &commit{table: r.icebergTable, base: drafted, change: change}
	return c.run(ctx, func(ctx context.Context) (_ *icetable.Table, err error) {
		attempts, old := r.newAttempts(ctx), r.replaced.Metadata()
		defer attempts.end(&err)
		return r.transact(ctx, r.replaced, func(current *icetable.Table) ([]icetable.Update, error) {
			// The draft's ids and sequence number follow from exactly the metadata that it was made of.
			if current.MetadataLocation() != r.replaced.MetadataLocation() {
				return nil, conflict(concurrentWrite, "another writer has changed the table")
			}
			snapshot, err := c.snapshotUpdates(ctx, attempts, old, sourceOf(drafted).loaded.Metadata(), func(iceberg.ManifestEntry) bool { return true })
			return slices.Concat(r.updates, snapshot), err
		})
	})
}

// Annotations implements table.Annotated.
func (s *source) Annotations() (names []string) {
	metadata := s.loaded.Metadata()
	if !metadata.SortOrder().IsUnsorted() {
		names = append(names, "the sort order")
	}
	if len(metadata.CurrentSchema().IdentifierFieldIDs) > 0 {
		names = append(names, "the identifier fields")
	}
	// The model reads these as types that it has, and would declare those instead.
	fields, _ := iceberg.IndexByID(metadata.CurrentSchema())
	for _, id := range slices.Sorted(maps.Keys(fields)) {
		switch field := fields[id]; field.Type.(type) {
		case iceberg.UUIDType, iceberg.FixedType, iceberg.TimeType, iceberg.TimestampNsType, iceberg.TimestampTzNsType, iceberg.UnknownType:
			names = append(names, "the type "+field.Type.String()+" of "+table.QuoteName(field.Name))
		}
	}
	return names
}
