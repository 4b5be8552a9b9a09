package deltalog

import (
	"context"
	"iter"
	"slices"

	"github.com/lakesql/lakesql/internal/deltalog/internal/checkpoint"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

// History returns up to limit surviving commits, newest first; all of them if limit is negative.
func (l *Log) History(ctx context.Context, limit int) ([]table.Commit, error) {
	return despiteCleanup(func() ([]table.Commit, error) { return l.history(ctx, limit) })
}

func (l *Log) history(ctx context.Context, limit int) ([]table.Commit, error) {
	files, err := l.list(ctx)
	if err != nil {
		return nil, err
	}
	latest, err := l.load(ctx, files, files.latest(), checkpoint.WithoutFiles)
	if err != nil {
		return nil, err
	}
	wanted := files.commits
	if limit >= 0 && limit < len(wanted) {
		wanted = wanted[len(wanted)-limit:]
	}
	var history []table.Commit
	for commit, err := range l.readCommits(ctx, wanted, latest.stampedSince()) {
		if err != nil {
			return nil, err
		}
		history = append(history, historyEntry(commit))
	}
	slices.Reverse(history)
	return history, nil
}

func historyEntry(commit Commit) table.Commit {
	info := commit.Actions.CommitInfo
	if info == nil {
		return table.Commit{Version: commit.Version, Time: commit.Time}
	}
	return table.Commit{
		Version: commit.Version, Time: commit.Time, UserID: info.UserID, UserName: info.UserName,
		Operation: info.Operation, Parameters: info.OperationParameters, Job: info.Job, Notebook: info.Notebook,
		ClusterID: info.ClusterID, ReadVersion: info.ReadVersion, IsolationLevel: info.IsolationLevel,
		IsBlindAppend: info.IsBlindAppend, Metrics: info.OperationMetrics, UserMetadata: info.UserMetadata,
		Engine: info.EngineInfo,
	}
}

// Past is what survives of the log up to some version.
type Past struct {
	// Reachable lists the versions that can be rebuilt, ascending. There is more
	// than one range only if commits are missing from the middle of the log.
	Reachable []table.Versions
	// Oldest is the first version of the last range: its state and the later
	// commits account for every version since.
	Oldest *Snapshot
	// Commits yields every surviving commit, oldest first, including those at or
	// before Oldest. It ends after an error.
	Commits iter.Seq2[Commit, error]
}

// Past surveys the log up to and including a snapshot's version.
func (l *Log) Past(ctx context.Context, through *Snapshot) (*Past, error) {
	return despiteCleanup(func() (*Past, error) { return l.past(ctx, through) })
}

func (l *Log) past(ctx context.Context, through *Snapshot) (*Past, error) {
	files, err := l.list(ctx)
	if err != nil {
		return nil, err
	}
	if err := l.checkReachable(files, through.Version); err != nil {
		return nil, err
	}
	files = files.through(through.Version)
	past := &Past{Reachable: files.reachable()}
	if past.Oldest, err = l.load(ctx, files, past.Reachable[len(past.Reachable)-1].First, checkpoint.WithFiles); err != nil {
		return nil, err
	}
	past.Commits = func(yield func(Commit, error) bool) {
		// Following the state along tells which commits are stamped without a second replay.
		head := past.Oldest.clone()
		stampedSince := head.stampedSince()
		read := func(ctx context.Context, file commitFile) (Commit, error) {
			index := int64(len(through.replayed)) - 1 - (through.Version - file.version)
			if index < 0 {
				return l.readEvidence(ctx, file)
			}
			commit := through.replayed[index]
			return commit, l.checkMetrics(&commit)
		}
		for commit, err := range parallel.Ahead(ctx, l.ahead(), files.commits, read) {
			if actions := &commit.Actions; commit.Version > head.Version && (actions.Metadata != nil || actions.Protocol != nil) {
				head.apply(actions)
				stampedSince = head.stampedSince()
			}
			commit.redate(stampedSince)
			if !yield(commit, err) {
				return
			}
		}
	}
	return past, nil
}
