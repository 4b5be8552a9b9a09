package catalog

import (
	"context"

	"github.com/lakesql/lakesql/internal/catalog/internal/delta"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// OutsideTables returns the canonical location for a user's own file. It refuses
// one that is in a table, a log or the catalog's state, as given or by its links.
func (c *Catalog) OutsideTables(ctx context.Context, location string) (string, error) {
	canonical, err := c.store.Canonical(ctx, location)
	if err != nil {
		return "", err
	}
	for _, at := range []string{location, canonical} {
		for ; storage.Parent(at) != at; at = storage.Parent(at) {
			inside, err := tree.IsTable(ctx, c.store, storage.Parent(at))
			if err != nil {
				return "", err
			}
			if name := storage.Base(at); inside || name == delta.LogDirectory || name == state.Directory {
				return "", fault.New("PATH_INSIDE_TABLE", "%s would be among the files of the table or warehouse at %s", location, storage.Parent(at)).
					WithKind(fault.Refused).WithState("nothing was written").WithNext("write it outside that directory")
			}
		}
	}
	return canonical, nil
}
