package keeper

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	icecatalog "github.com/apache/iceberg-go/catalog"
	"github.com/apache/iceberg-go/catalog/rest"
	icetable "github.com/apache/iceberg-go/table"
	"github.com/google/uuid"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Keeper returns the keeper of a table of the catalog, which need not exist yet.
func (c *Catalog) Keeper(name []string) Keeper { return &listed{catalog: c, name: name} }

// listed keeps a table that a catalog lists.
type listed struct {
	catalog *Catalog
	name    icetable.Identifier
}

func (l *listed) Load(ctx context.Context) (*icetable.Table, error) {
	c := l.catalog
	loaded, err := c.service.LoadTable(withStore(ctx, c.store), l.name)
	if err != nil {
		return nil, c.explain(err)
	}
	return present(c.store, loaded.Metadata(), loaded.MetadataLocation()), nil
}

func (*listed) Writable(context.Context) error { return nil }

func (l *listed) Commit(ctx context.Context, base *icetable.Table, updates []icetable.Update) (*icetable.Table, error) {
	c := l.catalog
	requirements := []icetable.Requirement{unchanged{base.Metadata()}}
	if c.options["type"] == "rest" {
		// The protocol cannot require that no tag was added, so the time for that is kept short.
		switch current, err := l.Load(ctx); {
		case err != nil:
			return nil, err
		case current.MetadataLocation() != base.MetadataLocation():
			return nil, ErrStale
		}
		requirements = requirementsOf(base.Metadata(), updates)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// An interruption must not hide the answer.
	ctx = context.WithoutCancel(ctx)
	metadata, uri, err := c.service.CommitTable(withStore(ctx, c.store), l.name, requirements, updates)
	if err != nil {
		return l.settle(ctx, updates, err)
	}
	committed := present(c.store, metadata, uri)
	if c.options["type"] != "rest" { // a server cleans up for itself
		dropOldMetadata(ctx, c.store, base, committed)
	}
	return committed, nil
}

// settle finds out what became of a commit that failed. A new snapshot shows one whose
// reply was lost, even where a resend then looked like a lost race.
func (l *listed) settle(ctx context.Context, updates []icetable.Update, failure error) (*icetable.Table, error) {
	if busy, ok := errors.AsType[*sqlite.Error](failure); errors.Is(failure, ErrStale) || ok && busy.Code()&0xff == sqlite3.SQLITE_BUSY {
		return nil, ErrStale
	}
	refusals := []error{icecatalog.ErrNoSuchTable, icetable.ErrInvalidMetadata, rest.ErrBadRequest, rest.ErrUnauthorized, rest.ErrForbidden}
	if slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(failure, refusal) }) {
		return nil, l.catalog.explain(failure)
	}
	current, err := l.Load(ctx)
	if added := summarize(updates).snapshots; err == nil && len(added) > 0 && current.SnapshotByID(added[0]) != nil {
		return current, nil
	}
	if err == nil && errors.Is(failure, icetable.ErrCommitFailed) {
		return nil, ErrStale
	}
	return nil, outcomeUnknown(table.Path(l.name).String(), fault.From(l.catalog.explain(failure)).Details()[0])
}

// Create writes the metadata itself and registers it, which every kind of catalog can do at once.
func (l *listed) Create(ctx context.Context, first icetable.Metadata) (*icetable.Table, error) {
	c := l.catalog
	root, err := Location(first.Location())
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(first)
	if err != nil {
		return nil, err
	}
	location := storage.Join(root, MetadataDirectory, "00000-"+uuid.NewString()+".metadata.json")
	if err := IO(ctx, c.store).WriteFile(URI(location), text); err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	failure := c.Register(ctx, l.name, location)
	switch current, err := l.Load(ctx); {
	case err == nil && current.Metadata().TableUUID() == first.TableUUID():
		return current, nil
	case failure == nil:
		return present(c.store, first, URI(location, first.Location())), nil
	case err == nil:
		failure = ErrStale
	case fault.ClassOf(err) == "CATALOG_FAILED":
		return nil, outcomeUnknown(table.Path(l.name).String(), fault.From(failure).Details()[0])
	}
	_ = c.store.Delete(ctx, location) // at worst an orphan
	return nil, failure
}

// unchanged is checked by iceberg-go's own catalogs against the version that they then swap.
type unchanged struct{ base icetable.Metadata }

func (unchanged) GetType() string { return "assert-unchanged" }

func (u unchanged) Validate(current icetable.Metadata) error {
	if current == nil || !current.Equals(u.base) {
		return ErrStale
	}
	return nil
}

// requirementsOf says as much of "nothing has changed" as a REST server can check.
func requirementsOf(base icetable.Metadata, updates []icetable.Update) []icetable.Requirement {
	requirements := []icetable.Requirement{
		icetable.AssertTableUUID(base.TableUUID()), icetable.AssertCurrentSchemaID(base.CurrentSchema().ID),
		icetable.AssertLastAssignedFieldID(base.LastColumnID()), icetable.AssertDefaultSpecID(base.DefaultPartitionSpec()),
	}
	heads := map[string]*int64{icetable.MainBranch: nil}
	for _, name := range summarize(updates).refs {
		heads[name] = nil
	}
	for name, ref := range base.Refs() {
		heads[name] = &ref.SnapshotID
	}
	for name, head := range heads {
		requirements = append(requirements, icetable.AssertRefSnapshotID(name, head))
	}
	return requirements
}

// summary names the snapshots that updates add, and the refs that they touch.
type summary struct {
	snapshots []int64
	refs      []string
}

// summarize goes by the updates' form on the wire, since their types are not exported.
func summarize(updates []icetable.Update) (found summary) {
	var spelled []struct {
		Ref      string `json:"ref-name"`
		Snapshot *struct {
			ID int64 `json:"snapshot-id"`
		} `json:"snapshot"`
	}
	if text, err := json.Marshal(updates); err != nil || json.Unmarshal(text, &spelled) != nil {
		return found
	}
	for _, update := range spelled {
		if update.Snapshot != nil {
			found.snapshots = append(found.snapshots, update.Snapshot.ID)
		}
		if update.Ref != "" {
			found.refs = append(found.refs, update.Ref)
		}
	}
	return found
}
