package property

import (
	"maps"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/table"
)

// TypeWidening is the property that lets a column's type be widened.
const TypeWidening = "delta.enableTypeWidening"

// LastColumnID returns the highest id that column mapping has handed out. Only
// this remembers the ids of dropped columns.
func LastColumnID(metadata action.Metadata) (id int64, known bool, err error) {
	last, err := readCount(metadata, maxColumnID, -1, 0)
	return int64(last), last >= 0, err
}

// WithLastColumnID records the highest id that column mapping has handed out.
func WithLastColumnID(metadata action.Metadata, id int64) action.Metadata {
	return withValue(metadata, maxColumnID, strconv.FormatInt(id, 10))
}

// HasChangeFeed reports whether the change data feed is on, under either of its names.
func HasChangeFeed(metadata action.Metadata) bool {
	return metadata.Enabled(changeDataFeed) || metadata.Enabled(changeDataCapture)
}

// WritesDeletionVectors reports whether writers may attach new deletion vectors.
func WritesDeletionVectors(versions action.Protocol, metadata action.Metadata) bool {
	return protocol.Has(versions, protocol.DeletionVectors) && metadata.Enabled(deletionVectors)
}

// MoveStatsColumn has the list of columns with statistics follow a column to its
// new path, or forget it if that is nil.
func MoveStatsColumn(metadata action.Metadata, from, to table.Path) (action.Metadata, error) {
	paths, err := read(metadata, statsColumns, nil, parseColumnList)
	var names []string
	changed := false
	for _, path := range paths {
		if schema.Within(path, from) {
			if changed = true; to == nil {
				continue
			}
			copy(path, to)
		}
		names = append(names, path.String())
	}
	if changed {
		metadata = withValue(metadata, statsColumns, strings.Join(names, ","))
	}
	return metadata, err
}

func withValue(metadata action.Metadata, key, value string) action.Metadata {
	configuration := map[string]string{}
	maps.Copy(configuration, metadata.Configuration)
	maps.DeleteFunc(configuration, func(stored, _ string) bool { return strings.EqualFold(stored, key) })
	configuration[key], metadata.Configuration = value, configuration
	return metadata
}
