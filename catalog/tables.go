package catalog

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/catalog/internal/delta"
	"github.com/lakesql/lakesql/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const deltaFormat = "delta"

// Home says how a name leads to its location.
type Home uint8

// The homes of a table.
const (
	InWarehouse Home = iota // a directory of its schema
	Registered              // recorded with a location of its own
	AtPath                  // named by its path
)

// Entry is what a table's name refers to, whether or not a table is there.
type Entry struct {
	// Name is how messages refer to the table.
	Name string
	// FullName is catalog.schema.table, or nil for a path.
	FullName table.Path
	Home     Home
	// Location has symbolic links resolved.
	Location string
	// Exists says that a table's log directory is at the location.
	Exists bool

	schema Schema
	table  string
	// directory is the location before links were resolved.
	directory string
	given     ast.TableName
	// unreadable is why a listing could not resolve the entry.
	unreadable error
}

// TableName returns the entry's name as a statement holds it.
func (e Entry) TableName() ast.TableName { return e.given }

// Find resolves a table's name.
func (c *Catalog) Find(ctx context.Context, name ast.TableName) (Entry, error) {
	entry, err := c.locate(ctx, name)
	if err != nil {
		return Entry{}, err
	}
	entry.Name, entry.given = name.String(), name
	return c.inspect(ctx, entry)
}

func (c *Catalog) inspect(ctx context.Context, entry Entry) (_ Entry, err error) {
	if entry.Location, err = c.store.Canonical(ctx, entry.directory); err != nil {
		return Entry{}, err
	}
	entry.Exists, err = c.holdsTable(ctx, entry.Location)
	return entry, err
}

func (c *Catalog) locate(ctx context.Context, name ast.TableName) (Entry, error) {
	if name.Parts == nil {
		if err := checkFormat(name.Format); err != nil {
			return Entry{}, err
		}
		directory, err := storage.Resolve(name.Path)
		return Entry{Home: AtPath, directory: directory}, err
	}
	last := len(name.Parts) - 1
	if err := checkName(name.Parts[last]); err != nil {
		return Entry{}, err
	}
	schema, err := c.FindSchema(ctx, name.Parts[:last])
	if err != nil {
		return Entry{}, err
	}
	return c.locateIn(ctx, schema, name.Parts[last])
}

func (c *Catalog) locateIn(ctx context.Context, schema Schema, name string) (Entry, error) {
	entry := Entry{schema: schema, table: strings.ToLower(name)}
	entry.FullName = table.Path{defaultCatalog, schema.Name, entry.table}
	if location, ok := schema.state.Location(schema.Name, entry.table); ok {
		entry.Home, entry.directory = Registered, location
		return entry, nil
	}
	for i, parent := range schema.directories {
		directory, found, err := c.findChild(ctx, parent, name)
		if err != nil {
			return Entry{}, err
		}
		if found || i == 0 {
			entry.directory = directory
		}
		if found {
			break
		}
	}
	return entry, nil
}

func checkFormat(format string) error {
	if format == "" || format == deltaFormat {
		return nil
	}
	return fault.New("UNSUPPORTED_TABLE_FORMAT", "tables of format %s are not supported", format).
		WithNext("lakesql works on delta tables")
}

func (c *Catalog) holdsTable(ctx context.Context, directory string) (bool, error) {
	return tree.Exists(ctx, c.store, storage.Join(directory, delta.LogDirectory))
}

// Open returns the table of an entry, or explains why there is none.
func (c *Catalog) Open(ctx context.Context, entry Entry) (table.Table, error) {
	if entry.unreadable != nil {
		return nil, entry.unreadable
	}
	if !entry.Exists {
		return nil, c.tableNotFound(ctx, entry)
	}
	return delta.Open(c.store, entry.Location, c.now), nil
}

func (c *Catalog) tableNotFound(ctx context.Context, entry Entry) error {
	present, err := tree.Exists(ctx, c.store, entry.Location)
	switch {
	case err != nil:
		return err
	case present:
		return fault.New("DELTA_MISSING_DELTA_TABLE", "%s is not a Delta table: %s has no %s", entry.Name, entry.Location, delta.LogDirectory).
			WithNext("name the directory that holds %s; CONVERT TO DELTA makes a table of plain Parquet files", delta.LogDirectory)
	case entry.Home == AtPath:
		return fault.New("DELTA_PATH_DOES_NOT_EXIST", "%s does not exist", entry.Location).
			WithNext("check the path; a relative one starts from the working directory")
	case entry.Home == Registered:
		return fault.New("DELTA_PATH_DOES_NOT_EXIST", "%s is registered at %s, which does not exist", entry.Name, entry.Location).
			WithNext("restore or mount that directory, or DROP TABLE %s to forget it", entry.Name)
	case !entry.schema.Exists:
		return c.schemaNotFound(ctx, entry.schema)
	}
	names, _ := c.Tables(ctx, entry.schema) // only for a suggestion
	return fault.New("TABLE_OR_VIEW_NOT_FOUND", "there is no table %s in %s", entry.Name, entry.schema.directories[0]).
		WithNext("SHOW TABLES lists them; pass --warehouse to look elsewhere, or write a path as delta.`path`").
		Suggest(entry.table, names)
}
