package planner

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// historyGists keep in view, on a narrow terminal, what tells a bad commit from a good one.
var historyGists = map[string]func(table.Value) string{"operationParameters": parametersGist, "operationMetrics": metricsGist}

// tellingParameters are in order of interest, each with the words that lead up to its value.
var tellingParameters = []struct{ key, lead string }{
	{"predicate", ""}, {"zOrderBy", "ZORDER BY "}, {"clusterBy", "CLUSTER BY "}, {"version", "to version "}, {"timestamp", "to "},
	{"mode", ""}, {"outputMode", ""}, {"status", ""}, {"properties", ""}, {"columns", ""},
}

func parametersGist(parameters table.Value) string {
	for _, telling := range tellingParameters {
		text := entryOf(parameters, telling.key)
		var list []string
		if json.Unmarshal([]byte(text), &list) == nil {
			text = strings.Join(list, ", ")
		}
		if text != "" && text != "{}" {
			return telling.lead + text
		}
	}
	return ""
}

// tellingMetrics are those of Delta and Iceberg. Rows come first; files count where no row changed.
var tellingMetrics = [][]struct{ key, thing, verb string }{
	{
		{"numDeletedRows", "row", "deleted"}, {"numUpdatedRows", "row", "updated"},
		{"numTargetRowsDeleted", "row", "deleted"}, {"numTargetRowsUpdated", "row", "updated"}, {"numTargetRowsInserted", "row", "inserted"},
	},
	{{"numOutputRows", "row", "written"}},
	{
		{"numRemovedFiles", "file", "removed"}, {"numAddedFiles", "file", "added"}, {"numRestoredFiles", "file", "restored"},
		{"numDeletedFiles", "file", "deleted"}, {"numFilesToDelete", "file", "to delete"},
		{"deleted-data-files", "file", "removed"}, {"added-data-files", "file", "added"},
		{"added-position-deletes", "row", "marked as deleted"},
	},
}

func metricsGist(metrics table.Value) string {
	for _, group := range tellingMetrics {
		var parts []string
		for _, telling := range group {
			if count, err := strconv.ParseInt(entryOf(metrics, telling.key), 10, 64); err == nil && count > 0 {
				parts = append(parts, units.Count(count, telling.thing)+" "+telling.verb)
			}
		}
		if parts != nil {
			return strings.Join(parts, ", ")
		}
	}
	return ""
}

func entryOf(stringMap table.Value, key string) string {
	for _, entry := range stringMap.Items() {
		if pair := entry.Items(); pair[0].Str() == key {
			return pair[1].Str()
		}
	}
	return ""
}
