package delta

import (
	"context"
	"errors"
	"strconv"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *deltaTable) BeginDeletion(ctx context.Context, base *table.Snapshot, run table.Deletion) (map[string]bool, []fault.Notice, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return nil, nil, err
	}
	retention, err := s.Retention()
	if err != nil {
		return nil, nil, err
	}
	start := table.Operation{
		Name: deltalog.VacuumStart,
		Parameters: map[string]string{
			deltalog.VacuumRunID:     run.RunID,
			deltalog.VacuumCutoff:    strconv.FormatInt(run.Cutoff.UnixMilli(), 10),
			"retentionCheckEnabled":  strconv.FormatBool(run.CheckEnabled),
			"defaultRetentionMillis": strconv.FormatInt(retention.Files.Milliseconds(), 10),
		},
		Metrics:      map[string]int64{"numFilesToDelete": run.Files, "sizeOfDataToDelete": run.Bytes},
		UserMetadata: run.UserMetadata,
	}
	if run.Explicit {
		start.Parameters["specifiedRetentionMillis"] = strconv.FormatInt(run.Retention.Milliseconds(), 10)
	}
	// Not Independent: a change of properties since the plan may have lengthened the retention.
	receipt, err := s.commit(ctx, deltalog.Transaction{Actions: action.Set{CommitInfo: commitInfo(start)}})
	if err != nil {
		return nil, nil, err
	}
	referred, err := t.referredTo(ctx, receipt.Winners)
	if err != nil {
		_, endErr := t.EndDeletion(context.WithoutCancel(ctx), base, run, table.DeletionOutcome{})
		return nil, nil, errors.Join(err, endErr)
	}
	return referred, receipt.Notices, nil
}

// referredTo returns the location of every file that commits name or tags need.
// Read after the run's announcement, the tags include all that did not see it.
func (t *deltaTable) referredTo(ctx context.Context, commits []deltalog.Commit) (map[string]bool, error) {
	replay := newReplay(t, 0)
	for _, commit := range commits {
		if err := replay.apply(ctx, commit); err != nil {
			return nil, err
		}
	}
	if _, err := replay.includeTags(ctx); err != nil {
		return nil, err
	}
	referred := make(map[string]bool, len(replay.files))
	for location := range replay.files {
		referred[location] = true
	}
	return referred, nil
}

func (t *deltaTable) EndDeletion(ctx context.Context, base *table.Snapshot, run table.Deletion, outcome table.DeletionOutcome) (table.Receipt, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return table.Receipt{}, err
	}
	status := "FAILED"
	if outcome.Completed {
		status = "COMPLETED"
	}
	end := table.Operation{
		Name:         deltalog.VacuumEnd,
		Parameters:   map[string]string{deltalog.VacuumRunID: run.RunID, "status": status},
		Metrics:      map[string]int64{"numDeletedFiles": outcome.Files, "numVacuumedDirectories": outcome.Directories},
		UserMetadata: run.UserMetadata,
	}
	return presentReceipt(s.commit(ctx, deltalog.Transaction{Actions: action.Set{CommitInfo: commitInfo(end)}, Independent: true}))
}
