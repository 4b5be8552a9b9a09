package iceberg

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/metrics"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// source is the state behind a table.Snapshot.
type source struct {
	table  *icebergTable
	loaded *icetable.Table
	// snapshot is nil until the table has one.
	snapshot *icetable.Snapshot
	// schema is the one that the table.Snapshot presents, as columns.
	schema  *iceberg.Schema
	columns table.Schema
	// properties are loaded's, which copies them each time that it is asked.
	properties iceberg.Properties
	// specs are all the table's partition specs, by id.
	specs map[int32]*table.PartitionSpec
	// manifests are those of snapshot, of data and of deletes.
	manifests []iceberg.ManifestFile
	// deletes are all its live delete files and deletion vectors, even those that apply to no file.
	deletes []iceberg.ManifestEntry
	// pending is set if loaded has columns that are yet to be committed.
	pending *pendingColumns
}

// noSnapshot is the version of a table that exists but has no snapshot.
const noSnapshot = 0

func sourceOf(snapshot *table.Snapshot) *source { return snapshot.Source.(*source) }

func (t *icebergTable) Snapshot(ctx context.Context, at table.AsOf) (*table.Snapshot, error) {
	loaded, err := t.keeper.Load(ctx)
	if err != nil {
		return nil, err
	}
	return t.snapshotOf(ctx, loaded, at)
}

// snapshotOf is Snapshot on metadata that is already loaded.
func (t *icebergTable) snapshotOf(ctx context.Context, loaded *icetable.Table, at table.AsOf) (*table.Snapshot, error) {
	snapshot, err := t.describeAt(loaded, at)
	if err == nil {
		err = sourceOf(snapshot).listFiles(ctx, snapshot, at)
	}
	if err != nil {
		return nil, err
	}
	return snapshot, nil
}

// describeAt is snapshotOf without the files.
func (t *icebergTable) describeAt(loaded *icetable.Table, at table.AsOf) (*table.Snapshot, error) {
	chosen, schema, err := t.versionAt(loaded.Metadata(), at)
	if err != nil {
		return nil, err
	}
	return t.describe(loaded, chosen, schema)
}

// describe presents a snapshot, which may be nil, by a schema. It does no IO and lists no files.
func (t *icebergTable) describe(loaded *icetable.Table, chosen *icetable.Snapshot, schema *iceberg.Schema) (_ *table.Snapshot, err error) {
	metadata := loaded.Metadata()
	properties, mapping, format := metadata.Properties(), metadata.NameMapping(), int32(metadata.Version())
	s := &source{table: t, loaded: loaded, snapshot: chosen, schema: schema, properties: properties, specs: map[int32]*table.PartitionSpec{}}
	if s.columns, err = translate.Schema(schema, mapping); err != nil {
		return nil, err
	}
	if err := checkNamesDiffer(s.columns); err != nil {
		return nil, err
	}
	schemas := schemasByAge(metadata)
	for _, spec := range metadata.PartitionSpecs() {
		if s.specs[int32(spec.ID())], err = translate.Spec(spec, s.columns, schemas); err != nil {
			return nil, err
		}
	}
	snapshot := &table.Snapshot{
		Version: noSnapshot, Committed: time.UnixMilli(metadata.LastUpdatedMillis()),
		ID: metadata.TableUUID().String(), Description: properties["comment"], Properties: properties,
		Schema: s.columns, Spec: s.specs[int32(metadata.DefaultPartitionSpec())], Source: s,
		Protocol: table.Protocol{ReaderVersion: format, WriterVersion: format},
		Layout: table.Layout{
			MatchByID: true, MapsNames: mapping != nil, Exact: true,
			Codec: strings.ToLower(properties.Get("write.parquet.compression-codec", "zstd")),
		},
	}
	chooseMarking(&snapshot.Layout, metadata)
	if chosen == nil {
		return snapshot, nil
	}
	snapshot.Version, snapshot.Committed = chosen.SnapshotID, time.UnixMilli(chosen.TimestampMs)
	// After an upgrade to format 3, rows have no ids until the next commit.
	if format >= 3 && chosen.FirstRowID != nil {
		snapshot.Layout.Lineage, err = lineageBeside(s.columns)
	}
	return snapshot, err
}

// schemasByAge returns a table's schemas with the current one last.
func schemasByAge(metadata icetable.Metadata) []*iceberg.Schema {
	schemas := slices.SortedFunc(slices.Values(metadata.Schemas()), func(a, b *iceberg.Schema) int { return cmp.Compare(a.ID, b.ID) })
	return append(schemas, metadata.CurrentSchema())
}

// checkNamesDiffer refuses columns that SQL would take for one another.
func checkNamesDiffer(fields table.Schema) error {
	seen := make(map[string]string, len(fields))
	for _, field := range fields {
		folded := strings.ToLower(field.Name)
		if other, ok := seen[folded]; ok {
			return fault.New("COLUMN_ALREADY_EXISTS", "the table has both %s and %s, which SQL cannot tell apart", table.QuoteName(other), table.QuoteName(field.Name)).
				WithKind(fault.Refused).WithNext("rename one of them with the engine that made the table")
		}
		seen[folded] = field.Name
		if err := checkNamesDiffer(field.Type.Fields); err != nil {
			return err
		}
	}
	return nil
}

func lineageBeside(columns table.Schema) (*table.Lineage, error) {
	long := table.Of(table.Long)
	lineage := &table.Lineage{
		ID:      table.Field{Name: iceberg.RowIDColumnName, Type: long, Nullable: true, ID: iceberg.RowIDFieldID},
		Version: table.Field{Name: iceberg.LastUpdatedSequenceNumberColumnName, Type: long, Nullable: true, ID: iceberg.LastUpdatedSequenceNumberFieldID},
	}
	for _, hidden := range lineage.Columns() {
		if columns.Index(hidden.Name) >= 0 {
			return nil, fault.New("COLUMN_ALREADY_EXISTS", "the table has a column %s, a name that format 3 keeps for row lineage", hidden.Name).
				WithKind(fault.Refused).WithNext("rename the column with the engine that made the table")
		}
	}
	return lineage, nil
}

func (s *source) HasStats(path table.Path) bool {
	field, _, found := s.columns.Find(path)
	return found && metrics.Of(s.schema, s.properties).Bounded(int(field.ID))
}
