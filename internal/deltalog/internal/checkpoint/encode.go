package checkpoint

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/table"
)

const batchRows = 8192

// Role is the part that a Parquet file plays in a checkpoint.
type Role uint8

// The roles.
const (
	// Classic holds a whole state.
	Classic Role = iota
	// Manifest holds all of a V2 checkpoint but its adds and removes.
	Manifest
	// Sidecar holds those.
	Sidecar
)

func (r Role) schema(add table.Field) table.Schema {
	if r == Sidecar {
		return table.Schema{add, removeColumn}
	}
	schema := table.Schema{transactionColumn, add, removeColumn, metadataColumn, protocolColumn, domainColumn}
	if r == Manifest {
		schema = append(schema, markerColumn, sidecarColumn)
	}
	return schema
}

// Encode returns one file of a checkpoint. The location is for errors.
func Encode(ctx context.Context, location string, role Role, state *action.Set, form StatsForm) ([]byte, error) {
	adds, err := newAddLayout(state.Adds, form)
	if err != nil {
		return nil, err
	}
	schema, count := role.schema(adds.column), state.Count()
	batches := func(yield func(arrow.RecordBatch, error) bool) {
		builder, rows := array.NewRecordBuilder(table.Allocator, schema.Arrow()), 0
		for name, value := range rowsOf(state, adds) {
			for i, column := range schema {
				if column.Name == name {
					table.AppendValue(builder.Field(i), value)
				} else {
					builder.Field(i).AppendNull()
				}
			}
			if rows++; (rows%batchRows == 0 || rows == count) && !yield(builder.NewRecordBatch(), ctx.Err()) {
				return
			}
		}
	}
	var file bytes.Buffer
	if err := datafile.WriteAll(&file, table.Rows{Schema: schema, Batches: batches}, datafile.Compression{}); err != nil {
		return nil, err
	}
	return file.Bytes(), verify(ctx, location, file.Bytes(), state)
}

// verify reads a checkpoint back, because once published it replaces the commits before it.
func verify(ctx context.Context, location string, data []byte, state *action.Set) error {
	sets, err := Decode(ctx, location, data, WithFiles)
	if err != nil {
		return err
	}
	count, adds := 0, []*action.Add{}
	for _, set := range sets {
		count, adds = count+set.Count(), append(adds, set.Adds...)
	}
	if count != state.Count() || !slices.EqualFunc(adds, state.Adds, func(a, b *action.Add) bool { return a.Key() == b.Key() }) {
		return fmt.Errorf("%s would not read back as it was written", location)
	}
	return nil
}

// rowsOf yields each action's column and value. Values follow the order of the column's fields.
func rowsOf(state *action.Set, adds *addLayout) iter.Seq2[string, table.Value] {
	return func(yield func(string, table.Value) bool) {
		_ = (state.Protocol == nil || yield(protocolColumn.Name, protocolValue(state.Protocol.Normalized()))) &&
			(state.Metadata == nil || yield(metadataColumn.Name, metadataValue(state.Metadata))) &&
			(state.CheckpointMetadata == nil || yield(markerColumn.Name, table.NestedValue(table.IntValue(state.CheckpointMetadata.Version)))) &&
			yieldEach(yield, sidecarColumn, state.Sidecars, sidecarValue) &&
			yieldEach(yield, transactionColumn, state.Transactions, transactionValue) &&
			yieldEach(yield, domainColumn, state.Domains, domainValue) &&
			yieldEach(yield, addColumn, state.Adds, adds.value) &&
			yieldEach(yield, removeColumn, state.Removes, removeValue)
	}
}

func yieldEach[Action any](yield func(string, table.Value) bool, column table.Field, actions []Action, value func(Action) table.Value) bool {
	for _, one := range actions {
		if !yield(column.Name, value(one)) {
			return false
		}
	}
	return true
}

func protocolValue(p action.Protocol) table.Value {
	features := func(names []string) table.Value {
		if names == nil {
			return table.Null
		}
		return table.StringsValue(names)
	}
	return table.NestedValue(table.IntValue(int64(p.MinReaderVersion)), table.IntValue(int64(p.MinWriterVersion)),
		features(p.ReaderFeatures), features(p.WriterFeatures))
}

func metadataValue(m *action.Metadata) table.Value {
	return table.NestedValue(table.StringValue(m.ID), table.OptionalString(m.Name), table.OptionalString(m.Description),
		table.NestedValue(table.StringValue(m.Format.Provider), mapValue(m.Format.Options, table.StringValue)),
		table.StringValue(m.SchemaString), table.StringsValue(m.PartitionColumns),
		mapValue(m.Configuration, table.StringValue), optionalInt(m.CreatedTime))
}

func transactionValue(t action.Transaction) table.Value {
	return table.NestedValue(table.StringValue(t.AppID), table.IntValue(t.Version), optionalInt(t.LastUpdated))
}

func domainValue(d action.Domain) table.Value {
	return table.NestedValue(table.StringValue(d.Domain), table.StringValue(d.Configuration), table.BoolValue(d.Removed))
}

func sidecarValue(s action.Sidecar) table.Value {
	return table.NestedValue(table.StringValue(s.Path), table.IntValue(s.SizeInBytes), table.IntValue(s.ModificationTime))
}

func removeValue(r *action.Remove) table.Value {
	return table.NestedValue(table.StringValue(r.Path), table.IntValue(r.DeletionTimestamp), table.BoolValue(false),
		table.BoolValue(r.ExtendedFileMetadata), optionalMap(r.PartitionValues), optionalInt(r.Size),
		deletionVectorValue(r.DeletionVector), optionalInt(r.BaseRowID), optionalInt(r.DefaultRowCommitVersion))
}

func deletionVectorValue(d *action.DeletionVector) table.Value {
	if d == nil {
		return table.Null
	}
	return table.NestedValue(table.StringValue(d.StorageType), table.StringValue(d.PathOrInlineDV), optionalInt(d.Offset),
		table.IntValue(int64(d.SizeInBytes)), table.IntValue(d.Cardinality))
}

func optionalInt[N int32 | int64](number *N) table.Value {
	if number == nil {
		return table.Null
	}
	return table.IntValue(int64(*number))
}

func optionalText(value *string) table.Value {
	if value == nil {
		return table.Null
	}
	return table.StringValue(*value)
}

func optionalMap(entries action.NullableMap) table.Value {
	if entries == nil {
		return table.Null
	}
	return mapValue(entries, optionalText)
}

func mapValue[V string | *string](entries map[string]V, value func(V) table.Value) table.Value {
	items := make([]table.Value, 0, len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		items = append(items, table.NestedValue(table.StringValue(key), value(entries[key])))
	}
	return table.NestedValue(items...)
}
