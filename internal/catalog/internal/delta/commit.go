package delta

import (
	"cmp"
	"context"
	"strconv"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/partition"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/uri"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *deltaTable) PreviewProperties(base *table.Snapshot, change table.PropertyChange) (table.PropertyPreview, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return table.PropertyPreview{}, err
	}
	outcome, err := s.alter(change)
	if err != nil {
		return table.PropertyPreview{}, err
	}
	unnumbered, err := s.backfill(outcome.Protocol, outcome.Metadata, action.Set{})
	if err != nil {
		return table.PropertyPreview{}, err
	}
	preview := table.PropertyPreview{Set: outcome.Set, Unset: outcome.Unset, Protocol: presentProtocol(outcome.Protocol), Notices: outcome.Notices}
	if !protocol.Equal(outcome.Protocol, s.logged.Protocol) {
		preview.Notices = append(preview.Notices, fault.Noticef(
			"this raises the table's protocol (reader version %d, writer version %d), which UNSET does not undo; older engines may refuse the table",
			outcome.Protocol.MinReaderVersion, outcome.Protocol.MinWriterVersion))
	}
	if len(unnumbered) > 0 {
		preview.Notices = append(preview.Notices, fault.Noticef("existing rows get their ids in the same commit; no data file is rewritten"))
	}
	return preview, nil
}

func (s *state) alter(change table.PropertyChange) (property.Outcome, error) {
	if err := s.Allows(table.AlterMetadata); err != nil {
		return property.Outcome{}, err
	}
	outcome, err := property.Alter(s.logged.Protocol, s.logged.Metadata, change)
	if err != nil {
		return outcome, err
	}
	return outcome, s.checkKeepsClusteringStats(outcome.Metadata)
}

func (t *deltaTable) Commit(ctx context.Context, base *table.Snapshot, change table.Change) (table.Receipt, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return table.Receipt{}, err
	}
	actions, err := s.actions(change)
	if err != nil {
		return table.Receipt{}, err
	}
	vectors, err := s.recordThinned(&actions, change.Thinned)
	if err != nil {
		return table.Receipt{}, err
	}
	var receipt deltalog.Receipt
	if err = t.storeVectors(ctx, vectors); err == nil {
		receipt, err = cmp.Or(s.evolvedFrom, s).commit(ctx, deltalog.Transaction{Actions: actions, Read: s.readPartitions(change.Read), Started: change.Started})
	}
	if err != nil && fault.ClassOf(err) != table.OutcomeUnknown {
		receipt.Notices = append(receipt.Notices, t.discardVectors(ctx, vectors)...)
	}
	return presentReceipt(receipt, err)
}

func everyPartition(action.NullableMap) bool { return true }

// readPartitions turns a test of typed values into one of the log's text.
func (s *state) readPartitions(read func([]table.Value) bool) func(action.NullableMap) bool {
	if read == nil {
		return nil
	}
	partitions := s.newPartitionReader()
	return func(logged action.NullableMap) bool {
		values, err := partitions.read(logged)
		// A partition that cannot be told may be one that was read.
		return err != nil || len(logged) < len(values) || read(values)
	}
}

func (s *state) actions(change table.Change) (action.Set, error) {
	if err := s.check(change); err != nil {
		return action.Set{}, err
	}
	actions := action.Set{CommitInfo: commitInfo(change.Operation), Transactions: s.markActions(change.Marks)}
	if s.logged.Version == table.NotCreated {
		actions.Protocol, actions.Metadata, actions.Domains = new(s.logged.Protocol), new(s.logged.Metadata), s.draftedDomains()
	}
	if stored := s.evolvedFrom; stored != nil {
		if actions.Metadata = new(s.logged.Metadata); !protocol.Equal(s.logged.Protocol, stored.logged.Protocol) {
			actions.Protocol = new(s.logged.Protocol)
		}
	}
	if len(change.Properties.Set)+len(change.Properties.Unset) > 0 {
		outcome, err := s.alter(change.Properties)
		if err != nil {
			return action.Set{}, err
		}
		actions.Metadata = &outcome.Metadata
		if !protocol.Equal(outcome.Protocol, s.logged.Protocol) {
			actions.Protocol = &outcome.Protocol
		}
	}
	if err := s.advanceIdentities(&actions, change.IdentityMarks); err != nil {
		return action.Set{}, err
	}
	now := s.table.now().UnixMilli()
	for _, file := range change.Added {
		add, err := s.add(file)
		if err != nil {
			return action.Set{}, err
		}
		add.ModificationTime, add.DataChange = now, !change.KeepsRows
		actions.Adds = append(actions.Adds, add)
	}
	if err := s.recordFeed(&actions, change.Feed); err != nil {
		return action.Set{}, err
	}
	removed, err := s.addsOf(change.Removed)
	for _, add := range removed {
		actions.Removes = append(actions.Removes, add.Remove(now, !change.KeepsRows))
	}
	return actions, err
}

// check is the last line of defence: planners ask Allows before any work is done.
func (s *state) check(change table.Change) error {
	adds, removes := len(change.Added) > 0, len(change.Removed)+len(change.Thinned) > 0
	for _, need := range []struct {
		access table.Access
		needed bool
	}{
		{table.RewriteFiles, adds},
		{table.AppendRows, adds && !change.KeepsRows},
		{table.RemoveRows, removes && !change.KeepsRows},
	} {
		if need.needed {
			if err := s.Allows(need.access); err != nil {
				return err
			}
		}
	}
	if change.KeepsRows {
		return cmp.Or(change.CheckRowsKept(), s.checkLineageKept(change.Added))
	}
	return nil
}

func (s *state) add(file table.NewFile) (*action.Add, error) {
	if len(file.Partition) != len(s.partitionColumns) || file.Rows < 0 {
		return nil, inconsistent("%s lacks its partition values or its row count", file.Location)
	}
	values := make(action.NullableMap, len(file.Partition))
	for i, column := range s.partitionColumns {
		text, err := partition.Format(column, file.Partition[i])
		if err != nil {
			return nil, err
		}
		if values[column.NameInFiles()] = nil; text != "" {
			values[column.NameInFiles()] = &text
		}
	}
	tags, err := s.tags(file.Ordering)
	if err != nil {
		return nil, err
	}
	add := &action.Add{Path: uri.Of(s.table.root, file.Location), PartitionValues: values, Size: file.Size, Stats: s.index.Encode(file), Tags: tags}
	return add, markCube(add, file.Ordering)
}

// addsOf returns the actions that made files live. Each must still be, in this version.
func (s *state) addsOf(files []*table.File) ([]*action.Add, error) {
	if len(files) == 0 {
		return nil, nil
	}
	live := make(map[action.Key]*action.Add, len(s.logged.Files))
	for _, add := range s.logged.Files {
		live[add.Key()] = add
	}
	adds := make([]*action.Add, len(files))
	for i, file := range files {
		source, ok := file.Source.(*liveFile)
		if !ok {
			return nil, inconsistent("%s is not a file of a Delta table", file.Location)
		}
		key := source.add.Key()
		if adds[i] = live[key]; adds[i] == nil {
			return nil, fault.New("DELTA_CONCURRENT_DELETE_DELETE", "%s has already been removed or changed", file.Location).
				WithKind(fault.Conflict).WithState("nothing was committed").WithNext("run the statement again")
		}
		delete(live, key)
	}
	return adds, nil
}

func commitInfo(operation table.Operation) *action.CommitInfo {
	info := &action.CommitInfo{
		Operation:           operation.Name,
		OperationParameters: operation.Parameters,
		OperationMetrics:    make(map[string]string, len(operation.Metrics)),
		UserMetadata:        operation.UserMetadata,
	}
	if info.OperationParameters == nil {
		info.OperationParameters = map[string]string{}
	}
	for name, count := range operation.Metrics {
		info.OperationMetrics[name] = strconv.FormatInt(count, 10)
	}
	return info
}
