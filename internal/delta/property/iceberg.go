package property

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// unlikeIceberg lists the types that each version of Iceberg compatibility excludes.
var unlikeIceberg = map[string][]table.Kind{
	icebergCompatV1: {table.Array, table.Map, table.Void, table.Variant, table.YearMonthInterval, table.DayTimeInterval},
	icebergCompatV2: {table.Void, table.Variant, table.YearMonthInterval, table.DayTimeInterval},
	IcebergCompatV3: {table.Void, table.YearMonthInterval, table.DayTimeInterval},
}

// icebergVersions returns the properties of Iceberg compatibility that are on.
func icebergVersions(metadata action.Metadata) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(unlikeIceberg)), func(key string) bool { return !metadata.Enabled(key) })
}

func icebergViolation(kind, format string, args ...any) *fault.Error {
	return fault.New("DELTA_ICEBERG_COMPAT_VIOLATION."+kind, format, args...)
}

// startIceberg handles a change that turns Iceberg compatibility on. A new table
// gets the properties that it depends on, unless they were given.
func (e *edit) startIceberg(before action.Metadata, tableExists bool) error {
	earlier, enabled := icebergVersions(before), icebergVersions(e.Metadata)
	if len(enabled) != 1 || slices.Contains(earlier, enabled[0]) {
		return nil
	}
	version := enabled[0]
	if version != IcebergCompatV3 && protocol.Has(e.Protocol, protocol.DeletionVectors) {
		return icebergViolation("DELETION_VECTORS_SHOULD_BE_DISABLED", "%s cannot be used on a table that supports deletion vectors", version).
			WithNext("use %s, or drop the feature with ALTER TABLE … DROP FEATURE in Spark", IcebergCompatV3)
	}
	if len(earlier) > 0 {
		return icebergViolation("CHANGE_VERSION_NEED_REWRITE", "the data files were written for %s, not %s", earlier[0], version).
			WithNext("copy the rows into a new table with CREATE TABLE … AS SELECT")
	}
	if tableExists {
		e.notify(fault.Noticef("%s binds new data files only; existing ones are not rewritten", version))
		return nil
	}
	needed := map[string]string{ColumnMappingMode: string(ByName)}
	if version == IcebergCompatV3 {
		needed[rowTracking] = "true"
	}
	for key, value := range needed {
		if !e.touched(key) {
			if err := e.set(key, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// conformToIceberg is the part of Conform that keeps a table readable as Iceberg.
func conformToIceberg(metadata action.Metadata, mapping Mapping, document *schema.Document, columns table.Schema) (action.Metadata, error) {
	enabled := icebergVersions(metadata)
	if len(enabled) == 0 {
		return metadata, nil
	}
	if len(enabled) > 1 {
		return metadata, icebergViolation("VERSION_MUTUAL_EXCLUSIVE", "%s cannot be on together", strings.Join(enabled, " and ")).WithNext("keep one of them")
	}
	version := enabled[0]
	if err := checkIcebergProperties(version, metadata, mapping); err != nil {
		return metadata, err
	}
	if err := checkIcebergTypes(version, document, columns); err != nil {
		return metadata, err
	}
	recorded, err := readCount(metadata, maxColumnID, 0, 0)
	if err != nil {
		return metadata, err
	}
	highest, changed, err := document.NumberNested(int32(recorded))
	if err != nil || !changed {
		return metadata, err
	}
	metadata.Configuration[maxColumnID] = strconv.Itoa(int(highest))
	metadata.SchemaString, err = document.Encode()
	return metadata, err
}

func checkIcebergProperties(version string, metadata action.Metadata, mapping Mapping) error {
	switch {
	case mapping == Unmapped:
		return icebergViolation("WRONG_REQUIRED_TABLE_PROPERTY", "%s needs column mapping", version).WithNext("set %s to 'name' too", ColumnMappingMode)
	case version == IcebergCompatV3 && !metadata.Enabled(rowTracking):
		return icebergViolation("WRONG_REQUIRED_TABLE_PROPERTY", "%s needs row tracking", version).WithNext("set %s to true too", rowTracking)
	case version != IcebergCompatV3 && metadata.Enabled(deletionVectors):
		return icebergViolation("DELETION_VECTORS_SHOULD_BE_DISABLED", "%s cannot be used together with deletion vectors", version).
			WithNext("turn one of them off, or use %s", IcebergCompatV3)
	}
	return nil
}

func checkIcebergTypes(version string, document *schema.Document, columns table.Schema) error {
	for _, column := range columns {
		if slices.ContainsFunc(unlikeIceberg[version], column.Type.Contains) {
			return icebergViolation("UNSUPPORTED_DATA_TYPE", "%s does not allow the type %s of column %s", version, column.Type, table.QuoteName(column.Name)).
				WithNext("use another type, or a later version of Iceberg compatibility")
		}
	}
	if path, ok := document.WidenedUnlikeIceberg(); ok {
		return icebergViolation("UNSUPPORTED_TYPE_WIDENING", "column %s was widened in a way that Iceberg does not allow", path).
			WithNext("copy the rows into a new table with CREATE TABLE … AS SELECT")
	}
	return nil
}
