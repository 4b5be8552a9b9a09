package delta

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	rowTrackingDomain = "delta.rowTracking"
	preservedTag      = "delta.rowTracking.preserved"

	// The field ids that Iceberg reserves for the lineage of rows.
	icebergRowID      = 2147483540
	icebergRowVersion = 2147483539
)

// withRowIDs gives ids above the high-water mark to the adds that have none,
// and raises the mark. The given actions are left as they are, for the next attempt.
func withRowIDs(previous deltalog.Head, actions action.Set) (action.Set, error) {
	if len(actions.Adds) == 0 {
		return actions, nil
	}
	before, err := highWaterMark(previous)
	if err != nil {
		return actions, err
	}
	mark := before
	actions.Adds = slices.Clone(actions.Adds)
	for i, add := range actions.Adds {
		if hasRowIDs(add) {
			continue
		}
		numbered := *add
		if add.DefaultRowCommitVersion == nil {
			numbered.DefaultRowCommitVersion = new(previous.Version + 1)
		}
		if add.BaseRowID == nil {
			rows, err := rowsToNumber(add)
			if err != nil {
				return actions, err
			}
			if mark >= math.MaxInt64-rows {
				return actions, badRowTracking("the table has run out of row ids")
			}
			numbered.BaseRowID, mark = new(mark+1), mark+rows
		}
		actions.Adds[i] = &numbered
	}
	if mark != before {
		actions.Domains = slices.DeleteFunc(slices.Clone(actions.Domains), func(d action.Domain) bool { return d.Domain == rowTrackingDomain })
		actions.Domains = append(actions.Domains, action.Domain{Domain: rowTrackingDomain, Configuration: fmt.Sprintf(`{"rowIdHighWaterMark":%d}`, mark)})
	}
	return actions, nil
}

func hasRowIDs(add *action.Add) bool {
	return add.BaseRowID != nil && add.DefaultRowCommitVersion != nil
}

func rowsToNumber(add *action.Add) (int64, error) {
	rows := stats.Rows(add.Stats)
	if rows < 0 {
		return 0, fault.New("DELTA_ROW_ID_ASSIGNMENT_WITHOUT_STATS", "%s cannot be given row ids, since the log does not count its rows", add.Path).
			WithState("the table is unchanged").WithNext("run ANALYZE TABLE … COMPUTE DELTA STATISTICS first")
	}
	return rows, nil
}

// highWaterMark returns the highest row id that has been given out, or -1.
func highWaterMark(head deltalog.Head) (int64, error) {
	domain, ok := head.Domains[rowTrackingDomain]
	if !ok {
		return -1, nil
	}
	var recorded struct {
		Mark *int64 `json:"rowIdHighWaterMark"`
	}
	if json.Unmarshal([]byte(domain.Configuration), &recorded) != nil || recorded.Mark == nil || *recorded.Mark < -1 {
		return 0, badRowTracking("the highest row id cannot be read from %q, so new ids might repeat old ones", domain.Configuration)
	}
	return *recorded.Mark, nil
}

func badRowTracking(format string, args ...any) error {
	return fault.New(table.InvalidRowTracking, format, args...).WithKind(fault.Refused).
		WithState("the table is unchanged").WithNext("repair it with the engine that wrote it")
}

// taggedAsPreserving tells readers that the commit kept the ids of existing rows,
// unless it already says otherwise.
func taggedAsPreserving(given *action.CommitInfo) *action.CommitInfo {
	var info action.CommitInfo
	if given != nil {
		info = *given
	}
	tags := map[string]string{preservedTag: "true"}
	maps.Copy(tags, info.Tags)
	info.Tags = tags
	return &info
}

// backfill returns the adds that a commit must repeat, to give them row ids, if
// it turns row tracking on. It leaves out the files that actions already cover.
func (s *state) backfill(versions action.Protocol, metadata action.Metadata, actions action.Set) ([]*action.Add, error) {
	if !property.TracksRows(versions, metadata) || property.TracksRows(s.logged.Protocol, s.logged.Metadata) {
		return nil, nil
	}
	covered := map[action.Key]bool{}
	for _, add := range actions.Adds {
		covered[add.Key()] = true
	}
	for _, remove := range actions.Removes {
		covered[remove.Key()] = true
	}
	var adds []*action.Add
	for _, add := range s.logged.Files {
		if hasRowIDs(add) || covered[add.Key()] {
			continue
		}
		if _, err := rowsToNumber(add); err != nil {
			return nil, err
		}
		again := *add
		again.DataChange = false
		adds = append(adds, &again)
	}
	return adds, nil
}

// readLineage finds the hidden columns in which rewritten rows keep their ids.
func (s *state) readLineage() (*table.Lineage, error) {
	metadata := s.logged.Metadata
	if !property.TracksRows(s.logged.Protocol, metadata) {
		return nil, nil
	}
	id, version, err := property.LineageColumns(metadata, s.columns)
	if err != nil {
		return nil, err
	}
	lineage := &table.Lineage{ID: table.Column(id, table.Of(table.Long)), Version: table.Column(version, table.Of(table.Long))}
	if metadata.Enabled(property.IcebergCompatV3) {
		lineage.ID.ID, lineage.Version.ID = icebergRowID, icebergRowVersion
	}
	return lineage, nil
}

func originOf(add *action.Add) *table.Origin {
	if !hasRowIDs(add) {
		return nil
	}
	return &table.Origin{FirstID: *add.BaseRowID, Version: *add.DefaultRowCommitVersion}
}

// checkLineageKept makes sure that each rewritten row stores its id and version.
func (s *state) checkLineageKept(files []table.NewFile) error {
	for _, file := range files {
		for _, column := range s.lineage.Columns() {
			complete := func(leaf table.LeafStats) bool { return leaf.Path[0] == column.Name && leaf.Nulls == 0 }
			if !slices.ContainsFunc(file.Columns, complete) {
				return inconsistent("%s does not keep the ids of its rows", file.Location)
			}
		}
	}
	return nil
}
