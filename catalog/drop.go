package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/catalog/internal/delta"
	"github.com/lakesql/lakesql/catalog/internal/state"
	"github.com/lakesql/lakesql/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// Forget removes a registered table's name, and none of its files.
func (c *Catalog) Forget(ctx context.Context, entry Entry) error {
	return state.Update(ctx, c.store, c.warehouse, func(records *state.State) error {
		records.RemoveTable(entry.schema.Name, entry.table)
		return nil
	})
}

// Purge is the checked deletion of a whole warehouse table.
type Purge struct {
	Tally

	catalog *Catalog
	// The log goes last, so that an interrupted purge is still found by its name.
	data, log   []string
	directories []string
}

// PlanPurge lists a warehouse table's directory. It refuses one that holds, or
// is, anything that the table's name does not own.
func (c *Catalog) PlanPurge(ctx context.Context, entry Entry) (*Purge, error) {
	if !entry.Exists {
		return nil, c.tableNotFound(ctx, entry)
	}
	refuse := func(reason, next string) error {
		return fault.New("UNSAFE_PURGE", "cannot purge %s: %s", entry.Name, reason).
			WithKind(fault.Refused).WithState("nothing was deleted").WithNext("%s", next)
	}
	parent, err := c.store.Canonical(ctx, storage.Parent(entry.directory))
	if err != nil {
		return nil, err
	}
	if entry.Location != storage.Join(parent, storage.Base(entry.directory)) {
		return nil, refuse(entry.directory+" is a symbolic link to "+entry.Location, "remove the link to take the table out of the warehouse")
	}
	for _, registration := range entry.schema.state.Tables {
		location, err := c.store.Canonical(ctx, registration.Location)
		if err != nil {
			return nil, err
		}
		if _, inside := storage.Relative(entry.Location, location); inside || location == entry.Location {
			return nil, refuse("the table "+registration.Schema+"."+registration.Name+" is registered in its directory", "drop that table first")
		}
	}
	found, err := tree.Walker{Store: c.store, Workers: storageWorkers}.Walk(ctx, entry.Location)
	if err != nil {
		return nil, err
	}
	if len(found.NestedTables) > 0 {
		return nil, refuse("another table lies inside it, at "+found.NestedTables[0], "move that table away first")
	}
	if other, err := tree.OtherFormat(ctx, c.store, entry.Location); err != nil {
		return nil, err
	} else if other != "" {
		return nil, refuse("its files also serve as a table of another format", "if that table may go too, move its "+other+" directory away first")
	}
	purge := &Purge{Tally: Tally{Files: int64(len(found.Items))}, catalog: c, directories: found.Directories}
	logDirectory := storage.Join(entry.Location, delta.LogDirectory)
	for _, item := range found.Items {
		purge.Bytes += item.Size
		if _, inLog := storage.Relative(logDirectory, item.Location); inLog {
			purge.log = append(purge.log, item.Location)
		} else {
			purge.data = append(purge.data, item.Location)
		}
	}
	if !slices.ContainsFunc(purge.log, recordsVersion) && len(purge.data) > 0 {
		return nil, refuse("its log is empty, so its files are not known to be a table's", "look at "+entry.Location+" and delete it by hand")
	}
	// Oldest first: deleting the newest commit would bring an earlier version back.
	slices.SortFunc(purge.log, func(a, b string) int { return strings.Compare(storage.Base(a), storage.Base(b)) })
	return purge, nil
}

// recordsVersion tells a commit or checkpoint from litter, such as a killed writer's staged file.
func recordsVersion(location string) bool {
	first := storage.Base(location)[0]
	return '0' <= first && first <= '9'
}

// Delete deletes the table, telling deleted of each file.
func (p *Purge) Delete(ctx context.Context, deleted func(files int64)) error {
	remove := func(locations []string, workers int) error {
		return parallel.For(ctx, workers, len(locations), func(ctx context.Context, i int) error {
			if err := p.catalog.store.Delete(ctx, locations[i]); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			deleted(1)
			return nil
		})
	}
	err := remove(p.data, storageWorkers)
	if err == nil {
		err = remove(p.log, 1)
	}
	for _, directory := range slices.Backward(p.directories) {
		if err == nil {
			err = p.catalog.store.DeleteDirectory(ctx, directory)
		}
	}
	if err != nil {
		return fault.New("PURGE_FAILED", "the table was not fully deleted").WithCause(err).
			WithState("some of its files may be gone").WithNext("run the statement again to finish")
	}
	return nil
}

// removeEmpty removes those of the directories, listed parents first, that are empty.
func (c *Catalog) removeEmpty(ctx context.Context, directories []string) {
	for _, directory := range slices.Backward(directories) {
		_ = c.store.DeleteDirectory(ctx, directory) // one that stays costs nothing
	}
}
