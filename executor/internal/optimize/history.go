package optimize

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// operationOf has the parameters that Delta records.
func operationOf(work *plan.Optimize) (table.Operation, error) {
	operation, parameters := "OPTIMIZE", map[string]string{"auto": "false"}
	lists := map[string][]string{"predicate": {}, "zOrderBy": plan.PathNames(work.ZOrderBy), "clusterBy": plan.PathNames(work.ClusterBy)}
	if work.ClusterBy != nil {
		parameters["isFull"] = strconv.FormatBool(work.Full)
	}
	if work.Purge {
		operation, parameters, lists = "REORG", map[string]string{"applyPurge": "true"}, map[string][]string{"predicate": {}}
	}
	if work.Where != "" {
		lists["predicate"] = []string{work.Where}
	}
	for name, list := range lists {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(list); err != nil {
			return table.Operation{}, err
		}
		parameters[name] = strings.TrimSpace(text.String())
	}
	if work.VOrder {
		parameters["lakesql.vorder"] = "true"
	}
	return table.Operation{Name: operation, Parameters: parameters}, nil
}

// metricsOf has the metrics that Delta records.
func metricsOf(removed []*table.File, added []table.NewFile) map[string]int64 {
	var sizes []int64
	var addedBytes int64
	for _, file := range added {
		sizes, addedBytes = append(sizes, file.Size), addedBytes+file.Size
	}
	slices.Sort(sizes)
	metrics := map[string]int64{
		"numRemovedFiles": int64(len(removed)), "numRemovedBytes": table.TotalSize(removed),
		"numAddedFiles": int64(len(added)), "numAddedBytes": addedBytes, "numDeletionVectorsRemoved": 0,
	}
	for _, file := range removed {
		if file.HasDeletes() {
			metrics["numDeletionVectorsRemoved"]++
		}
	}
	if len(sizes) > 0 {
		for quarter, name := range []string{"min", "p25", "p50", "p75", "max"} {
			metrics[name+"FileSize"] = sizes[min(quarter*len(sizes)/4, len(sizes)-1)]
		}
	}
	return metrics
}
