package catalog

import (
	"cmp"
	"context"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/delta"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Home says how a name leads to its location.
type Home uint8

// The homes of a table.
const (
	InWarehouse Home = iota // a directory of its schema
	Registered              // recorded with a location of its own
	AtPath                  // named by its path
	InService               // known to an Iceberg SQL, REST or Glue catalog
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
	// Exists says that a table's log or metadata is at the location.
	Exists bool

	schema Schema
	table  string
	// directory is the location before links were resolved.
	directory string
	// spelling, if set, is the address that a LOCATION or a service gave.
	spelling string
	given    ast.TableName
	// unreadable is why the entry cannot be opened or created, where that is no reason to stop at once.
	unreadable error
	// format is that of the table, or else the one that its name asks for, if any.
	format string
	// mirrorsDelta says that an Iceberg table shares its directory with a Delta log.
	mirrorsDelta bool
	// keeper is set for a table of a service.
	keeper keeper.Keeper
	// adopted is the metadata file that a service is to register.
	adopted string
}

// Find resolves a table's name.
func (c *Catalog) Find(ctx context.Context, name ast.TableName) (entry Entry, err error) {
	if name.Parts == nil {
		entry, err = c.findAt(ctx, name.Path, name.Format)
	} else {
		last := len(name.Parts) - 1
		var schema Schema
		if schema, _, err = c.findSchemaOrTop(ctx, name.Parts[:last]); err == nil {
			entry, err = c.findIn(ctx, schema, name.Parts[last])
		}
	}
	entry.Name, entry.given = name.String(), name
	return entry, err
}

func (c *Catalog) findAt(ctx context.Context, path, format string) (Entry, error) {
	if err := checkFormat(format); err != nil {
		return Entry{}, err
	}
	directory, err := storage.Resolve(path)
	if err != nil {
		return Entry{}, err
	}
	return c.inspect(ctx, Entry{Home: AtPath, directory: directory, format: format})
}

func (c *Catalog) findIn(ctx context.Context, schema Schema, name string) (Entry, error) {
	if schema.Root.isService() {
		return c.findInService(ctx, schema, name)
	}
	if err := checkName(name); err != nil {
		return Entry{}, err
	}
	entry := Entry{schema: schema, table: name}
	if schema.Root.isWarehouse() {
		entry.table = strings.ToLower(name)
	}
	entry.FullName = schema.fullName(entry.table)
	if registration, ok := schema.registered[entry.table]; ok {
		entry.Home, entry.directory, entry.format = Registered, registration.Location, registration.Format
		return c.inspect(ctx, entry)
	}
	entry.directory = storage.Join(schema.Location(), entry.table)
	for _, parent := range schema.directories {
		directory, found, err := c.findChild(ctx, parent, name)
		if err != nil {
			return Entry{}, err
		}
		if found {
			entry.directory = directory
			break
		}
	}
	return c.inspect(ctx, entry)
}

// inspect looks at an entry's directory for a table, of its format if it has one.
func (c *Catalog) inspect(ctx context.Context, entry Entry) (_ Entry, err error) {
	if entry.Location, err = c.store.Canonical(ctx, entry.directory); err != nil {
		return Entry{}, err
	}
	found, err := c.formatAt(ctx, entry.Location)
	if err == nil && found == deltaFormat && entry.format == iceberg.Format {
		entry.mirrorsDelta, err = c.holdsTable(ctx, entry.Location, iceberg.Format)
	}
	entry.format = cmp.Or(entry.format, found)
	entry.Exists = entry.mirrorsDelta || (found != "" && found == entry.format)
	return entry, err
}

// Open returns the table of an entry, or explains why there is none.
func (c *Catalog) Open(ctx context.Context, entry Entry) (table.Table, error) {
	switch {
	case entry.unreadable != nil:
		return nil, entry.unreadable
	case !entry.Exists:
		return nil, c.tableNotFound(ctx, entry)
	case entry.format == iceberg.Format:
		return iceberg.Open(c.store, entry.Location, c.now, c.keeperOf(entry)), nil
	default:
		return delta.Open(c.store, entry.Location, c.now), nil
	}
}

func (c *Catalog) tableNotFound(ctx context.Context, entry Entry) error {
	place := "the schema " + entry.schema.String()
	if entry.Home != InService {
		if err := c.explainLocation(ctx, entry); err != nil {
			return err
		}
		place = entry.schema.Location()
	}
	if !entry.schema.Exists {
		return c.schemaNotFound(ctx, entry.schema)
	}
	names, _ := c.Tables(ctx, entry.schema) // only for a suggestion
	missing := fault.New("TABLE_OR_VIEW_NOT_FOUND", "there is no table %s in %s", entry.Name, place)
	switch {
	case len(entry.schema.Path) == 0:
		missing = missing.WithNext("name its schema too; SHOW SCHEMAS IN %s lists them", entry.schema)
	case entry.schema.Root.Name != defaultCatalog:
		missing = missing.WithNext("SHOW TABLES IN %s lists them", entry.schema)
	default:
		missing = missing.WithNext("SHOW TABLES lists them; pass --warehouse to look elsewhere, or write a path as delta.`path`")
	}
	return missing.Suggest(entry.table, names)
}

// explainLocation says why an entry's location holds no table, unless only the name is to blame.
func (c *Catalog) explainLocation(ctx context.Context, entry Entry) error {
	present, err := tree.Exists(ctx, c.store, entry.Location)
	if err != nil {
		return err
	}
	other, err := c.formatAt(ctx, entry.Location)
	switch {
	case err != nil:
		return err
	case other != "":
		class := "DELTA_MISSING_DELTA_TABLE"
		if entry.format == iceberg.Format {
			class = "ICEBERG_MISSING_TABLE"
		}
		return fault.New(class, "the table at %s has the format %s, not %s", entry.Location, other, entry.format).
			WithNext("name it as %s", ast.TableName{Format: other, Path: entry.Location})
	case present && cmp.Or(entry.format, entry.schema.Root.defaultFormat()) == iceberg.Format:
		return fault.New("ICEBERG_MISSING_TABLE", "%s is not an Iceberg table: %s has no %s/*.metadata.json", entry.Name, entry.Location, tree.IcebergDirectory).
			WithNext("name the directory that holds the %s directory", tree.IcebergDirectory)
	case present:
		return fault.New("DELTA_MISSING_DELTA_TABLE", "%s is not a Delta table: %s has no %s", entry.Name, entry.Location, delta.LogDirectory).
			WithNext("name the directory that holds %s; CONVERT TO DELTA makes a table of plain Parquet files", delta.LogDirectory)
	case entry.Home == AtPath:
		return fault.New("DELTA_PATH_DOES_NOT_EXIST", "%s does not exist", entry.Location).
			WithNext("check the path; a relative one starts from the working directory")
	case entry.Home == Registered:
		return fault.New("DELTA_PATH_DOES_NOT_EXIST", "%s is registered at %s, which does not exist", entry.Name, entry.Location).
			WithNext("restore or mount that directory, or DROP TABLE %s to forget it", entry.Name)
	}
	return nil
}
