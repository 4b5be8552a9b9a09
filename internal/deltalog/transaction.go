package deltalog

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/version"
)

// Transaction is a change to commit, and what it depended on.
type Transaction struct {
	// Actions is what to commit. Its CommitInfo gives the operation, parameters,
	// metrics, user metadata and tags; Commit fills in the rest.
	Actions action.Set
	// Read reports whether the change depended on the partition with these
	// values. Nil means that it read nothing but the files that it removes.
	Read func(partitionValues action.NullableMap) bool
	// Started is when the first added file was begun, or zero. A VACUUM that has
	// started since the base with a cutoff near or after that is a conflict.
	Started time.Time
	// Independent marks a commit, such as VACUUM END, that holds whatever the
	// schema and properties have become. Only an unsupported protocol stops it.
	Independent bool
	// Prepare, if set, is called before each attempt with the version that the
	// attempt will follow. It returns the actions to write in place of those given.
	Prepare func(previous Head, actions action.Set) (action.Set, error)
}

// Receipt describes a commit that happened.
type Receipt struct {
	Version int64
	// Winners are the commits of others between the base and this one, oldest first.
	Winners []Commit
	// Notices report follow-up work, such as a checkpoint, that failed.
	Notices []fault.Notice
}

// The operations that bracket a VACUUM's deletions, and the keys of
// commitInfo.operationParameters by which they tell other writers of the run.
const (
	VacuumStart = "VACUUM START"
	VacuumEnd   = "VACUUM END"
	// VacuumRunID pairs a start with its end.
	VacuumRunID = "runId"
	// VacuumCutoff is in epoch milliseconds.
	VacuumCutoff = "cutoffMillis"
)

const engineInfo = "lakesql/" + version.Number

// onlyRearranges reports whether there are file actions and none changes a row.
func (t *Transaction) onlyRearranges() bool {
	adds, removes := t.Actions.Adds, t.Actions.Removes
	return len(adds)+len(removes) > 0 &&
		!slices.ContainsFunc(adds, func(a *action.Add) bool { return a.DataChange }) &&
		!slices.ContainsFunc(removes, func(r *action.Remove) bool { return r.DataChange })
}

// commitInfo completes the caller's, but for the times.
func (t *Transaction) commitInfo(given *action.CommitInfo, readVersion int64, id string) *action.CommitInfo {
	var info action.CommitInfo
	if given != nil {
		info = *given
	}
	if info.OperationParameters == nil {
		info.OperationParameters = map[string]string{}
	}
	if readVersion >= 0 {
		info.ReadVersion = &readVersion
	}
	info.IsolationLevel = "Serializable"
	if t.onlyRearranges() {
		info.IsolationLevel = "SnapshotIsolation"
	}
	info.IsBlindAppend = new(t.Read == nil && len(t.Actions.Removes) == 0)
	if info.EngineInfo == "" {
		info.EngineInfo = engineInfo
	}
	info.TxnID = id
	return &info
}

// draft returns the actions of one attempt, and the state that they would lead to.
func (t *Transaction) draft(previous Head, readVersion int64, id string, now time.Time) (action.Set, Head, error) {
	actions := t.Actions
	if t.Prepare != nil {
		var err error
		if actions, err = t.Prepare(previous.clone(), actions); err != nil {
			return actions, previous, err
		}
	}
	next := previous.clone()
	next.Version++
	next.apply(&actions)
	if err := protocol.CheckWrite(next.Protocol); err != nil {
		return actions, next, err
	}
	info := t.commitInfo(actions.CommitInfo, readVersion, id)
	actions.CommitInfo, info.Timestamp, info.InCommitTimestamp = info, new(now.UnixMilli()), nil
	if next.stamped() {
		if next.Version > 0 {
			info.Timestamp = new(max(*info.Timestamp, previous.Time.UnixMilli()+1))
		}
		info.InCommitTimestamp = info.Timestamp
	}
	if actions.Metadata != nil || next.stamped() != previous.stamped() {
		next.Metadata.Configuration = withEnablement(&previous, &next, *info.Timestamp)
		actions.Metadata = new(next.Metadata)
	}
	info.Following = new(int64(actions.Count()))
	return actions, next, actions.Validate()
}

// withEnablement returns next's properties with a true record of when
// in-commit timestamps were switched on, whatever the caller put there.
func withEnablement(previous, next *Head, millis int64) map[string]string {
	properties := maps.Clone(next.Metadata.Configuration)
	for name, now := range map[string]int64{enablementVersionProperty: next.Version, enablementTimestampProperty: millis} {
		delete(properties, name)
		before, recorded := previous.Metadata.Property(name)
		switch {
		case !next.stamped() || next.Version == 0:
		case !previous.stamped():
			properties[name] = strconv.FormatInt(now, 10)
		case recorded:
			properties[name] = before
		}
	}
	return properties
}
