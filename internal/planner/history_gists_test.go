package planner

import (
	"testing"

	"github.com/lakesql/lakesql/internal/table"
)

// The entries are as Spark writes them.
func TestGistsOfACommit(t *testing.T) {
	type entries = map[string]string
	for _, c := range []struct {
		column  string
		entries entries
		want    string
	}{
		{"operationParameters", entries{"predicate": `["(id#7L < 5)"]`}, "(id#7L < 5)"},
		{"operationParameters", entries{"auto": "false", "clusterBy": "[]", "predicate": "[]", "zOrderBy": `["a","b"]`}, "ZORDER BY a, b"},
		{"operationParameters", entries{"mode": "Append", "partitionBy": `["day"]`}, "Append"},
		{"operationParameters", entries{"version": "5"}, "to version 5"},
		{"operationParameters", entries{"clusterBy": "[]", "properties": "{}"}, ""},
		{"operationMetrics", entries{"numAddedFiles": "2", "numCopiedRows": "9", "numDeletedRows": "1200"}, "1,200 rows deleted"},
		{"operationMetrics", entries{"numOutputRows": "9", "numTargetRowsDeleted": "0", "numTargetRowsInserted": "1", "numTargetRowsUpdated": "2"}, "2 rows updated, 1 row inserted"},
		{"operationMetrics", entries{"numAddedFiles": "1", "numRemovedFiles": "40"}, "40 files removed, 1 file added"},
		{"operationMetrics", entries{"added-data-files": "3", "total-data-files": "8"}, "3 files added"},
		{"operationMetrics", entries{"executionTimeMs": "4"}, ""},
	} {
		if got := historyGists[c.column](table.StringMapValue(c.entries)); got != c.want {
			t.Errorf("%v: got %q, want %q", c.entries, got, c.want)
		}
	}
}
