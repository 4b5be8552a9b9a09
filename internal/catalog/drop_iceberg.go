package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog/internal/delta"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/units"
)

func (p *Purge) isVersion(item tree.Item) bool {
	return keeper.IsVersion(item.Name) && storage.Parent(item.Location) == storage.Join(p.entry.Location, keeper.MetadataDirectory)
}

// checkCollectable refuses a table whose files are not its own to delete.
func (p *Purge) checkCollectable(properties map[string]string) error {
	if !iceberg.Collectable(properties) {
		return p.refuse("it has gc.enabled = false, so other tables may use its files", "if none does, set that property to true first")
	}
	return nil
}

// takeIceberg takes the whole directory of a version-hint table.
func (p *Purge) takeIceberg(ctx context.Context, items []tree.Item) error {
	hint := hintOf(p.entry.Location)
	for _, item := range items {
		if strings.HasPrefix(item.Location, storage.Join(p.entry.Location, tree.HudiDirectory)+"/") {
			return p.refuseShared(tree.HudiDirectory)
		}
		p.take(item, p.isVersion(item) || item.Location == hint)
	}
	// Oldest first, since deleting the newest would bring an earlier version back. The hint is last.
	hinted := slices.Contains(p.log, hint)
	p.log = slices.DeleteFunc(p.log, func(location string) bool { return location == hint })
	slices.SortFunc(p.log, func(a, b string) int { return keeper.CompareVersions(storage.Base(a), storage.Base(b)) })
	versions := len(p.log)
	p.newest = max(0, versions-1)
	if hinted {
		p.log = append(p.log, hint)
	}
	if versions == 0 {
		if len(p.data) > 0 {
			return p.refuseUnexplained()
		}
		return nil
	}
	source := p.catalog.keeperOf(p.entry)
	loaded, err := source.Load(ctx)
	if err == nil {
		err = source.Writable(ctx)
	}
	if err == nil {
		err = p.checkCollectable(loaded.Properties())
	}
	if err != nil {
		return err
	}
	return p.checkNotInServices(ctx)
}

// takeReachable takes the files under a service's table that its metadata leads to.
// Nothing else there is surely its own: a catalog lets tables share a directory.
func (p *Purge) takeReachable(ctx context.Context, items []tree.Item) error {
	c, entry := p.catalog, p.entry
	if entry.mirrorsDelta {
		return p.refuseShared(delta.LogDirectory)
	}
	loaded, err := entry.keeper.Load(ctx)
	if err != nil {
		return err
	}
	if err := p.checkCollectable(loaded.Properties()); err != nil {
		return err
	}
	if err := p.checkNotInServices(ctx); err != nil {
		return err
	}
	p.metadataFile = loaded.MetadataLocation()
	footprint, err := keeper.Footprint(ctx, c.store, loaded)
	if err != nil {
		return fault.From(p.refuse("its metadata cannot be read in full", "DROP TABLE without PURGE forgets it; then delete its files by hand")).WithCause(err)
	}
	reachable, outside := map[string]bool{}, 0
	for _, location := range footprint {
		if relative, ok := storage.Relative(entry.directory, location); ok {
			location = storage.Join(entry.Location, relative)
		}
		if reachable[location] = true; !holds(entry.Location, location) {
			outside++
		}
	}
	for _, item := range items {
		isOwn := reachable[item.Location] || holds(storage.Join(entry.Location, state.Directory), item.Location)
		switch {
		case item.Location == hintOf(entry.Location):
			return p.refuse("it is also a table that is found by its path, through "+keeper.HintFile, "DROP TABLE without PURGE forgets it; if nothing uses the path, delete "+item.Location+" first")
		case !isOwn && p.isVersion(item):
			other, err := keeper.ReadMetadata(ctx, c.store, item.Location)
			if err != nil {
				return err
			}
			isOwn = other.Metadata().TableUUID() == loaded.Metadata().TableUUID()
			if isOwn && other.Metadata().LastUpdatedMillis() > loaded.Metadata().LastUpdatedMillis() {
				return p.refuse(item.Location+" is newer than what its catalog knows, so another catalog may have the table", "DROP TABLE without PURGE forgets it here")
			}
		}
		if isOwn {
			p.take(item, false)
		}
	}
	if kept := len(items) - len(p.data); kept > 0 {
		p.Notices = append(p.Notices, fault.Noticef("kept in %s: %s that the table does not refer to", entry.Location, units.Count(kept, "file")))
	}
	if outside > 0 {
		p.Notices = append(p.Notices, fault.Noticef("kept: %s of the table outside %s", units.Count(outside, "file"), entry.Location))
	}
	return nil
}

// checkNotInServices refuses an Iceberg table whose directory holds a table that a
// service lists under another name. Registering makes such twins, which share their files.
func (p *Purge) checkNotInServices(ctx context.Context) error {
	c := p.catalog
	own, err := state.Load(ctx, c.store, c.warehouse)
	if err != nil {
		return err
	}
	unsure := func(name string, cause error) error {
		return fault.From(p.refuse("there is no telling whether "+name+" uses its files", "make that readable, or drop it, and try again")).WithCause(cause)
	}
	for _, record := range own.Catalogs {
		if record.Location != "" {
			continue
		}
		root, err := c.rootNamed(ctx, own, record.Name)
		if err != nil {
			return err
		}
		others, err := c.entriesUnder(ctx, Schema{Root: root, Exists: true}, true)
		if err != nil {
			return unsure("the catalog "+record.Name, err)
		}
		for _, other := range others {
			switch {
			case fault.ClassOf(other.unreadable) == "UNSUPPORTED_STORAGE": // so it is not here
			case other.unreadable != nil:
				return unsure(other.Name, other.unreadable)
			case other.Exists && holds(p.entry.Location, other.Location) && !slices.Equal(other.FullName, p.entry.FullName):
				return p.refuse("the table "+other.Name+" is in its directory", "drop that table first, without PURGE")
			}
		}
	}
	return nil
}

// checkUnchanged refuses a service's table that was written to, or replaced, since it was listed.
func (p *Purge) checkUnchanged(ctx context.Context) error {
	loaded, err := p.entry.keeper.Load(ctx)
	if err == nil && loaded.MetadataLocation() != p.metadataFile {
		return fault.New("DELTA_CONCURRENT_WRITE", "%s changed while its files were being listed", p.entry.Name).
			WithKind(fault.Conflict).WithState("nothing was dropped").WithNext("stop whatever writes to it, and run the statement again")
	}
	return err
}
