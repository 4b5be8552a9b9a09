// Package inspect lays out an Iceberg table's metadata as the tables that Spark
// has for it, such as t.snapshots and t.files. It does no IO.
package inspect

import (
	"maps"
	"slices"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/table"
)

// Subject is what a metadata table describes.
type Subject struct {
	Table *icetable.Table
	// The rest is of one snapshot, and is set as far as Kind.Needs asks.
	Columns   table.Schema
	Specs     map[int32]*table.PartitionSpec
	Manifests []iceberg.ManifestFile
	Entries   []iceberg.ManifestEntry
}

// Depth is how far into a table's metadata to read.
type Depth uint8

// The depths.
const (
	Metadata Depth = iota
	Manifests
	Entries
)

// Kind is one metadata table.
type Kind struct {
	Needs Depth
	Read  func(Subject) (*table.Inspection, error)
}

// Tables are the metadata tables by name.
var Tables = map[string]Kind{
	"snapshots":    {Metadata, snapshots},
	"history":      {Metadata, history},
	"refs":         {Metadata, refs},
	"manifests":    {Manifests, manifests},
	"partitions":   {Entries, partitions},
	"files":        {Entries, files(iceberg.EntryContentData, iceberg.EntryContentPosDeletes, iceberg.EntryContentEqDeletes)},
	"data_files":   {Entries, files(iceberg.EntryContentData)},
	"delete_files": {Entries, files(iceberg.EntryContentPosDeletes, iceberg.EntryContentEqDeletes)},
}

var (
	booleanType   = table.Of(table.Boolean)
	intType       = table.Of(table.Integer)
	longType      = table.Of(table.Long)
	stringType    = table.Of(table.String)
	binaryType    = table.Of(table.Binary)
	timestampType = table.Of(table.Timestamp)
)

type integer interface {
	~int | ~int8 | ~int32 | ~int64
}

func number[T integer](n T) table.Value { return table.IntValue(int64(n)) }

func optional[T integer](n *T) table.Value {
	if n == nil {
		return table.Null
	}
	return number(*n)
}

func instant(millis int64) table.Value { return table.IntValue(millis * 1000) }

func snapshots(subject Subject) (*table.Inspection, error) {
	result := &table.Inspection{Columns: table.Schema{
		table.Column("committed_at", timestampType), table.Column("snapshot_id", longType), table.Column("parent_id", longType),
		table.Column("operation", stringType), table.PathColumn("manifest_list"), table.Column("summary", table.MapOf(stringType, stringType)).Holding(table.CommitMetrics),
	}}
	for _, snapshot := range subject.Table.Metadata().Snapshots() {
		var operation, summary table.Value
		if snapshot.Summary != nil {
			operation, summary = table.OptionalString(string(snapshot.Summary.Operation)), table.StringMapValue(snapshot.Summary.Properties)
		}
		result.Rows = append(result.Rows, []table.Value{
			instant(snapshot.TimestampMs), number(snapshot.SnapshotID), optional(snapshot.ParentSnapshotID),
			operation, table.OptionalString(snapshot.ManifestList), summary,
		})
	}
	return result, nil
}

func history(subject Subject) (*table.Inspection, error) {
	result := &table.Inspection{Columns: table.Schema{
		table.Column("made_current_at", timestampType), table.Column("snapshot_id", longType), table.Column("parent_id", longType),
		table.Column("is_current_ancestor", booleanType),
	}}
	metadata, parents, ancestors := subject.Table.Metadata(), map[int64]*int64{}, map[int64]bool{}
	for _, snapshot := range metadata.Snapshots() {
		parents[snapshot.SnapshotID] = snapshot.ParentSnapshotID
	}
	if current := metadata.CurrentSnapshot(); current != nil {
		for id := &current.SnapshotID; id != nil && !ancestors[*id]; id = parents[*id] {
			ancestors[*id] = true
		}
	}
	for entry := range metadata.SnapshotLogs() {
		id := entry.SnapshotID
		result.Rows = append(result.Rows, []table.Value{instant(entry.TimestampMs), number(id), optional(parents[id]), table.BoolValue(ancestors[id])})
	}
	return result, nil
}

func refs(subject Subject) (*table.Inspection, error) {
	result := &table.Inspection{Columns: table.Schema{
		table.Column("name", stringType), table.Column("type", stringType), table.Column("snapshot_id", longType),
		table.Column("max_reference_age_in_ms", longType), table.Column("min_snapshots_to_keep", intType), table.Column("max_snapshot_age_in_ms", longType),
	}}
	byName := maps.Collect(subject.Table.Metadata().Refs())
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		ref, kind := byName[name], "BRANCH"
		if ref.SnapshotRefType == icetable.TagRef {
			kind = "TAG"
		}
		result.Rows = append(result.Rows, []table.Value{
			table.StringValue(name), table.StringValue(kind), number(ref.SnapshotID),
			optional(ref.MaxRefAgeMs), optional(ref.MinSnapshotsToKeep), optional(ref.MaxSnapshotAgeMs),
		})
	}
	return result, nil
}
