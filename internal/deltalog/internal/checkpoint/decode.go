package checkpoint

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/array"
	"golang.org/x/sync/errgroup"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Scope says which actions are wanted.
type Scope uint8

// The scopes.
const (
	WithFiles Scope = iota
	// WithoutFiles leaves out adds and removes, which are nearly all of the work.
	WithoutFiles
	// WithRowCounts is WithFiles, with statistics cut down to the number of rows.
	WithRowCounts
)

// kind is one action's column and how to read it.
type kind struct {
	column table.Field
	// decode appends the actions at these rows to the set.
	decode func(column record, rows []int, set *action.Set) error
}

var (
	fileKinds  = []kind{{addColumn, decodeAdds}, {removeColumn, decodeRemoves}}
	otherKinds = []kind{
		{protocolColumn, decodeProtocol}, {metadataColumn, decodeMetadata}, {transactionColumn, decodeTransactions},
		{domainColumn, decodeDomains}, {markerColumn, decodeMarker}, {sidecarColumn, decodeSidecars},
	}
)

// Decode returns the actions of one Parquet file, in several pieces. Statistics
// that are stored only as a struct are turned into JSON. The location is for errors.
func Decode(ctx context.Context, location string, data []byte, scope Scope) ([]action.Set, error) {
	reader, err := datafile.OpenBytes(location, data)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	stored, err := reader.Schema()
	if err != nil {
		return nil, err
	}
	kinds := otherKinds
	if scope != WithoutFiles {
		kinds = slices.Concat(fileKinds, otherKinds)
	}
	kinds = slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return stored.Index(k.column.Name) < 0 })
	if len(kinds) == 0 && scope != WithoutFiles {
		return nil, errors.New("it has no column of actions")
	}
	sets := make([]action.Set, len(reader.RowGroups())*len(kinds))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range sets {
		workers.Go(func() (err error) {
			defer fault.Recover(&err)
			group, set := i/len(kinds), &sets[i]
			if err := decodeColumn(ctx, reader, group, kinds[i%len(kinds)], scope, set); err != nil {
				return err
			}
			if err := set.Validate(); err != nil {
				return err
			}
			return fillStats(ctx, reader, group, stored, scope, set.Adds)
		})
	}
	return sets, workers.Wait()
}

func decodeColumn(ctx context.Context, reader *datafile.Reader, group int, kind kind, scope Scope, set *action.Set) error {
	var rows []int
	for batch, err := range reader.ReadRowGroup(ctx, group, table.Schema{kind.column}) {
		if err != nil {
			return err
		}
		column := record{batch.Column(0).(*array.Struct)}
		rows = rows[:0]
		for row := range column.Len() {
			if column.IsValid(row) {
				rows = append(rows, row)
			}
		}
		earlier := len(set.Adds)
		if err := kind.decode(column, rows, set); err != nil {
			return err
		}
		scope.Trim(set.Adds[earlier:])
	}
	return nil
}

func decodeAdds(column record, rows []int, set *action.Set) error {
	path, partitionValues, size := column.text("path"), column.maps("partitionValues"), column.long("size")
	modified, dataChange, stats := column.long("modificationTime"), column.boolean("dataChange"), column.text("stats")
	tags, vectors, provider := column.maps("tags"), column.record("deletionVector"), column.text("clusteringProvider")
	baseRowID, rowVersion := column.long("baseRowId"), column.long("defaultRowCommitVersion")
	adds := make([]action.Add, len(rows))
	for i, row := range rows {
		if size.IsNull(row) {
			return errors.New("an add action has no size")
		}
		adds[i] = action.Add{
			Path: path.at(row), PartitionValues: partitionValues.at(row), Size: size.at(row),
			ModificationTime: modified.at(row), DataChange: dataChange.at(row), Stats: stats.at(row),
			Tags: tags.at(row), DeletionVector: decodeDeletionVector(vectors, row), BaseRowID: baseRowID.optional(row),
			DefaultRowCommitVersion: rowVersion.optional(row), ClusteringProvider: provider.at(row),
		}
		set.Adds = append(set.Adds, &adds[i])
	}
	return nil
}

func decodeRemoves(column record, rows []int, set *action.Set) error {
	path, deleted, dataChange := column.text("path"), column.long("deletionTimestamp"), column.boolean("dataChange")
	extended, partitionValues, size := column.boolean("extendedFileMetadata"), column.maps("partitionValues"), column.long("size")
	vectors, baseRowID, rowVersion := column.record("deletionVector"), column.long("baseRowId"), column.long("defaultRowCommitVersion")
	removes := make([]action.Remove, len(rows))
	for i, row := range rows {
		removes[i] = action.Remove{
			Path: path.at(row), DeletionTimestamp: deleted.at(row), DataChange: dataChange.at(row),
			ExtendedFileMetadata: extended.at(row), PartitionValues: partitionValues.at(row), Size: size.optional(row),
			DeletionVector: decodeDeletionVector(vectors, row), BaseRowID: baseRowID.optional(row),
			DefaultRowCommitVersion: rowVersion.optional(row),
		}
		set.Removes = append(set.Removes, &removes[i])
	}
	return nil
}

func decodeDeletionVector(column record, row int) *action.DeletionVector {
	if column.IsNull(row) {
		return nil
	}
	vector := &action.DeletionVector{
		StorageType: column.text("storageType").at(row), PathOrInlineDV: column.text("pathOrInlineDv").at(row),
		Offset: column.integer("offset").optional(row), SizeInBytes: column.integer("sizeInBytes").at(row),
		Cardinality: column.long("cardinality").at(row),
	}
	// Some writers store "none" as a struct of empty fields.
	if vector.StorageType == "" && vector.PathOrInlineDV == "" && vector.Cardinality == 0 {
		return nil
	}
	return vector
}

func decodeProtocol(column record, rows []int, set *action.Set) error {
	for _, row := range rows {
		set.Protocol = &action.Protocol{
			MinReaderVersion: column.integer("minReaderVersion").at(row), MinWriterVersion: column.integer("minWriterVersion").at(row),
			ReaderFeatures: column.list("readerFeatures", row), WriterFeatures: column.list("writerFeatures", row),
		}
	}
	return nil
}

func decodeMetadata(column record, rows []int, set *action.Set) error {
	format := column.record("format")
	for _, row := range rows {
		set.Metadata = &action.Metadata{
			ID: column.text("id").at(row), Name: column.text("name").at(row), Description: column.text("description").at(row),
			Format:       action.Format{Provider: format.text("provider").at(row), Options: format.maps("options").plain(row)},
			SchemaString: column.text("schemaString").at(row), PartitionColumns: column.list("partitionColumns", row),
			Configuration: column.maps("configuration").plain(row), CreatedTime: column.long("createdTime").optional(row),
		}
	}
	return nil
}

func decodeTransactions(column record, rows []int, set *action.Set) error {
	for _, row := range rows {
		set.Transactions = append(set.Transactions, action.Transaction{
			AppID: column.text("appId").at(row), Version: column.long("version").at(row),
			LastUpdated: column.long("lastUpdated").optional(row),
		})
	}
	return nil
}

func decodeDomains(column record, rows []int, set *action.Set) error {
	for _, row := range rows {
		set.Domains = append(set.Domains, action.Domain{
			Domain: column.text("domain").at(row), Configuration: column.text("configuration").at(row),
			Removed: column.boolean("removed").at(row),
		})
	}
	return nil
}

func decodeMarker(column record, rows []int, set *action.Set) error {
	for _, row := range rows {
		set.CheckpointMetadata = &action.CheckpointMetadata{Version: column.long("version").at(row)}
	}
	return nil
}

func decodeSidecars(column record, rows []int, set *action.Set) error {
	for _, row := range rows {
		set.Sidecars = append(set.Sidecars, action.Sidecar{
			Path: column.text("path").at(row), SizeInBytes: column.long("sizeInBytes").at(row),
			ModificationTime: column.long("modificationTime").at(row),
		})
	}
	return nil
}
