package deltalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/interval"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/deltalog/internal/checkpoint"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	checkpointIntervalProperty   = "delta.checkpointInterval"
	checkpointPolicyProperty     = "delta.checkpointPolicy"
	statsAsJSONProperty          = "delta.checkpoint.writeStatsAsJson"
	statsAsStructProperty        = "delta.checkpoint.writeStatsAsStruct"
	transactionRetentionProperty = "delta.setTransactionRetentionDuration"

	defaultCheckpointInterval = "10"

	lastCheckpointName = "_last_checkpoint"
	sidecarDirectory   = "_sidecars"
)

// checkpointInterval returns the commits between checkpoints, or 0 if the property's text is not valid.
func (h *Head) checkpointInterval() (every int64, text string) {
	text, set := h.Metadata.Property(checkpointIntervalProperty)
	if !set {
		text = defaultCheckpointInterval
	}
	every, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, text
	}
	return max(every, 0), text
}

// checkpointIfDue follows a commit, which stands whatever happens here.
func (l *Log) checkpointIfDue(ctx context.Context, committed *Head) []fault.Notice {
	every, text := committed.checkpointInterval()
	if every == 0 {
		return []fault.Notice{fault.Warningf("no checkpoints are written, because %s is %q; set it to a positive whole number", checkpointIntervalProperty, text)}
	}
	if committed.Version == 0 || committed.Version%every != 0 {
		return nil
	}
	snapshot, err := l.Snapshot(ctx, table.AtVersion(committed.Version))
	if err == nil {
		err = l.writeCheckpoint(ctx, snapshot)
	}
	if err != nil {
		return []fault.Notice{fault.Warningf("version %d is committed, but its checkpoint was not completed, so the table may open more slowly: %v", committed.Version, err)}
	}
	if err := l.cleanAfterCheckpoint(ctx, snapshot); err != nil {
		return []fault.Notice{fault.Warningf("version %d is committed, but the log was not cleaned up: %v", committed.Version, err)}
	}
	return nil
}

// draftCheckpoint is what a version's checkpoint holds, and in which form.
type draftCheckpoint struct {
	version int64
	state   action.Set
	stats   checkpoint.StatsForm
	v2      bool
}

func (l *Log) draftCheckpoint(snapshot *Snapshot) (*draftCheckpoint, error) {
	// A checkpoint would make the loss of a commit's lines permanent.
	if snapshot.doubt != nil {
		return nil, snapshot.doubt
	}
	state, err := l.unexpiredState(snapshot)
	if err != nil {
		return nil, err
	}
	stats, err := statsForm(&snapshot.Head)
	policy, _ := snapshot.Metadata.Property(checkpointPolicyProperty)
	v2 := strings.EqualFold(policy, "v2") && protocol.Has(snapshot.Protocol, protocol.V2Checkpoint)
	return &draftCheckpoint{version: snapshot.Version, state: state, stats: stats, v2: v2}, err
}

func statsForm(head *Head) (form checkpoint.StatsForm, err error) {
	if form.JSON, err = head.flag(statsAsJSONProperty, true); err != nil {
		return form, err
	}
	// Spark writes the struct unless told not to, so turning off JSON alone loses nothing.
	if form.Struct, err = head.flag(statsAsStructProperty, !form.JSON); err != nil || !form.Struct {
		return form, err
	}
	mapping, err := property.ColumnMapping(head.Protocol, head.Metadata)
	if err != nil {
		return form, err
	}
	document, err := schema.Parse(head.Metadata.SchemaString)
	if err != nil {
		return form, err
	}
	form.PartitionColumns = head.Metadata.PartitionColumns
	form.Columns, err = document.Columns(mapping != property.Unmapped)
	return form, err
}

// flag reads a property that is true or false.
func (h *Head) flag(name string, unset bool) (bool, error) {
	text, set := h.Metadata.Property(name)
	if !set {
		return unset, nil
	}
	if enabled := strings.EqualFold(text, "true"); enabled || strings.EqualFold(text, "false") {
		return enabled, nil
	}
	return false, invalidProperty(name, text)
}

func invalidProperty(name, text string) error {
	return fault.New("DELTA_INVALID_TABLE_PROPERTY_VALUE", "%q is not a valid value of %s", text, name).
		WithNext("correct it with ALTER TABLE … SET TBLPROPERTIES ('%s' = …)", name)
}

func (l *Log) writeCheckpoint(ctx context.Context, snapshot *Snapshot) error {
	draft, err := l.draftCheckpoint(snapshot)
	if err != nil {
		return err
	}
	return l.publish(ctx, draft)
}

// publish writes a checkpoint's sidecar before the file that names it, and the hint last.
func (l *Log) publish(ctx context.Context, draft *draftCheckpoint) error {
	state, role := draft.state, checkpoint.Classic
	stem := fmt.Sprintf("%0*d.checkpoint", versionDigits, draft.version)
	hint := hint{Version: draft.version, Size: state.Count(), AddFiles: len(state.Adds)}
	if draft.v2 {
		stem, role = stem+"."+uuid.NewString(), checkpoint.Manifest
		sidecar := action.Sidecar{Path: uuid.NewString() + ".parquet", ModificationTime: l.now().UnixMilli()}
		files := action.Set{Adds: state.Adds, Removes: state.Removes}
		var err error
		if sidecar.SizeInBytes, err = l.putCheckpointFile(ctx, l.locate(sidecarDirectory, sidecar.Path), checkpoint.Sidecar, &files, draft.stats); err != nil {
			return err
		}
		state.Adds, state.Removes = nil, nil
		state.CheckpointMetadata, state.Sidecars = &action.CheckpointMetadata{Version: draft.version}, []action.Sidecar{sidecar}
		hint.Size, hint.Bytes = state.Count()+files.Count(), sidecar.SizeInBytes
	}
	size, err := l.putCheckpointFile(ctx, l.locate(stem+".parquet"), role, &state, draft.stats)
	if errors.Is(err, fs.ErrExist) {
		return nil // the writer that won leaves its own hint
	}
	if err != nil {
		return err
	}
	hint.Bytes += size
	return l.raiseHint(ctx, hint)
}

func (l *Log) putCheckpointFile(ctx context.Context, location string, role checkpoint.Role, actions *action.Set, stats checkpoint.StatsForm) (int64, error) {
	data, err := checkpoint.Encode(ctx, location, role, actions, stats)
	if err != nil {
		return 0, err
	}
	return int64(len(data)), l.store.PutIfAbsent(ctx, location, data)
}

// hint is the content of _last_checkpoint, from which other engines start listing.
type hint struct {
	Version  int64 `json:"version"`
	Size     int   `json:"size"`
	Parts    int   `json:"parts,omitempty"`
	Bytes    int64 `json:"sizeInBytes,omitempty"`
	AddFiles int   `json:"numOfAddFiles"`
}

// hintFor describes a checkpoint that exists.
func (l *Log) hintFor(ctx context.Context, files checkpointFiles) (hint, error) {
	sets, err := l.readCheckpoint(ctx, files, checkpoint.WithFiles)
	described := hint{Version: files.version}
	for _, set := range sets {
		described.Size, described.AddFiles = described.Size+set.Count(), described.AddFiles+len(set.Adds)
	}
	if checkpointSuffix.FindStringSubmatch(files.parts[0].Name[versionDigits:])[1] != "" {
		described.Parts = len(files.parts)
	}
	return described, err
}

// raiseHint replaces a hint that is missing, unreadable or older.
func (l *Log) raiseHint(ctx context.Context, next hint) error {
	location := l.locate(lastCheckpointName)
	data, err := l.store.ReadAll(ctx, location)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unreadable(location, err)
	}
	if current := (hint{Version: -1}); json.Unmarshal(data, &current) == nil && current.Version >= next.Version {
		return nil
	}
	// On local disks Spark keeps a checksum beside the hint, and rejects a hint that differs from it.
	if err := l.store.Delete(ctx, l.locate("."+lastCheckpointName+checksumSuffix)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if data, err = json.Marshal(next); err != nil {
		return err
	}
	return l.store.Put(ctx, location, append(data, '\n'))
}

// unexpiredState returns the actions that a checkpoint must carry.
func (l *Log) unexpiredState(snapshot *Snapshot) (action.Set, error) {
	state := action.Set{Protocol: &snapshot.Protocol, Metadata: &snapshot.Metadata, Adds: snapshot.Files}
	tombstonesFrom, err := l.retainedFrom(snapshot, property.FileRetention, l.now().Add(-property.DefaultFileRetention).UnixMilli())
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
func (l *Log) retainedFrom(snapshot *Snapshot, name string, unset int64) (int64, error) {
	text, set := snapshot.Metadata.Property(name)
	if !set {
		return unset, nil
	}
	retention, err := interval.Parse(text)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return l.now().Add(-retention).UnixMilli(), nil
}
