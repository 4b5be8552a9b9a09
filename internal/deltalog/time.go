package deltalog

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/deltalog/internal/checkpoint"
	"github.com/lakesql/lakesql/internal/fault"
)

const (
	inCommitTimestampsProperty  = "delta.enableInCommitTimestamps"
	enablementVersionProperty   = "delta.inCommitTimestampEnablementVersion"
	enablementTimestampProperty = "delta.inCommitTimestampEnablementTimestamp"
)

// driftTolerance is how far a commit file's time may be from the time that its
// writer recorded. Clocks differ and commits are retried.
const driftTolerance = 5 * time.Minute

// stamped reports whether the version's commit carries its own time.
func (h *Head) stamped() bool {
	return h.Metadata.Enabled(inCommitTimestampsProperty) && protocol.Has(h.Protocol, protocol.InCommitTimestamp)
}

// stampedSince returns the version from which commits carry their own time.
func (h *Head) stampedSince() int64 {
	if !h.stamped() {
		return math.MaxInt64
	}
	// A table that had them from the start has no such property.
	text, _ := h.Metadata.Property(enablementVersionProperty)
	version, _ := strconv.ParseInt(text, 10, 64)
	return version
}

// redate gives a commit its in-commit timestamp if that counts, and reports whether it did.
func (c *Commit) redate(stampedSince int64) bool {
	info := c.Actions.CommitInfo
	if c.Version < stampedSince || info == nil || info.InCommitTimestamp == nil {
		return false
	}
	c.Time = time.UnixMilli(*info.InCommitTimestamp).UTC()
	return true
}

// date sets a snapshot's time. Its commit is passed if it has been read.
func (l *Log) date(ctx context.Context, files *listing, snapshot *Snapshot, commit *Commit) error {
	own := files.between(snapshot.Version, snapshot.Version)
	switch {
	case len(own) == 0:
		snapshot.Time = snapshot.anchor.Modified.Truncate(time.Millisecond).UTC()
	case !snapshot.stamped():
		snapshot.Time = time.UnixMilli(own[0].millis).UTC()
	default:
		if commit == nil {
			read, err := l.readCommit(ctx, own[0])
			if err != nil {
				return err
			}
			commit = &read
		}
		commit.redate(0)
		snapshot.Time = commit.Time
	}
	return nil
}

// versionAt finds the newest reachable version committed at or before an instant.
func (l *Log) versionAt(ctx context.Context, files *listing, instant time.Time) (int64, []fault.Notice, error) {
	latest, err := l.replay(ctx, files, files.latest(), checkpoint.WithoutFiles)
	if err != nil {
		return 0, nil, err
	}
	if instant.After(l.now()) && instant.After(latest.Time) {
		return 0, nil, fault.New("DELTA_TIMESTAMP_GREATER_THAN_COMMIT", "%s is in the future; the latest version of %s is %d, from %s",
			timeText(instant), l.root, latest.Version, timeText(latest.Time)).
			WithNext("give a time that has passed, or leave out TIMESTAMP AS OF to read the latest version")
	}
	oldest, stampedSince := files.reachable()[0].First, latest.stampedSince()
	commits := files.between(oldest, latest.Version)
	if len(commits) == 0 {
		if instant.Before(latest.Time) {
			return 0, nil, l.tooEarly(instant, latest.Version, latest.Time)
		}
		return latest.Version, nil, nil
	}
	timeOf := func(file commitFile) (time.Time, error) { return l.commitTime(ctx, file, stampedSince) }

	// Stamps and file times need not ascend together, so each era is searched alone.
	unstamped := len(files.between(oldest, stampedSince-1))
	count, err := countUntil(commits[unstamped:], instant, timeOf)
	if count > 0 {
		count += unstamped
	} else if err == nil {
		count, err = countUntil(commits[:unstamped], instant, timeOf)
	}
	if err != nil {
		return 0, nil, err
	}
	var drift string
	if count <= unstamped {
		if drift, err = l.describeDrift(ctx, commits[:unstamped], count, instant); err != nil {
			return 0, nil, err
		}
	}
	if count == 0 {
		earliest, err := timeOf(commits[0])
		if err != nil {
			return 0, nil, err
		}
		failure := l.tooEarly(instant, commits[0].version, earliest)
		failure.State = drift
		return 0, nil, failure
	}
	version := commits[count-1].version
	if count < len(commits) && commits[count].version != version+1 {
		// The instant may belong to a commit that is gone.
		return 0, nil, l.missingCommit(version+1, version+1)
	}
	var notices []fault.Notice
	if drift != "" {
		notices = append(notices, fault.Warningf("version %d was chosen by file times, but %s; use VERSION AS OF to be sure", version, drift))
	}
	return version, notices, l.checkReachable(files, version)
}

func (l *Log) tooEarly(instant time.Time, oldest int64, committed time.Time) *fault.Error {
	return fault.New("DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", "%s is before the oldest version of %s, which is %d, from %s",
		timeText(instant), l.root, oldest, timeText(committed)).
		WithNext("give a later time, or use VERSION AS OF; DESCRIBE HISTORY lists the versions")
}

func (l *Log) commitTime(ctx context.Context, file commitFile, stampedSince int64) (time.Time, error) {
	if file.version < stampedSince {
		return time.UnixMilli(file.millis), nil
	}
	commit, err := l.readCommit(ctx, file)
	if err == nil && !commit.redate(stampedSince) {
		err = fault.New("DELTA_MISSING_COMMIT_TIMESTAMP", "%s has no inCommitTimestamp, although the table has them switched on", l.locate(file.Name)).
			WithNext("use VERSION AS OF")
	}
	return commit.Time, err
}

// recordedTime returns the time that a commit's writer noted, else that of its file.
func (l *Log) recordedTime(ctx context.Context, file commitFile) (time.Time, error) {
	commit, err := l.readCommit(ctx, file)
	if info := commit.Actions.CommitInfo; info != nil && info.Timestamp != nil {
		return time.UnixMilli(*info.Timestamp), nil
	}
	return commit.Time, err
}

// describeDrift returns "" if the commits on both sides of a choice, which was
// the first count of them, have the file times that their writers recorded.
func (l *Log) describeDrift(ctx context.Context, commits []commitFile, count int, instant time.Time) (string, error) {
	recordedTime := func(file commitFile) (time.Time, error) { return l.recordedTime(ctx, file) }
	for _, file := range commits[max(count-1, 0):min(count+1, len(commits))] {
		recorded, err := recordedTime(file)
		if err != nil {
			return "", err
		}
		if recorded.Sub(time.UnixMilli(file.millis)).Abs() <= driftTolerance {
			continue
		}
		drift := fmt.Sprintf("the log's file times and recorded times disagree, as on a copied table (the file of version %d is dated %s and records %s)",
			file.version, timeText(time.UnixMilli(file.millis)), timeText(recorded))
		byRecord, err := countUntil(commits, instant, recordedTime)
		if byRecord > 0 {
			drift += fmt.Sprintf("; the recorded times point to version %d", commits[byRecord-1].version)
		}
		return drift, err
	}
	return "", nil
}

// countUntil counts the commits, whose times ascend, at or before an instant.
func countUntil(commits []commitFile, instant time.Time, timeOf func(commitFile) (time.Time, error)) (int, error) {
	var failure error
	count, _ := slices.BinarySearchFunc(commits, instant, func(file commitFile, instant time.Time) int {
		committed, err := timeOf(file)
		if err != nil {
			failure = err
		}
		if committed.After(instant) {
			return 1
		}
		return -1
	})
	return count, failure
}

func timeText(instant time.Time) string { return instant.UTC().Format("2006-01-02 15:04:05.999 MST") }
