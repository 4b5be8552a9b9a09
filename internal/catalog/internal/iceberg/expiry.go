package iceberg

import (
	"context"
	"maps"
	"slices"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/table"
)

// expiry is a planned end of snapshots.
type expiry struct {
	base   *icetable.Table
	policy table.ExpiryPolicy
	// planned bounds what is committed, and report is what was.
	planned, report table.ExpiryReport
	// schemas and specs are the ids of those that no surviving snapshot uses.
	schemas, specs []int
	// journals are those of earlier runs whose work this one finishes.
	journals []string
}

func (e *expiry) Report() table.ExpiryReport { return e.report }

func (a *account) expire(ctx context.Context, policy table.ExpiryPolicy) (_ table.Expiry, err error) {
	metadata := a.loaded.Metadata()
	refs := lastingRefs(metadata, policy.Now)
	if err := checkNamed(metadata, policy.Versions, refs); err != nil {
		return nil, err
	}
	e := &expiry{base: a.loaded, policy: policy}
	if e.planned, err = applyPolicy(metadata, policy, refs); err != nil {
		return nil, err
	}
	ending, versions := setOf(e.planned.Versions), a.ledger.Listing.Versions
	for i := range versions {
		versions[i].Expiring = ending[versions[i].Version]
	}
	a.markTagged(refs)
	staying := positionsWhere(versions, func(version table.ListedVersion) bool { return !version.Expiring })
	described := map[string]bool{}
	for uri, id := range statisticsFiles(metadata) {
		location, err := a.reach.locate(ctx, uri)
		if err != nil {
			return nil, err
		}
		described[location] = described[location] || !ending[id]
	}
	for location, reference := range a.ledger.Files {
		if !reference.Live && !described[location] && !staying.meets(reference.NeededBy) {
			reference.Fate = table.Dropped
			a.ledger.Files[location] = reference
		}
	}
	if policy.CleanMetadata {
		e.schemas, e.specs = a.unusedDescriptions(ending, staying)
		e.planned.Descriptions = len(e.schemas) + len(e.specs)
	}
	e.report = e.planned
	e.journals, err = a.addLeftovers(ctx)
	return e, err
}

func (a *account) unusedDescriptions(ending map[int64]bool, staying positionSet) (schemas, specs []int) {
	metadata := a.loaded.Metadata()
	// A spec or an equality delete that stays may name a column that only an old schema has.
	var named []int
	for id, neededBy := range a.reach.keys {
		if staying.meets(neededBy) {
			named = append(named, id)
		}
	}
	for _, spec := range metadata.PartitionSpecs() {
		if spec.ID() != metadata.DefaultPartitionSpec() && !staying.meets(a.reach.specs[int32(spec.ID())]) {
			specs = append(specs, spec.ID())
			continue
		}
		for i := range spec.NumFields() {
			named = append(named, spec.Field(i).SourceID())
		}
	}
	dropped := slices.DeleteFunc(named, func(id int) bool { _, ok := metadata.CurrentSchema().FindFieldByID(id); return ok })
	used := map[int]bool{metadata.CurrentSchema().ID: true}
	for _, snapshot := range a.snapshots {
		if snapshot.SchemaID != nil && !ending[snapshot.SnapshotID] {
			used[*snapshot.SchemaID] = true
		}
	}
	for _, schema := range metadata.Schemas() {
		holds := func(id int) bool { _, ok := schema.FindFieldByID(id); return ok }
		if !used[schema.ID] && !slices.ContainsFunc(dropped, holds) {
			schemas = append(schemas, schema.ID)
		}
	}
	return schemas, specs
}

// updates judges the table as it is now, and ends only what the plan ends too. So
// a tag, a rollback or an append since the plan keeps all that it needs.
func (e *expiry) updates(current *icetable.Table) (updates []icetable.Update, err error) {
	metadata, before := current.Metadata(), maps.Collect(e.base.Metadata().Refs())
	refs := lastingRefs(metadata, e.policy.Now)
	for name, ref := range metadata.Refs() {
		if !slices.Contains(e.planned.Tags, name) || before[name].SnapshotID != ref.SnapshotID {
			refs[name] = ref
		}
	}
	if e.report, err = applyPolicy(metadata, e.policy, refs); err != nil {
		return nil, err
	}
	planned := setOf(e.planned.Versions)
	e.report.Versions = slices.DeleteFunc(e.report.Versions, func(id int64) bool { return !planned[id] })
	for _, name := range e.report.Tags {
		updates = append(updates, icetable.NewRemoveSnapshotRefUpdate(name))
	}
	if len(e.report.Versions) > 0 {
		updates = append(updates, icetable.NewRemoveSnapshotsUpdate(e.report.Versions, false))
	}
	// A commit since the plan may have put any of them to use.
	if current.MetadataLocation() == e.base.MetadataLocation() {
		e.report.Descriptions = e.planned.Descriptions
		if len(e.specs) > 0 {
			updates = append(updates, icetable.NewRemoveSpecUpdate(e.specs))
		}
		if len(e.schemas) > 0 {
			updates = append(updates, icetable.NewRemoveSchemasUpdate(e.schemas))
		}
	}
	return updates, nil
}

func setOf(ids []int64) map[int64]bool {
	set := make(map[int64]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
