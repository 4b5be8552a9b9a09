package catalog

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/delta"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

const deltaFormat = "delta"

func checkFormat(format string) error {
	if format == "" || format == deltaFormat || format == iceberg.Format {
		return nil
	}
	return fault.New("UNSUPPORTED_TABLE_FORMAT", "tables of format %s are not supported", format).
		WithNext("lakesql works on delta and iceberg tables")
}

// defaultFormat is that of a new table whose statement names none.
func (r Root) defaultFormat() string {
	if r.Type == "" || r.isWarehouse() {
		return deltaFormat
	}
	return iceberg.Format
}

// formatAt returns the format of the table in a directory, or "". Delta comes first,
// since Iceberg metadata beside a Delta log is only a view of it.
func (c *Catalog) formatAt(ctx context.Context, directory string) (string, error) {
	for _, format := range []string{deltaFormat, iceberg.Format} {
		if found, err := c.holdsTable(ctx, directory, format); err != nil {
			return "", err
		} else if found {
			return format, nil
		}
	}
	return "", nil
}

func (c *Catalog) holdsTable(ctx context.Context, directory, format string) (bool, error) {
	if format == deltaFormat {
		return tree.Exists(ctx, c.store, storage.Join(directory, delta.LogDirectory))
	}
	// The hint spares a listing of what may be many manifests.
	if hinted, err := tree.Exists(ctx, c.store, hintOf(directory)); hinted || err != nil {
		return hinted, err
	}
	return tree.HasIcebergMetadata(ctx, c.store, directory)
}

func hintOf(directory string) string {
	return storage.Join(directory, keeper.MetadataDirectory, keeper.HintFile)
}

// committedFormat is formatAt for a table with at least one commit, which an
// interrupted creation does not leave.
func (c *Catalog) committedFormat(ctx context.Context, directory string) (string, error) {
	entries, err := tree.ListIfPresent(ctx, c.store, storage.Join(directory, delta.LogDirectory))
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(entries, func(e storage.Entry) bool { return !isHiddenName(e.Name) }) {
		return deltaFormat, nil
	}
	entries, err = tree.ListIfPresent(ctx, c.store, storage.Join(directory, tree.IcebergDirectory))
	if slices.ContainsFunc(entries, func(e storage.Entry) bool { return keeper.IsVersion(e.Name) }) {
		return iceberg.Format, nil
	}
	return "", err
}

// keeperOf returns what points to the current metadata of an Iceberg table.
func (c *Catalog) keeperOf(entry Entry) keeper.Keeper {
	source := entry.keeper
	if source == nil {
		source = keeper.Hinted(c.store, entry.Location, c.now)
	}
	if !entry.mirrorsDelta {
		return source
	}
	return keeper.ReadOnly(source,
		fault.New("ICEBERG_TABLE_READ_ONLY", "%s is the Iceberg view of a Delta table, and only that table's log says which files it needs", entry.Name).
			WithKind(fault.Refused).WithNext("name it as %s", ast.TableName{Format: deltaFormat, Path: entry.Location}))
}
