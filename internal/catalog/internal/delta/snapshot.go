package delta

import (
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/partition"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// state is what stands behind a table.Snapshot: its table.SnapshotSource.
type state struct {
	table            *deltaTable
	logged           *deltalog.Snapshot
	document         *schema.Document
	mapping          property.Mapping
	widened          bool
	columns          table.Schema
	partitionColumns table.Schema

	index        stats.Index
	prefixLength int
	lineage      *table.Lineage
	// badProperty is why index, prefixLength or lineage is unknown. It stops writes, not reads.
	badProperty error
	// evolvedFrom is the stored version, if this one has columns that are yet to be committed.
	evolvedFrom *state
}

func (t *deltaTable) present(logged *deltalog.Snapshot) (*table.Snapshot, error) {
	s := &state{table: t, logged: logged}
	if err := s.readMetadata(); err != nil {
		return nil, err
	}
	files, err := s.files()
	if err != nil {
		return nil, err
	}
	snapshot := &table.Snapshot{
		Version:           logged.Version,
		Committed:         logged.Time,
		ID:                logged.Metadata.ID,
		Description:       logged.Metadata.Description,
		Schema:            s.columns,
		PartitionColumns:  s.partitionColumns,
		ClusteringColumns: s.clusteringColumns(),
		Properties:        logged.Metadata.Configuration,
		Protocol:          presentProtocol(logged.Protocol),
		Layout:            s.layout(),
		Files:             files,
		Notices:           logged.Notices,
		Source:            s,
	}
	if created := logged.Metadata.CreatedTime; created != nil {
		snapshot.Created = fromMillis(*created)
	}
	return snapshot, nil
}

func fromMillis(millis int64) time.Time { return time.UnixMilli(millis).UTC() }

func presentProtocol(versions action.Protocol) table.Protocol {
	return table.Protocol{ReaderVersion: versions.MinReaderVersion, WriterVersion: versions.MinWriterVersion, Features: protocol.Features(versions)}
}

func (s *state) readMetadata() (err error) {
	metadata := s.logged.Metadata
	if provider := metadata.Format.Provider; provider != "" && !strings.EqualFold(provider, parquetProvider) {
		return fault.New("DELTA_UNSUPPORTED_FILE_FORMAT", "the data files of %s are %s, not Parquet", s.table.root, provider).
			WithNext("use the engine that wrote the table")
	}
	if s.mapping, err = property.ColumnMapping(s.logged.Protocol, metadata); err != nil {
		return err
	}
	if s.document, err = schema.Parse(metadata.SchemaString); err != nil {
		return err
	}
	if s.columns, err = s.document.Columns(s.mapping != property.Unmapped); err != nil {
		return err
	}
	s.widened = s.document.Widened()
	for _, name := range metadata.PartitionColumns {
		column, err := partitionColumn(s.columns, name)
		if err != nil {
			return err
		}
		s.partitionColumns = append(s.partitionColumns, column)
	}
	policy, err := property.StatsPolicy(metadata)
	if s.badProperty = err; err == nil {
		dataColumns := slices.DeleteFunc(slices.Clone(s.columns), func(f table.Field) bool { return s.partitionColumns.Index(f.Name) >= 0 })
		s.index = stats.NewIndex(dataColumns, s.withClusteringStats(policy, dataColumns))
		s.prefixLength, s.badProperty = property.RandomPrefixLength(metadata)
	}
	if s.badProperty == nil {
		s.lineage, s.badProperty = s.readLineage()
	}
	return nil
}

// stateOf returns the state behind a snapshot, which must be one of this table's.
func (t *deltaTable) stateOf(snapshot *table.Snapshot) (*state, error) {
	s, ok := snapshot.Source.(*state)
	if !ok || s.table.root != t.root {
		return nil, inconsistent("the snapshot is not one of the Delta table at %s", t.root)
	}
	return s, nil
}

// inconsistent reports a caller's mistake that would have damaged the table.
func inconsistent(format string, args ...any) error {
	return fault.New("INTERNAL_ERROR", format, args...).WithState("the table is unchanged").WithNext("report this as a bug in lakesql")
}

func (s *state) has(feature string) bool { return protocol.Has(s.logged.Protocol, feature) }

func (s *state) icebergCompatible() bool {
	return slices.ContainsFunc([]string{protocol.IcebergCompatV1, protocol.IcebergCompatV2, protocol.IcebergCompatV3}, s.has)
}

func (s *state) layout() table.Layout {
	metadata := s.logged.Metadata
	codec, _ := metadata.Property(property.Codec)
	return table.Layout{
		MatchByID:             s.mapping == property.ByID,
		StorePartitionColumns: s.has(protocol.MaterializePartitionColumns) || s.icebergCompatible() || metadata.Enabled(property.WritePartitionColumns),
		Codec:                 strings.ToLower(codec),
		Exact:                 s.icebergCompatible(),
		Lineage:               s.lineage,
		MarksDeletes:          property.WritesDeletionVectors(s.logged.Protocol, metadata),
		RecordsChanges:        property.HasChangeFeed(metadata),
	}
}

// clusteringColumns takes each of the three spellings that writers have used.
func (s *state) clusteringColumns() []table.Path {
	domain, ok := s.logged.Domains[clusteringDomain]
	if !ok {
		domain = s.logged.Domains["delta.liquid"]
	}
	var paths []table.Path
	for _, column := range gjson.Get(domain.Configuration, "clusteringColumns").Array() {
		if column.IsObject() {
			column = column.Get("physicalName")
		}
		stored := texts(column)
		path, ok := s.logicalPath(stored)
		if !ok && column.Type == gjson.String {
			path, ok = s.logicalPath(strings.Split(column.Str, "."))
		}
		if !ok {
			path = stored
		}
		paths = append(paths, path)
	}
	return paths
}

func texts(array gjson.Result) []string {
	var items []string
	for _, item := range array.Array() {
		items = append(items, item.Str)
	}
	return items
}

// logicalPath finds a field by the names under which files store it.
func (s *state) logicalPath(stored []string) (table.Path, bool) {
	path, fields := make(table.Path, len(stored)), s.columns
	for depth, name := range stored {
		index := slices.IndexFunc(fields, func(f table.Field) bool { return f.NameInFiles() == name })
		if index < 0 {
			return nil, false
		}
		path[depth], fields = fields[index].Name, fields[index].Type.Fields
	}
	return path, len(path) > 0
}

// storedPath is the reverse of logicalPath.
func (s *state) storedPath(path table.Path) ([]string, bool) {
	stored := make([]string, len(path))
	for depth := range path {
		field, _, ok := s.columns.Find(path[:depth+1])
		if !ok {
			return nil, false
		}
		stored[depth] = field.NameInFiles()
	}
	return stored, true
}

func (s *state) HasStats(path table.Path) bool { return s.index.HasBounds(path) }

// longestName is the most bytes that common file systems allow in a name.
const longestName = 255

func (s *state) NewFileLocation(place table.Placement) string {
	return s.newLocation(s.table.root, "part-", place.Partition)
}

func (s *state) newLocation(parent, prefix string, values []table.Value) string {
	id := uuid.NewString()
	directory := partition.Directory(s.partitionColumns, values)
	tooLong := slices.ContainsFunc(strings.Split(directory, "/"), func(name string) bool { return len(name) > longestName })
	if tooLong || s.logged.Metadata.Enabled(property.RandomizeFilePrefixes) || s.mapping != property.Unmapped && directory != "" {
		random := strings.ReplaceAll(id, "-", "")
		directory = random[:min(s.prefixLength, len(random))]
	}
	return storage.Join(parent, directory, prefix+id+".parquet")
}

func (s *state) TargetFileSize() (int64, error) { return property.TargetFileSize(s.logged.Metadata) }

func (s *state) Retention() (table.Retention, error) { return property.Retention(s.logged.Metadata) }

func (s *state) ListedProperties() map[string]string {
	return property.Listed(s.logged.Protocol, s.logged.Metadata)
}
