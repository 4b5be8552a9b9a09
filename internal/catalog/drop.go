package catalog

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog/internal/delta"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// Purge is the checked deletion of a whole table.
type Purge struct {
	Tally
	Notices []fault.Notice

	catalog *Catalog
	entry   Entry
	// The log goes last and in order, so that an interrupted purge is still found by its name.
	data, log []string
	// newest is where the files of the newest version start in log.
	newest      int
	directories []string
	// metadataFile is the version of a service's table that was listed.
	metadataFile string
}

// PlanPurge lists the files of a table that lives in its catalog's directory or is
// a service's. It refuses to delete anything that the table's name does not own.
func (c *Catalog) PlanPurge(ctx context.Context, entry Entry) (*Purge, error) {
	if _, err := c.Open(ctx, entry); err != nil {
		return nil, err
	}
	purge := &Purge{catalog: c, entry: entry}
	if err := purge.checkOwnership(ctx); err != nil {
		return nil, err
	}
	if err := state.CheckUnderstood(ctx, c.store, entry.Location); err != nil {
		return nil, err
	}
	found, err := tree.Walker{Store: c.store}.Walk(ctx, entry.Location)
	if err != nil && (entry.Home != InService || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	if len(found.NestedTables) > 0 {
		return nil, purge.refuse("another table lies inside it, at "+found.NestedTables[0], "move that table away first")
	}
	purge.directories = found.Directories
	switch {
	case entry.Home == InService:
		err = purge.takeReachable(ctx, found.Items)
	case entry.format == iceberg.Format:
		err = purge.takeIceberg(ctx, found.Items)
	default:
		err = purge.takeDelta(ctx, found.Items)
	}
	if err != nil {
		return nil, err
	}
	return purge, nil
}

func (p *Purge) refuse(reason, next string) error {
	return fault.New("UNSAFE_PURGE", "cannot purge %s: %s", p.entry.Name, reason).
		WithKind(fault.Refused).WithState("nothing was deleted").WithNext("%s", next)
}

// checkOwnership refuses a directory that is a link's target, or that a warehouse has registered a table in.
func (p *Purge) checkOwnership(ctx context.Context) error {
	c, entry := p.catalog, p.entry
	if linked, err := p.isLink(ctx); err != nil {
		return err
	} else if linked {
		return p.refuse(entry.directory+" is a symbolic link to "+entry.Location, "remove the link to take the table out of the warehouse")
	}
	own, err := state.Load(ctx, c.store, c.warehouse)
	if err != nil {
		return err
	}
	for _, name := range catalogNames(own) {
		root, err := c.rootNamed(ctx, own, name)
		if err != nil {
			return err
		}
		for _, registration := range root.records.Tables {
			location, err := c.store.Canonical(ctx, registration.Location)
			if err != nil {
				return err
			}
			if holds(entry.Location, location) {
				schema := Schema{Root: root, Path: []string{registration.Schema}}
				return p.refuse("the table "+schema.String()+"."+registration.Name+" is registered in its directory", "drop that table first")
			}
		}
	}
	return nil
}

// isLink reports whether the table's name leads to a directory of another name.
func (p *Purge) isLink(ctx context.Context) (bool, error) {
	store, name := p.catalog.store, storage.Base(p.entry.directory)
	parent, err := store.Canonical(ctx, storage.Parent(p.entry.directory))
	direct := storage.Join(parent, name)
	if err != nil || storage.IsRemote(p.entry.Location) || p.entry.Location == direct {
		return false, err
	}
	if storage.Fold(p.entry.Location) != storage.Fold(direct) {
		return true, nil
	}
	// On a disk that ignores case, nothing is listed under the name as it was typed.
	entries, err := store.List(ctx, parent)
	return slices.ContainsFunc(entries, func(entry storage.Entry) bool { return entry.Name == name }), err
}

// take adds a file to those that go in any order, or to the log.
func (p *Purge) take(item tree.Item, inLog bool) {
	p.Files, p.Bytes = p.Files+1, p.Bytes+item.Size
	if inLog {
		p.log = append(p.log, item.Location)
	} else {
		p.data = append(p.data, item.Location)
	}
}

func (p *Purge) takeDelta(ctx context.Context, items []tree.Item) error {
	if other, err := tree.OtherFormat(ctx, p.catalog.store, p.entry.Location); err != nil {
		return err
	} else if other != "" {
		return p.refuseShared(other)
	}
	logDirectory := storage.Join(p.entry.Location, delta.LogDirectory)
	for _, item := range items {
		p.take(item, holds(logDirectory, item.Location))
	}
	if !slices.ContainsFunc(p.log, recordsVersion) && len(p.data) > 0 {
		return p.refuseUnexplained()
	}
	// Oldest first: deleting the newest commit would bring an earlier version back.
	slices.SortFunc(p.log, func(a, b string) int { return strings.Compare(storage.Base(a), storage.Base(b)) })
	for i, location := range p.log {
		if storage.Parent(location) == logDirectory && recordsVersion(location) && strings.HasSuffix(location, ".json") {
			p.newest = i
		}
	}
	return nil
}

func (p *Purge) refuseShared(directory string) error {
	return p.refuse("its files also serve as a table of another format", "if that table may go too, move its "+directory+" directory away first")
}

func (p *Purge) refuseUnexplained() error {
	return p.refuse("its log is empty, so its files are not known to be a table's", "look at "+p.entry.Location+" and delete it by hand")
}

// recordsVersion tells a commit or checkpoint from litter, such as a killed writer's staged file.
func recordsVersion(location string) bool {
	first := storage.Base(location)[0]
	return '0' <= first && first <= '9'
}

// Current checks the purge again, and reports whether the table still has just the files that were listed.
func (p *Purge) Current(ctx context.Context) (bool, error) {
	now, err := p.catalog.PlanPurge(ctx, p.entry)
	if err != nil {
		return false, err
	}
	files := func(of *Purge) []string { return slices.Sorted(slices.Values(slices.Concat(of.data, of.log))) }
	return now.Tally == p.Tally && slices.Equal(files(now), files(p)), nil
}

// Delete deletes the table, telling deleted of each file.
func (p *Purge) Delete(ctx context.Context, deleted func(files int64)) error {
	c, next := p.catalog, "run the statement again to finish"
	if p.entry.Home == InService {
		// The name goes first, since the service may refuse.
		if err := p.checkUnchanged(ctx); err != nil {
			return err
		}
		if err := c.Forget(ctx, p.entry); err != nil {
			return err
		}
		next = "its name is dropped; delete what is left of it in " + p.entry.Location + " by hand"
	}
	_, err := storage.Deletion{Store: c.store, Progress: deleted}.Run(ctx, p.data)
	// The files of a batch go in no order, so the newest version is in none with older ones.
	for _, stage := range [][]string{p.log[:p.newest], p.log[p.newest:]} {
		if err == nil {
			_, err = storage.Deletion{Store: c.store, Workers: 1, Progress: deleted}.Run(ctx, stage)
		}
	}
	if p.entry.Home == InService {
		c.removeEmpty(ctx, p.directories)
	} else if err == nil {
		err = c.removeDirectories(ctx, p.directories, func(err error) error { return err })
	}
	if err != nil {
		return fault.New("PURGE_FAILED", "the table was not fully deleted").WithCause(err).
			WithState("some of its files may be gone").WithNext("%s", next)
	}
	return nil
}

// removeEmpty removes those of the directories, listed parents first, that are empty.
func (c *Catalog) removeEmpty(ctx context.Context, directories []string) {
	_ = c.removeDirectories(ctx, directories, func(error) error { return nil }) // one that stays costs nothing
}

// removeDirectories removes the deepest first, and stops at a failure that judge passes on.
func (c *Catalog) removeDirectories(ctx context.Context, directories []string, judge func(error) error) error {
	byDepth := map[int][]string{}
	for _, directory := range directories {
		depth := strings.Count(directory, "/")
		byDepth[depth] = append(byDepth[depth], directory)
	}
	for _, depth := range slices.Backward(slices.Sorted(maps.Keys(byDepth))) {
		level := byDepth[depth]
		err := parallel.For(ctx, storage.Fetchers(level[0], 1), len(level), func(ctx context.Context, i int) error {
			return judge(c.store.DeleteDirectory(ctx, level[i]))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
