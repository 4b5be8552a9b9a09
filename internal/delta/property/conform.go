package property

import (
	"maps"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Conform checks metadata that is about to be committed against the table's
// features, and returns it with the names and ids that they need.
func Conform(versions action.Protocol, metadata action.Metadata) (action.Metadata, error) {
	configuration := map[string]string{}
	maps.Copy(configuration, metadata.Configuration)
	metadata.Configuration = configuration
	mapping, err := ColumnMapping(versions, metadata)
	if err != nil {
		return metadata, err
	}
	document, err := schema.Parse(metadata.SchemaString)
	if err != nil {
		return metadata, err
	}
	columns, err := document.Columns(mapping != Unmapped)
	if err != nil {
		return metadata, err
	}
	if protocol.Has(versions, protocol.RowTracking) {
		nameLineageColumns(configuration)
	}
	if TracksRows(versions, metadata) {
		if _, _, err := LineageColumns(metadata, columns); err != nil {
			return metadata, err
		}
	}
	if err := checkChangeFeedNames(metadata, columns); err != nil {
		return metadata, err
	}
	return conformToIceberg(metadata, mapping, document, columns)
}

func checkChangeFeedNames(metadata action.Metadata, columns table.Schema) error {
	if !HasChangeFeed(metadata) {
		return nil
	}
	for _, name := range []string{"_change_type", "_commit_version", "_commit_timestamp"} {
		if columns.Index(name) >= 0 {
			return fault.New("DELTA_TABLE_ALREADY_CONTAINS_CDC_COLUMNS", "the change data feed adds a column named %s, so the table cannot have one", name).
				WithNext("give the column another name, or leave %s off", changeDataFeed)
		}
	}
	return nil
}
