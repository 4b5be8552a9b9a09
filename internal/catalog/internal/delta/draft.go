package delta

import (
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/partition"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const parquetProvider = "parquet"

// Draft checks a definition and returns the table that it describes, with a
// snapshot of version table.NotCreated. It does no IO: a Commit on that
// snapshot, with or without files, creates the table.
func Draft(store storage.Store, location string, now func() time.Time, definition table.Definition) (table.Table, *table.Snapshot, error) {
	metadata, err := draftMetadata(definition, now())
	if err != nil {
		return nil, nil, err
	}
	drafted := newTable(store, location, now)
	snapshot, err := drafted.draft(deltalog.Head{Version: table.NotCreated, Protocol: protocol.Default(), Metadata: metadata}, definition)
	if err != nil {
		return nil, nil, err
	}
	return drafted, snapshot, nil
}

// draft returns an empty snapshot in which start has gained the definition's
// features, rules, properties and clustering.
func (t *deltaTable) draft(start deltalog.Head, definition table.Definition) (*table.Snapshot, error) {
	versions, err := protocolForTypes(definition.Schema)
	if err != nil {
		return nil, err
	}
	versions, metadata := protocol.Merge(start.Protocol, versions), start.Metadata
	if err := declareRules(&versions, &metadata, definition.Rules); err != nil {
		return nil, err
	}
	defined, err := property.Define(versions, metadata, definition.Properties)
	if err != nil {
		return nil, err
	}
	if definition.Description != "" && defined.Metadata.Description != definition.Description {
		return nil, fault.New("DUPLICATE_KEY", "COMMENT and the property 'comment' differ").WithNext("keep one of them")
	}
	snapshot, err := t.present(&deltalog.Snapshot{
		Head:    deltalog.Head{Version: start.Version, Protocol: defined.Protocol, Metadata: defined.Metadata},
		Notices: defined.Notices,
	})
	if err != nil {
		return nil, err
	}
	return t.draftClustering(snapshot, definition.ClusterBy)
}

func draftMetadata(definition table.Definition, now time.Time) (action.Metadata, error) {
	document, err := schema.New(definition.Schema)
	if err != nil {
		return action.Metadata{}, err
	}
	partitionColumns, err := checkPartitionColumns(definition.Schema, definition.Partitioning)
	if err != nil {
		return action.Metadata{}, err
	}
	schemaString, err := document.Encode()
	return action.Metadata{
		ID:               uuid.NewString(),
		Description:      definition.Description,
		Format:           action.Format{Provider: parquetProvider, Options: map[string]string{}},
		SchemaString:     schemaString,
		PartitionColumns: partitionColumns,
		CreatedTime:      new(now.UnixMilli()),
	}, err
}

// checkPartitionColumns returns the names as the schema spells them.
func checkPartitionColumns(columns table.Schema, terms []table.PartitionTerm) ([]string, error) {
	spelled := []string{}
	for _, term := range terms {
		if term.Transform != "" || len(term.Column) > 1 {
			return nil, fault.New("DELTA_OPERATION_NOT_ALLOWED", "a Delta table is partitioned by whole columns, so not by %s", term).
				WithNext("store the value in a column and partition by that, or create the table USING iceberg")
		}
		name := term.Column[0]
		column, err := partitionColumn(columns, name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(spelled, column.Name) {
			return nil, fault.New("DELTA_DUPLICATE_COLUMNS_FOUND", "PARTITIONED BY names %s twice", table.QuoteName(name)).WithNext("name it once")
		}
		spelled = append(spelled, column.Name)
	}
	if len(spelled) == len(columns) {
		return nil, fault.New("DELTA_CANNOT_USE_ALL_COLUMNS_FOR_PARTITION", "every column is a partition column, so data files would hold none").
			WithNext("leave a column out of PARTITIONED BY")
	}
	return spelled, nil
}

func partitionColumn(columns table.Schema, name string) (table.Field, error) {
	index := columns.Index(name)
	if index < 0 {
		return table.Field{}, fault.New("DELTA_PARTITION_COLUMN_NOT_FOUND", "the partition column %s is not in the schema", table.QuoteName(name)).
			WithNext("the columns are %s", strings.Join(columns.Names(), ", ")).Suggest(name, columns.Names())
	}
	if column := columns[index]; !partition.Supports(column.Type.Kind) {
		return table.Field{}, fault.New("DELTA_INVALID_PARTITION_COLUMN_TYPE", "%s cannot be a partition column, since its type is %s", table.QuoteName(name), column.Type).
			WithNext("partition by a number, string, date, timestamp or boolean")
	}
	return columns[index], nil
}

func protocolForTypes(columns table.Schema) (versions action.Protocol, err error) {
	versions = protocol.Default()
	for kind, feature := range map[table.Kind]string{table.TimestampNTZ: protocol.TimestampNTZ, table.Variant: protocol.VariantType} {
		if table.StructOf(columns...).Contains(kind) {
			if versions, err = protocol.WithFeature(versions, feature); err != nil {
				return versions, err
			}
		}
	}
	return versions, nil
}
