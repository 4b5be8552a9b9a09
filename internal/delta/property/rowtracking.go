package property

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	rowTracking          = "delta.enableRowTracking"
	rowTrackingSuspended = "delta.rowTrackingSuspended"
	rowIDColumn          = "delta.rowTracking.materializedRowIdColumnName"
	rowVersionColumn     = "delta.rowTracking.materializedRowCommitVersionColumnName"
)

// AssignsRowIDs reports whether each new file must be given row ids.
func AssignsRowIDs(versions action.Protocol, metadata action.Metadata) bool {
	return protocol.Has(versions, protocol.RowTracking) && !metadata.Enabled(rowTrackingSuspended)
}

// TracksRows reports whether every row has an id that rewrites must keep.
func TracksRows(versions action.Protocol, metadata action.Metadata) bool {
	return protocol.Has(versions, protocol.RowTracking) && metadata.Enabled(rowTracking)
}

// LineageColumns returns the names of the hidden columns for rows' ids and commit
// versions, in a table that tracks rows and has these columns.
func LineageColumns(metadata action.Metadata, columns table.Schema) (id, version string, err error) {
	if metadata.Enabled(rowTrackingSuspended) {
		return "", "", fault.New("DELTA_ROW_TRACKING_ILLEGAL_PROPERTY_COMBINATION", "%s and %s cannot both be true", rowTracking, rowTrackingSuspended).
			WithNext("set one of them to false")
	}
	var names []string
	for _, key := range []string{rowIDColumn, rowVersionColumn} {
		name, _ := metadata.Property(key)
		if name == "" {
			return "", "", fault.New("DELTA_MATERIALIZED_ROW_TRACKING_COLUMN_NAME_MISSING", "row tracking is on, but %s is not set", key).
				WithNext("set %s to true again, which names the column", rowTracking)
		}
		taken := func(f table.Field) bool {
			return strings.EqualFold(f.Name, name) || strings.EqualFold(f.StoredName, name)
		}
		if slices.Contains(names, name) || slices.ContainsFunc(columns, taken) {
			return "", "", fault.New("DELTA_ADDING_COLUMN_WITH_INTERNAL_NAME_FAILED", "row tracking keeps a hidden column named %s, and another column has that name", table.QuoteName(name)).
				WithNext("give that column another name")
		}
		names = append(names, name)
	}
	return names[0], names[1], nil
}

// nameLineageColumns names the hidden columns as soon as the protocol has row
// tracking. Files may hold them from then on, so the names never change.
func nameLineageColumns(configuration map[string]string) {
	for key, prefix := range map[string]string{rowIDColumn: "_row-id-col-", rowVersionColumn: "_row-commit-version-col-"} {
		if name, _ := (action.Metadata{Configuration: configuration}).Property(key); name == "" {
			configuration[key] = prefix + uuid.NewString()
		}
	}
}
