package catalog

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Alteration is a checked change of the catalogs, or of DBPROPERTIES. It touches no table.
type Alteration struct {
	Title   string
	Details []string
	Notices []fault.Notice

	apply func(context.Context) error
}

// Apply makes the change.
func (a *Alteration) Apply(ctx context.Context) error { return a.apply(ctx) }

// hasCatalog reports whether a name is a catalog's, without reaching that catalog.
func (c *Catalog) hasCatalog(ctx context.Context, parts []string) (bool, error) {
	name, err := c.catalogName(parts)
	if err != nil {
		return false, err
	}
	own, err := state.Load(ctx, c.store, c.warehouse)
	return err == nil && c.isCatalog(own, name), err
}

// PlanCreateCatalog checks a new catalog. A service is first reached by Apply.
func (c *Catalog) PlanCreateCatalog(ctx context.Context, statement *ast.CreateCatalog) (*Alteration, error) {
	name, err := c.catalogName(statement.Name.Parts)
	if err != nil {
		return nil, err
	}
	taken := fault.New("CATALOG_ALREADY_EXISTS", "the catalog %s already exists", table.QuoteName(name)).
		WithNext("add IF NOT EXISTS, or choose another name")
	switch exists, err := c.hasCatalog(ctx, statement.Name.Parts); {
	case err != nil:
		return nil, err
	case exists:
		return nil, taken
	case checkName(name) != nil || strings.Contains(name, "."):
		return nil, fault.New("INVALID_CATALOG_NAME", "%s cannot name a catalog", table.QuoteName(name)).WithNext("a name holds no dot or slash and does not start with _")
	}
	record, err := recordOf(name, statement)
	if err != nil {
		return nil, err
	}
	planned := &Alteration{Title: "Create the " + record.Type + " catalog " + table.QuoteName(name), Details: describeSettings("option", record.Options)}
	if record.Location != "" {
		planned.Details = []string{"at " + record.Location}
		if planned.Notices, err = c.checkDirectory(ctx, record.Location); err != nil {
			return nil, err
		}
	}
	planned.apply = func(ctx context.Context) error {
		if record.Location == "" {
			if err := keeper.Establish(ctx, c.store, name, record.Options); err != nil {
				return fault.From(err).WithState("the catalog was not created")
			}
		}
		return state.Update(ctx, c.store, c.warehouse, func(own *state.State) error {
			if existing := own.Catalog(name); existing == nil {
				own.Catalogs = append(own.Catalogs, record)
			} else if !statement.IfNotExists {
				return taken
			}
			return nil
		})
	}
	return planned, nil
}

func recordOf(name string, statement *ast.CreateCatalog) (record state.Catalog, err error) {
	record.Name = name
	if statement.Location != nil {
		record.Type = warehouseType
		record.Location, err = storage.Resolve(*statement.Location)
		return keepingSpelling(record, *statement.Location), err
	}
	if statement.Using != iceberg.Format {
		return record, fault.New("UNSUPPORTED_FEATURE", "there are no catalogs of the kind %s", table.QuoteName(statement.Using)).
			WithNext("write USING iceberg, or LOCATION 'dir' for a directory of Delta or Iceberg tables")
	}
	options := map[string]string{}
	for _, option := range statement.Options {
		key := strings.ToLower(option.Key)
		if _, given := options[key]; given {
			return record, fault.New("DUPLICATE_KEY", "the option %s is given twice", ast.QuoteString(key)).At(option.Pos).WithNext("remove one of the two")
		}
		options[key] = option.Value
	}
	if strings.EqualFold(options["type"], hadoopType) {
		if len(options) != 2 || options["warehouse"] == "" {
			return record, fault.New("INVALID_CATALOG_OPTION", "a catalog of type hadoop takes the option warehouse, and no other").
				WithNext("write OPTIONS (type 'hadoop', warehouse 'dir')")
		}
		record.Type = hadoopType
		record.Location, err = storage.Resolve(options["warehouse"])
		return keepingSpelling(record, options["warehouse"]), err
	}
	if record.Options, err = keeper.CheckOptions(name, options); err != nil {
		return record, err
	}
	record.Type = record.Options["type"]
	// A SQL catalog's rows carry its name, in the letter case that other engines use.
	if spelled := statement.Name.Parts[0]; record.Type == "sql" && spelled != name && record.Options["catalog-name"] == "" {
		record.Options["catalog-name"] = spelled
	}
	return record, nil
}

// keepingSpelling notes how the user spelled a catalog's location, if that is not our way.
func keepingSpelling(record state.Catalog, given string) state.Catalog {
	if spelled := storage.Respell(record.Location, given); spelled != record.Location {
		record.Options = map[string]string{"warehouse": spelled}
	}
	return record
}

func (c *Catalog) checkDirectory(ctx context.Context, location string) ([]fault.Notice, error) {
	entry, err := c.store.Stat(ctx, location)
	if errors.Is(err, fs.ErrNotExist) {
		return []fault.Notice{fault.Warningf("%s does not exist; check its spelling, or create a table to make it", location)}, nil
	}
	if err != nil {
		return nil, err
	}
	isTable, err := tree.IsTable(ctx, c.store, location)
	if isTable || entry.Kind != storage.Directory {
		return nil, fault.New("INVALID_LOCATION", "%s is a file or a table, not a directory of tables", location).WithNext("name the directory that holds the tables")
	}
	return nil, err
}

// PlanDropCatalog checks that a catalog's name may be forgotten. Its tables stay as they are.
func (c *Catalog) PlanDropCatalog(ctx context.Context, parts []string) (*Alteration, error) {
	name, err := c.catalogName(parts)
	if err != nil {
		return nil, err
	}
	own, err := state.Load(ctx, c.store, c.warehouse)
	if err != nil {
		return nil, err
	}
	if own.Catalog(name) == nil {
		if _, err := c.rootNamed(ctx, own, name); err != nil {
			return nil, err
		}
		return nil, fault.New("UNSUPPORTED_FEATURE", "the catalog %s is the warehouse itself and cannot be dropped", table.QuoteName(name)).
			WithNext("pass --warehouse to work in another one")
	}
	return &Alteration{
		Title: "Forget the catalog " + table.QuoteName(name), Details: []string{"its schemas and tables stay as they are"},
		apply: func(ctx context.Context) error {
			err := state.Update(ctx, c.store, c.warehouse, func(own *state.State) error {
				own.RemoveCatalog(name)
				return nil
			})
			if err == nil && c.current.catalog == name {
				c.current = selection{catalog: defaultCatalog}
			}
			c.Close()
			return err
		},
	}, nil
}

func describeSettings(verb string, values map[string]string) []string {
	var details []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		details = append(details, verb+" "+ast.QuoteString(key)+" = "+ast.QuoteString(values[key]))
	}
	return details
}
