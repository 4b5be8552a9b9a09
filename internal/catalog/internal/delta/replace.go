package delta

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// replacement is a table whose next commit takes the place of all that it has.
type replacement struct {
	*deltaTable
	replaced *state
}

func (t *deltaTable) Redefine(base *table.Snapshot, definition table.Definition) (table.Table, *table.Snapshot, error) {
	replaced, err := t.stateOf(base)
	if err != nil {
		return nil, nil, err
	}
	if err := replaced.checkReplaceable(definition); err != nil {
		return nil, nil, err
	}
	old := replaced.logged.Head
	metadata, err := draftMetadata(definition, t.now())
	if err != nil {
		return nil, nil, err
	}
	metadata.ID, metadata.CreatedTime, metadata.Configuration = old.Metadata.ID, old.Metadata.CreatedTime, property.Inherited(old.Metadata)
	snapshot, err := t.draft(deltalog.Head{Version: old.Version, Protocol: old.Protocol, Metadata: metadata}, definition)
	if err != nil {
		return nil, nil, err
	}
	drafted, err := t.stateOf(snapshot)
	if err != nil {
		return nil, nil, err
	}
	logged := *drafted.logged
	if drafted.mapping == property.Unmapped {
		logged.Metadata = property.WithoutLastColumnID(logged.Metadata)
	}
	logged.Notices = slices.Concat(logged.Notices, property.Losses(old.Metadata, logged.Metadata))
	snapshot, err = t.present(&logged)
	return &replacement{deltaTable: t, replaced: replaced}, snapshot, err
}

func (s *state) checkReplaceable(definition table.Definition) error {
	access := table.RemoveRows
	if len(s.logged.Files) == 0 {
		access = table.AlterMetadata
	}
	if err := s.Allows(access); err != nil {
		return err
	}
	if len(definition.Partitioning) > 0 && s.has(protocol.Clustering) {
		return fault.New("DELTA_CLUSTERING_REPLACE_TABLE_WITH_PARTITIONED_TABLE", "a table with the feature clustering cannot become a partitioned one").
			WithNext("use CLUSTER BY, or create another table")
	}
	return nil
}

func (r *replacement) Commit(ctx context.Context, drafted *table.Snapshot, change table.Change) (table.Receipt, error) {
	s, err := r.stateOf(drafted)
	if err != nil {
		return table.Receipt{}, err
	}
	actions, err := s.actions(change)
	if err != nil {
		return table.Receipt{}, err
	}
	if actions.Metadata == nil {
		actions.Metadata = new(s.logged.Metadata)
	}
	old := r.replaced.logged
	if !protocol.Equal(s.logged.Protocol, old.Protocol) {
		actions.Protocol = new(s.logged.Protocol)
	}
	// Every other domain, such as the row id mark, stays as it is.
	if actions.Domains = s.draftedDomains(); len(actions.Domains) == 0 && s.has(protocol.Clustering) {
		unclustered, err := s.clusterBy(nil)
		if err != nil {
			return table.Receipt{}, err
		}
		actions.Domains = []action.Domain{unclustered.domain}
	}
	now := r.now().UnixMilli()
	for _, add := range old.Files {
		actions.Removes = append(actions.Removes, add.Remove(now, true))
	}
	return presentReceipt(r.replaced.commit(ctx, deltalog.Transaction{Actions: actions, Read: everyPartition, Started: change.Started}))
}
