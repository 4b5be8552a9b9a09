package deltalog

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/table"
)

// OpenVacuums returns the runs of VACUUM that started after a version and have
// recorded no end, oldest first.
func (l *Log) OpenVacuums(ctx context.Context, since *Snapshot) ([]table.OpenDeletion, error) {
	files, err := l.listFrom(ctx, since.Version)
	if err != nil {
		return nil, err
	}
	open := map[string][]table.OpenDeletion{}
	for commit, err := range l.readCommits(ctx, files.between(since.Version+1, files.latest()), 0) {
		if err != nil {
			return nil, err
		}
		info := commit.Actions.CommitInfo
		if info == nil {
			continue
		}
		switch id := info.OperationParameters[VacuumRunID]; {
		case info.Operation == VacuumStart:
			run := table.OpenDeletion{ID: id, Version: commit.Version, Started: commit.Time, Cutoff: time.UnixMilli(vacuumCutoff(&commit)).UTC()}
			if id == "" {
				run.ID = fmt.Sprintf("%s@%d", since.Metadata.ID, commit.Version)
			}
			open[id] = append(open[id], run)
		case info.Operation == VacuumEnd && len(open[id]) > 0:
			// Other engines give no id, so the end is taken for that of the run that deletes least.
			slices.SortStableFunc(open[id], func(a, b table.OpenDeletion) int { return a.Cutoff.Compare(b.Cutoff) })
			open[id] = open[id][1:]
		}
	}
	var runs []table.OpenDeletion
	for _, sharingID := range open {
		runs = append(runs, sharingID...)
	}
	slices.SortFunc(runs, func(a, b table.OpenDeletion) int { return int(a.Version - b.Version) })
	return runs, nil
}
