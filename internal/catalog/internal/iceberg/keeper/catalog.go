package keeper

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	icecatalog "github.com/apache/iceberg-go/catalog"
	"github.com/apache/iceberg-go/catalog/rest"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Catalog is a connection to a SQL, REST or Glue catalog. A table's name is its
// namespace and then its own name, in the letter case that the catalog keeps.
type Catalog struct {
	name    string
	options Options
	store   storage.Store
	service icecatalog.Catalog
	// database is nil unless the type is sql.
	database *sql.DB
	// secrets are struck from errors, since a server may repeat them.
	secrets []string
}

// Close ends the connection.
func (c *Catalog) Close() {
	if c.database != nil {
		_ = c.database.Close() // every transaction has ended
	}
}

// Namespaces lists those directly under parent, each by its whole name.
func (c *Catalog) Namespaces(ctx context.Context, parent []string) ([][]string, error) {
	if len(parent) > 0 && c.options["type"] == "glue" {
		return nil, nil
	}
	found, err := c.service.ListNamespaces(ctx, parent)
	var names [][]string
	for _, name := range found {
		if len(name) > len(parent) && slices.Equal(name[:len(parent)], parent) {
			names = append(names, name[:len(parent)+1])
		}
	}
	slices.SortFunc(names, slices.Compare)
	return slices.CompactFunc(names, slices.Equal), c.explain(err)
}

// HasNamespace reports whether a namespace exists.
func (c *Catalog) HasNamespace(ctx context.Context, namespace []string) (bool, error) {
	exists, err := c.service.CheckNamespaceExists(ctx, namespace)
	return exists, c.explain(err)
}

// CreateNamespace makes a namespace.
func (c *Catalog) CreateNamespace(ctx context.Context, namespace []string) error {
	return c.explain(c.service.CreateNamespace(ctx, namespace, nil))
}

// DropNamespace forgets an empty namespace. Glue would forget its tables with it.
func (c *Catalog) DropNamespace(ctx context.Context, namespace []string) error {
	tables, err := c.Tables(ctx, namespace)
	if err != nil {
		return err
	}
	if len(tables) > 0 {
		return c.explain(icecatalog.ErrNamespaceNotEmpty)
	}
	return c.explain(c.service.DropNamespace(ctx, namespace))
}

// Tables lists the names of a namespace's Iceberg tables, in order.
func (c *Catalog) Tables(ctx context.Context, namespace []string) ([]string, error) {
	var names []string
	for name, err := range c.service.ListTables(withStore(ctx, c.store), namespace) {
		if err != nil {
			return nil, c.explain(err)
		}
		names = append(names, name[len(name)-1])
	}
	slices.Sort(names)
	return names, nil
}

// Locate returns a table's root, or "" if the catalog has no such table.
func (c *Catalog) Locate(ctx context.Context, name []string) (string, error) {
	loaded, err := c.service.LoadTable(withStore(ctx, c.store), name)
	switch {
	case errors.Is(err, icecatalog.ErrNoSuchTable), errors.Is(err, icecatalog.ErrNoSuchNamespace):
		return "", nil
	case err != nil:
		return "", c.explain(err)
	}
	return Location(loaded.Location())
}

// DefaultLocation returns where a new table goes, spelled as the catalog does: under its namespace's location, else under the warehouse.
func (c *Catalog) DefaultLocation(ctx context.Context, name []string) (string, error) {
	namespace, last := name[:len(name)-1], name[len(name)-1]
	properties, err := c.service.LoadNamespaceProperties(ctx, namespace)
	if err != nil {
		return "", c.explain(err)
	}
	warehouse := c.options["warehouse"]
	parent := cmp.Or(properties["location"], properties["location_uri"])
	switch {
	case parent != "":
	case !strings.Contains(warehouse, "/"):
		return "", fault.New("CATALOG_NEEDS_LOCATION", "the catalog %s does not say where the tables of %s go", c.name, table.Path(namespace)).
			WithNext("give the table a LOCATION, or the catalog a warehouse")
	case c.options["type"] == "glue":
		parent = storage.Join(warehouse, namespace[0]+".db")
	default:
		parent = storage.Join(warehouse, namespace...)
	}
	location, err := Location(storage.Join(parent, last))
	return storage.Respell(location, parent), err
}

// Register names the table whose current metadata is the file at a location.
func (c *Catalog) Register(ctx context.Context, name []string, metadataFile string) error {
	loaded, err := ReadMetadata(ctx, c.store, metadataFile)
	if err != nil {
		return err
	}
	failure := c.register(ctx, name, loaded.MetadataLocation())
	if fault.ClassOf(failure) == "CATALOG_FAILED" { // perhaps only the reply was lost
		if current, err := c.Keeper(name).Load(ctx); err == nil && current.MetadataLocation() == loaded.MetadataLocation() {
			return nil
		}
	}
	return failure
}

func (c *Catalog) register(ctx context.Context, name []string, uri string) error {
	if registrar, ok := c.service.(interface {
		RegisterTable(context.Context, icetable.Identifier, string) (*icetable.Table, error)
	}); ok {
		_, err := registrar.RegisterTable(withStore(ctx, c.store), name, uri)
		return c.explain(err)
	}
	namespace := name[:len(name)-1]
	if _, err := c.service.LoadNamespaceProperties(ctx, namespace); err != nil {
		return c.explain(err)
	}
	// iceberg-go's SQL catalog cannot register. A row without iceberg_type is a table in both versions of the schema.
	result, err := c.database.ExecContext(ctx,
		"INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
		c.storedName(), strings.Join(namespace, "."), name[len(name)-1], uri)
	if err != nil {
		return c.explain(err)
	}
	if inserted, err := result.RowsAffected(); err != nil || inserted == 0 {
		return c.explain(cmp.Or(err, icecatalog.ErrTableAlreadyExists))
	}
	return nil
}

// Drop forgets a table, and deletes none of its files.
func (c *Catalog) Drop(ctx context.Context, name []string) error {
	return c.explain(c.service.DropTable(withStore(ctx, c.store), name))
}

// explain gives an error of the catalog a class and a next step.
func (c *Catalog) explain(err error) error {
	if _, explained := errors.AsType[*fault.Error](err); err == nil || explained || errors.Is(err, context.Canceled) {
		return err
	}
	text := err.Error()
	for _, secret := range c.secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	failure := func(class, what, next string) error {
		return fault.New(class, "the catalog %s %s", table.QuoteName(c.name), what).WithCause(errors.New(text)).WithNext("%s", next)
	}
	switch {
	case errors.Is(err, icecatalog.ErrNoSuchTable):
		return failure("TABLE_OR_VIEW_NOT_FOUND", "has no such table", "SHOW TABLES lists them")
	case errors.Is(err, icecatalog.ErrNoSuchNamespace):
		return failure("SCHEMA_NOT_FOUND", "has no such schema", "SHOW SCHEMAS lists them, and CREATE SCHEMA makes one")
	case errors.Is(err, icecatalog.ErrTableAlreadyExists):
		return failure("TABLE_OR_VIEW_ALREADY_EXISTS", "has a table of that name", "choose another name")
	case errors.Is(err, icecatalog.ErrNamespaceAlreadyExists):
		return failure("SCHEMA_ALREADY_EXISTS", "has a schema of that name", "choose another name")
	case errors.Is(err, icecatalog.ErrNamespaceNotEmpty):
		return failure("SCHEMA_NOT_EMPTY", "still has tables in that schema", "drop them first")
	case errors.Is(err, rest.ErrUnauthorized), errors.Is(err, rest.ErrForbidden), errors.Is(err, rest.ErrOAuthError), errors.Is(err, rest.ErrAuthorizationExpired):
		return failure("CATALOG_ACCESS_DENIED", "denied access",
			"check "+secretVariable(c.name, "TOKEN")+" or "+secretVariable(c.name, "CREDENTIAL")+" (id:secret) in the environment, and what it is allowed")
	default:
		return failure("CATALOG_FAILED", "could not be used", "check that it is running, and its options in DESCRIBE CATALOG")
	}
}
