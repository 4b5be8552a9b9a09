package delta

import (
	"context"
	"maps"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *deltaTable) PlanUpkeep(ctx context.Context, base *table.Snapshot) (table.Upkeep, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return nil, err
	}
	return t.log.PlanUpkeep(ctx, s.logged)
}

func (t *deltaTable) LackingStats(base *table.Snapshot) ([]*table.File, table.Schema, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return nil, nil, err
	}
	if err := s.Allows(table.RewriteFiles); err != nil {
		return nil, nil, err
	}
	var lacking []*table.File
	for _, file := range base.Files {
		if live, ok := file.Source.(*liveFile); ok && s.index.Lacks(live.add.Stats) {
			lacking = append(lacking, file)
		}
	}
	return lacking, s.index.Columns(), nil
}

func (t *deltaTable) CommitStats(ctx context.Context, base *table.Snapshot, measured []table.Measurement, userMetadata string) (table.Receipt, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return table.Receipt{}, err
	}
	files := make([]*table.File, len(measured))
	for i, measurement := range measured {
		files[i] = measurement.File
		if err := files[i].CheckStored(measurement.Rows); err != nil {
			return table.Receipt{}, fault.From(err).WithState("the table is unchanged")
		}
	}
	adds, err := s.addsOf(files)
	if err != nil {
		return table.Receipt{}, err
	}
	for i, add := range adds {
		adds[i] = s.withStats(*add, measured[i])
	}
	operation := table.Operation{
		Name: "COMPUTE STATS", Parameters: map[string]string{"predicate": "[]"},
		Metrics: map[string]int64{"numUpdatedFiles": int64(len(adds))}, UserMetadata: userMetadata,
	}
	return presentReceipt(s.commit(ctx, deltalog.Transaction{
		Actions: action.Set{CommitInfo: commitInfo(operation), Adds: adds},
		// Having read the table, this is no blind append to other writers.
		Read: everyPartition,
	}))
}

// withStats returns the action that takes the place of add.
func (s *state) withStats(add action.Add, measured table.Measurement) *action.Add {
	add.DataChange, add.Stats = false, s.index.Encode(table.NewFile{Rows: measured.Rows, Columns: measured.Columns})
	if add.DeletionVector != nil {
		add.Stats = stats.Loosen(add.Stats)
	}
	if s.index.HasFloats() {
		tags := action.NullableMap{}
		maps.Copy(tags, add.Tags)
		tags[nanCoveredTag], add.Tags = new("true"), tags
	}
	return &add
}
