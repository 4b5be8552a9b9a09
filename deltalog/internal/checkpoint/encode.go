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

var classicSchema = table.Schema{transactionColumn, addColumn, removeColumn, metadataColumn, protocolColumn, domainColumn}

// Count returns the number of actions in a state, which is its checkpoint's rows.
func Count(state *action.Set) int {
	count := len(state.Adds) + len(state.Removes) + len(state.Transactions) + len(state.Domains)
	if state.Protocol != nil {
		count++
	}
	if state.Metadata != nil {
		count++
	}
	return count
}

// Encode returns a classic checkpoint of a state that has a protocol and
// metadata. Statistics are stored as JSON, the form that loses nothing and that
// every reader takes. The location is for errors.
func Encode(ctx context.Context, location string, state *action.Set) ([]byte, error) {
	batches := func(yield func(arrow.RecordBatch, error) bool) {
		builder, rows := array.NewRecordBuilder(table.Allocator, classicSchema.Arrow()), 0
		for name, value := range rowsOf(state) {
			for i, column := range classicSchema {
				if column.Name == name {
					table.AppendValue(builder.Field(i), value)
				} else {
					builder.Field(i).AppendNull()
				}
			}
			if rows++; (rows%batchRows == 0 || rows == Count(state)) && !yield(builder.NewRecordBatch(), ctx.Err()) {
				return
			}
		}
	}
	var file bytes.Buffer
	if err := datafile.WriteAll(&file, table.Rows{Schema: classicSchema, Batches: batches}, datafile.Compression{}); err != nil {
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
		count, adds = count+Count(&set), append(adds, set.Adds...)
	}
	if count != Count(state) || !slices.EqualFunc(adds, state.Adds, func(a, b *action.Add) bool { return a.Key() == b.Key() }) {
		return fmt.Errorf("%s would not read back as it was written", location)
	}
	return nil
}

// rowsOf yields each action's column and value. Values follow the order of the column's fields.
func rowsOf(state *action.Set) iter.Seq2[string, table.Value] {
	return func(yield func(string, table.Value) bool) {
		_ = yield(protocolColumn.Name, protocolValue(state.Protocol.Normalized())) &&
			yield(metadataColumn.Name, metadataValue(state.Metadata)) &&
			yieldEach(yield, transactionColumn, state.Transactions, transactionValue) &&
			yieldEach(yield, domainColumn, state.Domains, domainValue) &&
			yieldEach(yield, addColumn, state.Adds, addValue) &&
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

func addValue(a *action.Add) table.Value {
	return table.NestedValue(table.StringValue(a.Path), mapValue(a.PartitionValues, optionalText), table.IntValue(a.Size),
		table.IntValue(a.ModificationTime), table.BoolValue(false), table.OptionalString(a.Stats),
		optionalMap(a.Tags), deletionVectorValue(a.DeletionVector), optionalInt(a.BaseRowID),
		optionalInt(a.DefaultRowCommitVersion), table.OptionalString(a.ClusteringProvider))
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
