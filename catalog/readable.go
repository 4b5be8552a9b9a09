package catalog

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// CheckReadable refuses a version whose data or deletion vector files are gone,
// and names the versions that still read.
func (c *Catalog) CheckReadable(ctx context.Context, name string, source table.Table, snapshot *table.Snapshot) error {
	missing := make([]string, len(snapshot.Files))
	err := parallel.For(ctx, storageWorkers, len(missing), func(ctx context.Context, i int) error {
		file := snapshot.Files[i]
		_, err := c.store.Stat(ctx, file.Location)
		if err == nil && file.DeletedRows > 0 {
			_, err = file.Source.Deleted(ctx)
		}
		if gone, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) {
			missing[i] = gone.Path
			return nil
		}
		return err
	})
	if missing = slices.DeleteFunc(missing, func(location string) bool { return location == "" }); err != nil || len(missing) == 0 {
		return err
	}
	unreadable := fault.New("VERSION_FILES_MISSING", "version %d of %s cannot be read: it needs %s that VACUUM or someone else deleted, such as %s",
		snapshot.Version, name, units.Count(len(missing), "file"), missing[0])
	readable, err := c.readableVersions(ctx, source)
	if err != nil {
		return unreadable.WithCause(err)
	}
	later := readable.without(versionSet{{First: table.NotCreated, Last: snapshot.Version}})
	if len(later) == 0 {
		return unreadable.WithNext("restore the files from a backup; versions that still read: %s", cmp.Or(readable.String(), "none"))
	}
	return unreadable.WithNext("the oldest version after it that still reads is %d; all that read: %s", later[0].First, readable)
}

func (c *Catalog) readableVersions(ctx context.Context, source table.Table) (versionSet, error) {
	latest, err := source.Snapshot(ctx, table.Latest)
	if err != nil {
		return nil, err
	}
	ledger, err := source.Ledger(ctx, latest)
	if err != nil {
		return nil, err
	}
	var locations []string
	for location, reference := range ledger.Files {
		if reference.Live || len(reference.NeededBy) > 0 {
			locations = append(locations, location)
		}
	}
	present := make([]bool, len(locations))
	err = parallel.For(ctx, storageWorkers, len(locations), func(ctx context.Context, i int) (err error) {
		present[i], err = tree.Exists(ctx, c.store, locations[i])
		return err
	})
	var broken versionSet
	for i, location := range locations {
		if reference := ledger.Files[location]; !present[i] {
			if broken = broken.with(reference.NeededBy...); reference.Live {
				broken = broken.with(table.Versions{First: latest.Version, Last: latest.Version})
			}
		}
	}
	return versionSet{{First: ledger.Oldest, Last: latest.Version}}.without(broken), err
}
