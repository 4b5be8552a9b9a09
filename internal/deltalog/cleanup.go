package deltalog

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/interval"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/deltalog/internal/checkpoint"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

const (
	cleanupProperty    = "delta.enableExpiredLogCleanup"
	protectionProperty = "delta.requireCheckpointProtectionBeforeVersion"
)

// cleanupPolicy is all that a table's definition says about clean-up.
type cleanupPolicy struct {
	enabled   bool
	retention table.Retention
	// protectedBefore is the version whose past may only go all at once.
	protectedBefore int64
}

func (h *Head) cleanupPolicy() (policy cleanupPolicy, err error) {
	if policy.enabled, err = h.flag(cleanupProperty, true); err != nil || !policy.enabled {
		return policy, err
	}
	if text, set := h.Metadata.Property(protectionProperty); set && protocol.Has(h.Protocol, protocol.CheckpointProtection) {
		if policy.protectedBefore, err = strconv.ParseInt(text, 10, 64); err != nil {
			return policy, invalidProperty(protectionProperty, text)
		}
	}
	policy.retention, err = property.Retention(h.Metadata)
	return policy, err
}

// cleanup is a plan to delete log files.
type cleanup struct {
	// unordered holds the expired files that may share a request.
	unordered map[string]bool

	log    *Log
	files  *listing
	head   *Head
	policy cleanupPolicy
	// keepFrom is the version whose checkpoint takes over from all before it, or -1.
	keepFrom int64
	// verified says that this checkpoint has been found whole.
	verified bool
	// oldest is the first version that can be rebuilt afterwards.
	oldest  int64
	expired []table.LogFile
	notices []fault.Notice
}

// planCleanup takes it that head has a checkpoint, or will before the plan is applied.
func (l *Log) planCleanup(ctx context.Context, files *listing, head *Head) (*cleanup, error) {
	if err := l.checkReachable(files, head.Version); err != nil {
		return nil, err
	}
	policy, err := head.cleanupPolicy()
	if err != nil {
		return nil, err
	}
	c := &cleanup{log: l, files: files, head: head, policy: policy, keepFrom: -1, oldest: files.reachable()[0].First}
	if !policy.enabled {
		c.notify("the log is not cleaned up, because %s is false", cleanupProperty)
		return c, nil
	}
	if err := c.chooseCheckpoint(ctx); err != nil {
		return nil, err
	}
	c.oldest = max(c.oldest, c.keepFrom)
	if err := c.addExpired(ctx); err != nil {
		return nil, err
	}
	if len(c.expired) > 0 && files.through(c.keepFrom).newestCheckpoint().version == c.keepFrom {
		return c, c.verify(ctx, files)
	}
	return c, nil
}

func (c *cleanup) notify(format string, args ...any) {
	c.notices = append(c.notices, fault.Noticef(format, args...))
}

// chooseCheckpoint sets keepFrom.
func (c *cleanup) chooseCheckpoint(ctx context.Context) error {
	retention := c.policy.retention
	byLog, err := c.checkpointBefore(ctx, retention.Log)
	if err != nil {
		return err
	}
	// VACUUM needs the commits of its own period to tell removed files from litter.
	if c.keepFrom, err = c.checkpointBefore(ctx, max(retention.Log, retention.Files)); err != nil {
		return err
	}
	if max(c.keepFrom, c.oldest) < byLog {
		c.notify("the log is kept %s, not %s, because VACUUM relies on it for as long as %s says",
			units.For(retention.Files), units.Period(retention.Log), retention.FilesProperty)
	}
	start, err := c.unfinishedVacuum(ctx)
	if err != nil {
		return err
	}
	if start != nil {
		planned := start.Version - 1
		if read := start.Actions.CommitInfo.ReadVersion; read != nil {
			planned = min(planned, *read)
		}
		c.keepFrom = c.checkpointAtOrBefore(planned)
		c.notify("the log is kept from the VACUUM that started at version %d, which has not ended; a later VACUUM that deletes files releases it", start.Version)
	}
	if c.oldest < c.keepFrom && c.keepFrom < c.policy.protectedBefore {
		c.keepFrom = -1
		c.notify("the log before version %d is protected, and is kept until all of it has expired", c.policy.protectedBefore)
	}
	return nil
}

func (c *cleanup) checkpointAtOrBefore(version int64) int64 {
	if version >= c.head.Version {
		return c.head.Version
	}
	return c.files.through(version).newestCheckpoint().version
}

// checkpointBefore returns the newest checkpoint from which every version that
// was the latest at some time within a period can be rebuilt, or -1.
func (c *cleanup) checkpointBefore(ctx context.Context, period time.Duration) (int64, error) {
	cutoff := c.log.now().Add(-period).Truncate(interval.Day)
	commits := c.files.between(c.oldest, c.head.Version)
	if recent := slices.IndexFunc(commits, func(file commitFile) bool { return file.millis > cutoff.UnixMilli() }); recent >= 0 {
		commits = commits[:recent]
	}
	// A commit that carries its own time must have expired by that too.
	stampedSince := c.head.stampedSince()
	unstamped := min(len(commits), len(c.files.between(c.oldest, stampedSince-1)))
	count, err := countUntil(commits[unstamped:], cutoff, func(file commitFile) (time.Time, error) { return c.log.commitTime(ctx, file, stampedSince) })
	if count += unstamped; err != nil || count == 0 {
		return -1, err
	}
	return c.checkpointAtOrBefore(commits[count-1].version), nil
}

// unfinishedVacuum reads the commits that would go, and returns the first of
// them that started a VACUUM which may still be running.
func (c *cleanup) unfinishedVacuum(ctx context.Context) (*Commit, error) {
	if len(c.files.between(0, c.keepFrom-1)) == 0 {
		return nil, nil
	}
	var running []*Commit
	for commit, err := range parallel.Ahead(ctx, c.log.ahead(), c.files.commits, c.log.readEvidence) {
		if err != nil {
			return nil, err
		}
		running = followVacuums(running, &commit)
		if commit.Version >= c.keepFrom && (len(running) == 0 || running[0].Version > c.keepFrom) {
			return nil, nil
		}
	}
	if len(running) == 0 {
		return nil, nil
	}
	return running[0], nil
}

// followVacuums updates the starts of the runs that have not ended. A run that
// completes has done the work of those before it, which then count as dead.
func followVacuums(running []*Commit, commit *Commit) []*Commit {
	info := commit.Actions.CommitInfo
	switch {
	case info == nil:
	case info.Operation == VacuumStart:
		return append(running, commit)
	case info.Operation == VacuumEnd:
		for i, start := range slices.Backward(running) {
			if start.Actions.CommitInfo.OperationParameters[VacuumRunID] != info.OperationParameters[VacuumRunID] {
				continue
			}
			if info.OperationParameters["status"] == "COMPLETED" {
				return running[i+1:]
			}
			return slices.Delete(running, i, i+1)
		}
	}
	return running
}

// verify reads the checkpoint that takes over, and compares it with the files
// that it replaces while they can still rebuild its version.
func (c *cleanup) verify(ctx context.Context, files *listing) error {
	if c.keepFrom < 0 {
		return nil
	}
	files = files.through(c.keepFrom)
	taking := files.newestCheckpoint()
	if taking.version != c.keepFrom {
		return c.log.overtaken(c.head.Version)
	}
	saved, err := c.log.replay(ctx, files, c.keepFrom, checkpoint.WithFiles)
	if err != nil {
		return err
	}
	files.checkpoints = files.checkpoints[:len(files.checkpoints)-1]
	if _, missing := files.firstMissing(files.newestCheckpoint().version+1, c.keepFrom); !missing {
		replayed, err := c.log.replay(ctx, files, c.keepFrom, checkpoint.WithFiles)
		if err != nil {
			return err
		}
		if !sameState(saved, replayed) {
			return damagedCheckpoint(c.log.locate(taking.parts[0].Name), errors.New("it disagrees with the commits before it"))
		}
	}
	c.verified = true
	return nil
}

func sameState(a, b *Snapshot) bool {
	keys := func(snapshot *Snapshot) map[action.Key]bool {
		live := make(map[action.Key]bool, len(snapshot.Files))
		for _, add := range snapshot.Files {
			live[add.Key()] = true
		}
		return live
	}
	return protocol.Equal(a.Protocol, b.Protocol) && a.Metadata.ID == b.Metadata.ID &&
		maps.Equal(a.Metadata.Configuration, b.Metadata.Configuration) && maps.Equal(a.Domains, b.Domains) && maps.Equal(keys(a), keys(b))
}

// recheck confirms the plan against the log as it is now.
func (c *cleanup) recheck(ctx context.Context) (*listing, error) {
	files, err := c.log.list(ctx)
	if err != nil {
		return nil, err
	}
	latest, err := c.log.load(ctx, files, files.latest(), checkpoint.WithoutFiles)
	if err != nil {
		return nil, err
	}
	if err := protocol.CheckWrite(latest.Protocol); err != nil {
		return nil, err
	}
	if policy, err := latest.cleanupPolicy(); err != nil || policy != c.policy || latest.Metadata.ID != c.head.Metadata.ID {
		return nil, conflict("DELTA_METADATA_CHANGED", "the retention of %s changed after version %d was read", c.log.root, c.head.Version).
			WithState("no log file was deleted")
	}
	if c.verified {
		return files, nil
	}
	return files, c.verify(ctx, files)
}

// apply deletes in order and stops at the first failure: a slow writer relies on no
// commit going before the one that it follows. An object store takes batches of
// neighbours that are older than any writer.
func (c *cleanup) apply(ctx context.Context) error {
	if len(c.expired) == 0 {
		return nil
	}
	if _, err := despiteCleanup(func() (*listing, error) { return c.recheck(ctx) }); err != nil {
		return err
	}
	for rest := c.expired; len(rest) > 0; {
		batch := []string{rest[0].Location}
		for _, file := range rest[1:] {
			if !c.unordered[batch[0]] || !c.unordered[file.Location] || storage.Parent(file.Location) != storage.Parent(batch[0]) {
				break
			}
			batch = append(batch, file.Location)
		}
		if gone, err := (storage.Deletion{Store: c.log.store, Workers: 1}).Run(ctx, batch); err != nil {
			return unfinishedUpkeep(ctx, "DELTA_LOG_CLEANUP_FAILED", "cannot delete "+batch[max(0, slices.Index(gone, false))], err)
		}
		rest = rest[len(batch):]
	}
	return nil
}
