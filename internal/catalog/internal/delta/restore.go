package delta

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// restoration is the way from the present version back to a past one.
type restoration struct {
	table.Restoration
	present, past *state
	actions       action.Set
	// tags go in the commit's information.
	tags map[string]string
}

func (t *deltaTable) PreviewRestore(base, past *table.Snapshot) (table.Restoration, error) {
	r, err := t.planRestore(base, past)
	if err != nil {
		return table.Restoration{}, err
	}
	return r.Restoration, nil
}

func (t *deltaTable) Restore(ctx context.Context, base, past *table.Snapshot, operation table.Operation, guard table.Guard) (table.Receipt, error) {
	r, err := t.planRestore(base, past)
	if err != nil {
		return table.Receipt{}, err
	}
	r.actions.CommitInfo = commitInfo(operation)
	r.actions.CommitInfo.Tags = r.tags
	return r.present.commitGuarded(ctx, deltalog.Transaction{Actions: r.actions, Read: everyPartition}, guard)
}

func (t *deltaTable) planRestore(base, past *table.Snapshot) (_ *restoration, err error) {
	r := &restoration{}
	if r.present, err = t.stateOf(base); err != nil {
		return nil, err
	}
	if r.past, err = t.stateOf(past); err != nil {
		return nil, err
	}
	if err := r.restoreProtocol(); err != nil {
		return nil, err
	}
	if err := r.restoreMetadata(); err != nil {
		return nil, err
	}
	r.restoreClustering()
	if err := r.restoreFiles(base.Files, past.Files); err != nil {
		return nil, err
	}
	return r, r.restoreRowIDs()
}

func (r *restoration) restoreProtocol() error {
	present, past := r.present.logged.Protocol, r.past.logged.Protocol
	merged := protocol.Merge(present, past)
	if err := protocol.CheckWrite(merged); err != nil {
		return err
	}
	if r.past.has(protocol.RowTracking) && !r.present.has(protocol.RowTracking) {
		return fault.New("DELTA_CANNOT_RESTORE_TABLE_VERSION", "row tracking was dropped after version %d, so its row ids cannot be brought back", r.past.logged.Version).
			WithKind(fault.Refused).WithNext("bring back the rows alone, with INSERT OVERWRITE … SELECT … VERSION AS OF")
	}
	if !protocol.Equal(merged, present) {
		r.actions.Protocol = &merged
		r.Changes = append(r.Changes, "the protocol regains the features that were dropped")
	}
	if !protocol.Equal(merged, past) {
		r.Notices = append(r.Notices, fault.Noticef("the protocol is not lowered: the table needs reader version %d and writer version %d",
			merged.MinReaderVersion, merged.MinWriterVersion))
	}
	return nil
}

func (r *restoration) restoreMetadata() error {
	present, restored := r.present.logged.Metadata, r.past.logged.Metadata
	properties, kept, err := property.Restored(present, restored)
	if err != nil {
		return err
	}
	restored.ID, restored.Configuration = present.ID, properties
	if len(kept) > 0 {
		r.Notices = append(r.Notices, fault.Noticef("keeping the current setting of %s: RESTORE leaves retention and lakesql.* properties as they are", strings.Join(kept, ", ")))
	}
	// The snapshot's own document is shared, so the marks go into a new one.
	document, err := schema.Parse(restored.SchemaString)
	if err != nil {
		return err
	}
	if document.KeepIdentityMarks(r.present.document) {
		if restored.SchemaString, err = document.Encode(); err != nil {
			return err
		}
	}
	if !reflect.DeepEqual(restored, present) {
		// The commit does this too, but a preview must fail where the commit would.
		if restored, err = property.Conform(protocol.Merge(r.present.logged.Protocol, r.past.logged.Protocol), restored); err != nil {
			return err
		}
		r.actions.Metadata = &restored
	}
	if columns := table.StructOf(r.past.columns...); !columns.Equal(table.StructOf(r.present.columns...)) {
		r.Changes = append(r.Changes, "the schema returns to "+columns.String())
	}
	if !slices.Equal(restored.PartitionColumns, present.PartitionColumns) {
		r.Changes = append(r.Changes, "the partition columns return to ("+strings.Join(restored.PartitionColumns, ", ")+")")
	}
	if changed := property.Differing(present.Configuration, properties); len(changed) > 0 {
		r.Changes = append(r.Changes, "properties that return to how they were: "+strings.Join(changed, ", "))
	}
	return nil
}

// restoreClustering leaves every other domain, such as the row id mark, as it is.
func (r *restoration) restoreClustering() {
	present, clustered := r.present.logged.Domains[clusteringDomain]
	restored, wasClustered := r.past.logged.Domains[clusteringDomain]
	if !wasClustered {
		// The feature stays in the protocol, and with it the need for its domain.
		restored = action.Domain{Domain: clusteringDomain, Configuration: `{"clusteringColumns":[],"domainName":"delta.clustering"}`}
	}
	if (clustered || wasClustered) && restored != present {
		r.actions.Domains = append(r.actions.Domains, restored)
		var names []string
		for _, path := range r.past.clusteringColumns() {
			names = append(names, path.String())
		}
		r.Changes = append(r.Changes, fmt.Sprintf("the clustering columns return to (%s)", strings.Join(names, ", ")))
	}
}

func (r *restoration) restoreFiles(present, past []*table.File) error {
	now := r.present.table.now().UnixMilli()
	for _, i := range onlyIn(r.past.logged.Files, r.present.logged.Files) {
		add := *r.past.logged.Files[i]
		add.DataChange = true
		r.Restored, r.actions.Adds = append(r.Restored, past[i]), append(r.actions.Adds, &add)
	}
	for _, i := range onlyIn(r.present.logged.Files, r.past.logged.Files) {
		r.Removed, r.actions.Removes = append(r.Removed, present[i]), append(r.actions.Removes, r.present.logged.Files[i].Remove(now, true))
	}
	if len(r.Restored)+len(r.Removed) > 0 && r.past.logged.Metadata.Enabled("delta.enableChangeDataFeed") {
		r.Notices = append(r.Notices, fault.Noticef("the change data feed shows the rows of restored files as inserted, and those of removed files as deleted"))
	}
	if len(r.Removed) > 0 {
		return r.present.Allows(table.RemoveRows)
	}
	return nil
}

// onlyIn returns the indices of the files that others lack, or have with another deletion vector.
func onlyIn(files, others []*action.Add) (indices []int) {
	shared := make(map[action.Key]bool, len(others))
	for _, add := range others {
		shared[add.Key()] = true
	}
	for i, add := range files {
		if !shared[add.Key()] {
			indices = append(indices, i)
		}
	}
	return indices
}
