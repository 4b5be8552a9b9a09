package iceberg

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	defaultFormatVersion = 2
	invalidDefinition    = "ICEBERG_INVALID_DEFINITION"
)

// Draft checks a definition. It returns the table, and a snapshot on which a commit creates it.
// The table's paths will be spelled as the location is.
func Draft(store storage.Store, location string, now func() time.Time, keeping keeper.Keeper, definition table.Definition) (table.Table, *table.Snapshot, error) {
	root, err := keeper.Location(location)
	if err != nil {
		return nil, nil, err
	}
	fields, err := newFields(definition.Schema, 0)
	if err != nil {
		return nil, nil, err
	}
	schema := iceberg.NewSchema(0, fields...)
	properties, err := checkDefinition(definition, schema, defaultFormatVersion)
	if err != nil {
		return nil, nil, err
	}
	spec, err := newSpec(schema, definition.Partitioning, nil)
	if err != nil {
		return nil, nil, err
	}
	// Without the property, other engines would take gzip.
	stored := iceberg.Properties{dataCodecKey: "zstd", formatVersionKey: strconv.Itoa(properties.version)}
	maps.Copy(stored, properties.set)
	metadata, err := icetable.NewMetadata(schema, &spec, icetable.UnsortedSortOrder, keeper.URI(root, keeper.URI(location)), stored)
	if err == nil {
		metadata, err = withoutLogs(metadata, now())
	}
	if err != nil {
		return nil, nil, errDefinition(err)
	}
	t := &icebergTable{store: store, root: root, now: now, keeper: keeping}
	snapshot, err := t.describeDraft(metadata, table.NotCreated, properties.notices)
	return t, snapshot, err
}

// describeDraft presents metadata that is not stored yet, with no files.
func (t *icebergTable) describeDraft(metadata icetable.Metadata, version int64, notices []fault.Notice) (*table.Snapshot, error) {
	snapshot, err := t.describe(icetable.New(nil, metadata, "", nil, nil), nil, metadata.CurrentSchema())
	if err != nil {
		return nil, err
	}
	snapshot.Version, snapshot.Notices = version, append(snapshot.Notices, notices...)
	return snapshot, nil
}

func errDefinition(cause error) error {
	return fault.New(invalidDefinition, "Iceberg does not allow this definition").WithCause(cause).WithNext("change what the cause names")
}

// checkDefinition refuses what Iceberg lacks, and returns the properties to store.
func checkDefinition(definition table.Definition, schema *iceberg.Schema, version int) (*alteration, error) {
	if len(definition.ClusterBy) > 0 {
		return nil, errNoClustering()
	}
	if names := slices.Sorted(maps.Keys(definition.Rules)); len(names) > 0 {
		return nil, fault.New(unsupportedFeature, "%s has DEFAULT or GENERATED, which lakesql cannot declare in an Iceberg table", table.QuoteName(names[0])).
			WithNext("give the value in INSERT; to partition by one, use a transform, as in PARTITIONED BY (days(ts))")
	}
	properties, err := checkProperties(schema, version, definition.Properties)
	if err != nil {
		return nil, err
	}
	if comment, given := properties.set[commentKey]; definition.Description != "" {
		if given && comment != definition.Description {
			return nil, fault.New("DUPLICATE_KEY", "COMMENT and the property 'comment' differ").WithNext("keep one of them")
		}
		properties.set[commentKey] = definition.Description
	}
	notices, err := checkNewColumns(nil, table.StructOf(definition.Schema...), properties.version)
	properties.notices = append(properties.notices, notices...)
	return properties, err
}

// checkNewColumns looks at what a type holds, and tells of what Iceberg will store as another type.
func checkNewColumns(parent table.Path, holder table.Type, version int) (notices []fault.Notice, err error) {
	for i, field := range holder.Fields {
		path, kind := append(slices.Clip(parent), field.Name), field.Type.Kind
		switch {
		case holder.Fields.Index(field.Name) != i:
			return nil, table.ColumnTaken(path)
		case kind == table.Void && (version < 3 || holder.Kind != table.Struct), kind == table.Struct && len(field.Type.Fields) == 0:
			return nil, fault.New(translate.UnsupportedType, "%s has the type %s, which this table cannot store", path, field.Type).WithNext("cast it to another type")
		case kind == table.Variant && version < 3:
			return nil, fault.New(translate.UnsupportedType, "%s is a variant, which format version %d lacks", path, version).
				WithNext("set the table property 'format-version' = '3'")
		case kind == table.Byte, kind == table.Short:
			notices = append(notices, fault.Noticef("Iceberg has no %s, so %s is an int", field.Type, path))
		case field.MaxLength > 0:
			notices = append(notices, fault.Noticef("Iceberg has no CHAR or VARCHAR, so %s is a string of any length", path))
		}
		inner, err := checkNewColumns(path, field.Type, version)
		if err != nil {
			return nil, err
		}
		notices = append(notices, inner...)
	}
	return notices, nil
}

// newFields numbers columns from after the last id that the table has used.
func newFields(columns table.Schema, lastID int) ([]iceberg.NestedField, error) {
	return translate.NewFields(columns, func() int {
		lastID++
		return lastID
	})
}

// newSpec gives a field the id that it has had in the earlier table, if there is one.
func newSpec(schema *iceberg.Schema, terms []table.PartitionTerm, earlier icetable.Metadata) (iceberg.PartitionSpec, error) {
	columns, err := translate.Schema(schema, nil)
	if err != nil {
		return iceberg.PartitionSpec{}, err
	}
	lastID := iceberg.PartitionDataIDStart - 1
	var former []iceberg.PartitionField
	if earlier != nil {
		if last := earlier.LastPartitionSpecID(); last != nil {
			lastID = max(lastID, *last)
		}
		for _, spec := range earlier.PartitionSpecs() {
			for _, field := range spec.Fields() {
				former, lastID = append(former, field), max(lastID, field.FieldID)
			}
		}
	}
	var fields []iceberg.PartitionField
	for _, term := range terms {
		field, err := newPartitionField(schema, columns, term)
		if err != nil {
			return iceberg.PartitionSpec{}, err
		}
		if slices.ContainsFunc(fields, func(other iceberg.PartitionField) bool { return isRedundant(field, other) }) {
			return iceberg.PartitionSpec{}, fault.New(invalidDefinition, "PARTITIONED BY has %s and another entry that overlaps with it", term).WithNext("keep one of them")
		}
		same := slices.IndexFunc(former, func(other iceberg.PartitionField) bool {
			return other.SourceID() == field.SourceID() && other.Transform.Equals(field.Transform)
		})
		if same >= 0 {
			field.FieldID = former[same].FieldID
		} else {
			lastID++
			field.FieldID = lastID
		}
		fields = append(fields, field)
	}
	return iceberg.NewPartitionSpec(fields...), nil
}

func isRedundant(a, b iceberg.PartitionField) bool {
	_, aIsTime := a.Transform.(iceberg.TimeTransform)
	_, bIsTime := b.Transform.(iceberg.TimeTransform)
	return a.Name == b.Name || aIsTime && bIsTime && a.SourceID() == b.SourceID()
}

// newPartitionField names the field as Spark does.
func newPartitionField(schema *iceberg.Schema, columns table.Schema, term table.PartitionTerm) (iceberg.PartitionField, error) {
	column, path, found := columns.Find(term.Column)
	if !found {
		return iceberg.PartitionField{}, fault.New("DELTA_PARTITION_COLUMN_NOT_FOUND", "the partition column %s is not in the schema", term.Column).
			WithNext("the columns are %s", strings.Join(columns.Names(), ", ")).Suggest(term.Column.String(), columns.Names())
	}
	chosen := map[string]struct {
		transform iceberg.Transform
		suffix    string
	}{
		"":         {iceberg.IdentityTransform{}, ""},
		"years":    {iceberg.YearTransform{}, "_year"},
		"months":   {iceberg.MonthTransform{}, "_month"},
		"days":     {iceberg.DayTransform{}, "_day"},
		"hours":    {iceberg.HourTransform{}, "_hour"},
		"bucket":   {iceberg.BucketTransform{NumBuckets: int(term.Width)}, "_bucket"},
		"truncate": {iceberg.TruncateTransform{Width: int(term.Width)}, "_trunc"},
	}[term.Transform]
	field := iceberg.PartitionField{SourceIDs: []int{int(column.ID)}, Name: strings.Join(path, ".") + chosen.suffix, Transform: chosen.transform}
	sourceType, _ := schema.FindTypeByID(int(column.ID))
	if column.Type.Kind.Nested() || column.Type.Kind == table.Void || !field.Transform.CanTransform(sourceType) {
		return field, fault.New("DELTA_INVALID_PARTITION_COLUMN_TYPE", "the table cannot be partitioned by %s, since the type of %s is %s", term, path, column.Type).
			WithNext("choose another column or transform")
	}
	if chosen.suffix != "" && columns.Index(field.Name) >= 0 {
		return field, fault.New(invalidDefinition, "the partition value of %s is called %s, and so is a column", term, field.Name).WithNext("give the column another name")
	}
	return field, nil
}

// withoutLogs returns metadata that has no past, and was last updated at an instant.
// iceberg-go would otherwise compare our clock's times with the system's.
func withoutLogs(metadata icetable.Metadata, updated time.Time) (icetable.Metadata, error) {
	text, err := json.Marshal(metadata)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, err
	}
	delete(fields, "snapshot-log")
	delete(fields, "metadata-log")
	fields["last-updated-ms"] = strconv.AppendInt(nil, updated.UnixMilli(), 10)
	if text, err = json.Marshal(fields); err != nil {
		return nil, err
	}
	return icetable.ParseMetadataBytes(text)
}
