package deltalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/deltalog/internal/checkpoint"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
)

// Snapshot reads a version. It refuses one whose protocol cannot be read.
func (l *Log) Snapshot(ctx context.Context, at table.AsOf) (*Snapshot, error) {
	return despiteCleanup(func() (*Snapshot, error) { return l.snapshot(ctx, at) })
}

// despiteCleanup repeats a read, listing and all, that found a listed file gone.
// A clean-up took it, so there is a newer checkpoint to start from.
func despiteCleanup[Result any](read func() (Result, error)) (Result, error) {
	const attempts = 10
	for attempt := 1; ; attempt++ {
		if result, err := read(); !errors.Is(err, fs.ErrNotExist) || attempt == attempts {
			return result, err
		}
	}
}

func (l *Log) snapshot(ctx context.Context, at table.AsOf) (*Snapshot, error) {
	var files *listing
	var err error
	if at.Time == nil {
		files, err = l.listFor(ctx, at.Version)
	} else {
		files, err = l.list(ctx)
	}
	if err != nil {
		return nil, err
	}
	version := files.latest()
	var notices []fault.Notice
	switch {
	case at.Version != nil:
		version, err = *at.Version, l.checkReachable(files, *at.Version)
	case at.Tag != "":
		err = errors.New("the log knows no tags")
	case at.Time != nil:
		version, notices, err = l.versionAt(ctx, files, *at.Time)
	}
	if err != nil {
		return nil, err
	}
	scope := checkpoint.WithFiles
	if at.CountsOnly {
		scope = checkpoint.WithRowCounts
	}
	snapshot, err := l.load(ctx, files, version, scope)
	if err != nil {
		return nil, err
	}
	snapshot.Notices, snapshot.countsOnly = notices, at.CountsOnly
	return snapshot, nil
}

func (l *Log) checkReachable(files *listing, version int64) error {
	ranges := files.reachable()
	if len(ranges) == 0 {
		return l.missingCommit(files.latest(), 0)
	}
	var spans []string
	for _, span := range ranges {
		if span.First <= version && version <= span.Last {
			return nil
		}
		spans = append(spans, fmt.Sprintf("%d to %d", span.First, span.Last))
	}
	problem := "has no version %d"
	if version >= 0 && version <= files.latest() {
		problem = "no longer has the log files of version %d"
	}
	return fault.New(table.VersionNotFound, "%s "+problem, l.root, version).
		WithNext("choose a version from %s; DESCRIBE HISTORY lists them", strings.Join(spans, " or "))
}

func (l *Log) missingCommit(version, missing int64) error {
	class := "DELTA_VERSIONS_NOT_CONTIGUOUS"
	if missing == 0 {
		class = "DELTA_TRUNCATED_TRANSACTION_LOG"
	}
	return fault.New(class, "cannot rebuild version %d: %s is missing and no checkpoint covers it", version, l.locate(commitName(missing))).
		WithNext("put the missing log files back from a backup")
}

// load rebuilds a version that is known to have been committed.
func (l *Log) load(ctx context.Context, files *listing, version int64, scope checkpoint.Scope) (*Snapshot, error) {
	snapshot, err := l.replay(ctx, files.through(version), version, scope)
	if err != nil {
		return nil, err
	}
	return snapshot, protocol.CheckRead(snapshot.Protocol)
}

// replay rebuilds the version at which a listing ends, whatever its protocol.
func (l *Log) replay(ctx context.Context, files *listing, version int64, scope checkpoint.Scope) (*Snapshot, error) {
	start := files.newestCheckpoint()
	if missing, found := files.firstMissing(start.version+1, version); found {
		return nil, l.missingCommit(version, missing)
	}
	var sets []action.Set
	if start.version >= 0 {
		var err error
		if sets, err = l.readCheckpoint(ctx, start, scope); err != nil {
			return nil, err
		}
	}
	capacity := 0
	for _, set := range sets {
		capacity += len(set.Adds) + len(set.Removes)
	}
	snapshot, replay := &Snapshot{Head: Head{Version: version}.clone()}, newFileReplay(capacity)
	var hasProtocol, hasMetadata bool
	apply := func(actions *action.Set) {
		hasProtocol, hasMetadata = hasProtocol || actions.Protocol != nil, hasMetadata || actions.Metadata != nil
		snapshot.apply(actions)
		if scope != checkpoint.WithoutFiles {
			replay.apply(actions)
		}
	}
	for _, set := range sets {
		apply(&set)
	}
	var last *Commit
	summaries := []summary{replay.summarize(start.version, &snapshot.Head)}
	for commit, err := range parallel.Ahead(ctx, l.ahead(), files.between(start.version+1, version), l.readCommit) {
		if err != nil {
			return nil, err
		}
		scope.Trim(commit.Actions.Adds)
		apply(&commit.Actions)
		last, summaries = &commit, append(summaries, replay.summarize(commit.Version, &snapshot.Head))
		if scope == checkpoint.WithFiles {
			snapshot.replayed = append(snapshot.replayed, commit)
		}
		if snapshot.doubt == nil {
			snapshot.doubt = l.checkMetrics(&commit)
		}
	}
	switch {
	case !hasProtocol:
		return nil, l.incompleteState("protocol", version)
	case !hasMetadata:
		return nil, l.incompleteState("metaData", version)
	}
	if scope != checkpoint.WithoutFiles {
		if err := l.checkChecksums(ctx, files, summaries); err != nil {
			return nil, err
		}
	}
	snapshot.Files, snapshot.Tombstones = replay.result()
	snapshot.anchor, _ = files.anchor(version)
	return snapshot, l.date(ctx, files, snapshot, last)
}

func (l *Log) incompleteState(missing string, version int64) error {
	return fault.New("DELTA_STATE_RECOVER_ERROR", "%s holds no %s action for version %d", l.locate(), missing, version).
		WithNext("put the log's first commit back from a backup")
}

// checkWritable refuses a snapshot that no commit or checkpoint may be built on.
func (s *Snapshot) checkWritable() error {
	if s.countsOnly {
		return errors.New("the snapshot was read without statistics")
	}
	return protocol.CheckWrite(s.Protocol)
}

// Replayed counts the commits after the version's checkpoint. It is 0 for a
// snapshot whose files lack their statistics.
func (s *Snapshot) Replayed() int { return len(s.replayed) }
