package deltalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/deltalog/internal/checkpoint"
	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/interval"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	checkpointIntervalProperty   = "delta.checkpointInterval"
	fileRetentionProperty        = "delta.deletedFileRetentionDuration"
	transactionRetentionProperty = "delta.setTransactionRetentionDuration"

	defaultCheckpointInterval = "10"
	defaultFileRetention      = 7 * interval.Day

	lastCheckpointName = "_last_checkpoint"
)

// checkpointIfDue follows a commit, which stands whatever happens here.
func (l *Log) checkpointIfDue(ctx context.Context, committed *Head) []fault.Notice {
	text, set := committed.Metadata.Property(checkpointIntervalProperty)
	if !set {
		text = defaultCheckpointInterval
	}
	every, err := strconv.ParseInt(text, 10, 64)
	if err != nil || every < 1 {
		return []fault.Notice{fault.Warningf("no checkpoints are written, because %s is %q; set it to a positive whole number", checkpointIntervalProperty, text)}
	}
	if committed.Version == 0 || committed.Version%every != 0 {
		return nil
	}
	if err := l.writeCheckpoint(ctx, committed.Version); err != nil {
		return []fault.Notice{fault.Warningf("version %d is committed, but its checkpoint was not completed, so the table may open more slowly: %v", committed.Version, err)}
	}
	return nil
}

// writeCheckpoint writes the classic kind, which is legal under every protocol.
func (l *Log) writeCheckpoint(ctx context.Context, version int64) error {
	snapshot, err := l.Snapshot(ctx, table.AtVersion(version))
	if err != nil {
		return err
	}
	state, err := l.unexpiredState(snapshot)
	if err != nil {
		return err
	}
	location := l.locate(fmt.Sprintf("%0*d.checkpoint.parquet", versionDigits, version))
	data, err := checkpoint.Encode(ctx, location, &state)
	if err != nil {
		return err
	}
	if err := l.store.PutIfAbsent(ctx, location, data); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	// On local disks Spark keeps a checksum beside the hint, and rejects a hint that differs from it.
	if err := l.store.Delete(ctx, l.locate("."+lastCheckpointName+".crc")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	hint := fmt.Appendf(nil, `{"version":%d,"size":%d,"sizeInBytes":%d,"numOfAddFiles":%d}`+"\n",
		version, checkpoint.Count(&state), len(data), len(state.Adds))
	return l.store.Put(ctx, l.locate(lastCheckpointName), hint)
}

// unexpiredState returns the actions that a checkpoint must carry.
func (l *Log) unexpiredState(snapshot *Snapshot) (action.Set, error) {
	state := action.Set{Protocol: &snapshot.Protocol, Metadata: &snapshot.Metadata, Adds: snapshot.Files}
	tombstonesFrom, err := l.retainedFrom(snapshot, fileRetentionProperty, l.now().Add(-defaultFileRetention).UnixMilli())
	if err != nil {
		return state, err
	}
	transactionsFrom, err := l.retainedFrom(snapshot, transactionRetentionProperty, math.MinInt64)
	if err != nil {
		return state, err
	}
	for _, tombstone := range snapshot.Tombstones {
		if tombstone.DeletionTimestamp >= tombstonesFrom {
			state.Removes = append(state.Removes, tombstone)
		}
	}
	for _, appID := range slices.Sorted(maps.Keys(snapshot.Transactions)) {
		// One of unknown age is kept: losing it would let its application write twice.
		if transaction := snapshot.Transactions[appID]; transaction.LastUpdated == nil || *transaction.LastUpdated >= transactionsFrom {
			state.Transactions = append(state.Transactions, transaction)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(snapshot.Domains)) {
		state.Domains = append(state.Domains, snapshot.Domains[name])
	}
	return state, nil
}

// retainedFrom returns the start, in epoch milliseconds, of the period that a property sets.
func (l *Log) retainedFrom(snapshot *Snapshot, property string, unset int64) (int64, error) {
	text, set := snapshot.Metadata.Property(property)
	if !set {
		return unset, nil
	}
	retention, err := interval.Parse(text)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", property, err)
	}
	return l.now().Add(-retention).UnixMilli(), nil
}
