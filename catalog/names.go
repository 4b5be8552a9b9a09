package catalog

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// CheckCatalog refuses a name that the local catalog does not answer to.
func (c *Catalog) CheckCatalog(name string) error {
	if strings.EqualFold(name, defaultCatalog) || strings.EqualFold(name, settings.CatalogName.Get(c.settings)) {
		return nil
	}
	return fault.New("CATALOG_NOT_FOUND", "there is no catalog %s; the local one is %s", table.QuoteName(name), defaultCatalog).
		WithNext("to have it answer to this name too, pass --set %s=%s", settings.CatalogName.Key, name)
}

// schemaName returns the schema that [[catalog.]schema] means.
func (c *Catalog) schemaName(parts []string) (string, error) {
	switch len(parts) {
	case 0:
		return c.currentSchema, nil
	case 1:
		return parts[0], checkName(parts[0])
	case 2:
		if err := c.CheckCatalog(parts[0]); err != nil {
			return "", err
		}
		return parts[1], checkName(parts[1])
	default:
		return "", fault.New("INVALID_SCHEMA_OR_RELATION_NAME", "%s has too many parts for a schema", table.Path(parts)).
			WithNext("a full table name is catalog.schema.table")
	}
}

// checkName keeps a name from reaching outside its directory or into a hidden one.
func checkName(name string) error {
	if name == "" || isHiddenName(name) || strings.ContainsAny(name, "/\\\x00") {
		return fault.New("INVALID_SCHEMA_OR_RELATION_NAME", "%s cannot name a schema or table", table.QuoteName(name)).
			WithNext("a name holds no slash and does not start with . or _; write a path as delta.`path`")
	}
	return nil
}

func isHiddenName(name string) bool { return name[0] == '.' || name[0] == '_' }

// findChild returns the directory in parent that has a name in any letter case,
// preferring the one spelled as given.
func (c *Catalog) findChild(ctx context.Context, parent, name string) (string, bool, error) {
	exact := storage.Join(parent, name)
	if entry, err := c.store.Stat(ctx, exact); err == nil && entry.Kind == storage.Directory {
		return exact, true, nil
	}
	entries, err := tree.ListIfPresent(ctx, c.store, parent)
	if err != nil {
		return "", false, err
	}
	var matches []string
	for _, entry := range entries {
		if entry.Kind != storage.File && strings.EqualFold(entry.Name, name) {
			matches = append(matches, storage.Join(parent, entry.Name))
		}
	}
	switch len(matches) {
	case 0:
		return storage.Join(parent, strings.ToLower(name)), false, nil
	case 1:
		return matches[0], true, nil
	default:
		return "", false, fault.New("AMBIGUOUS_REFERENCE", "%s could be %s", table.QuoteName(name), strings.Join(matches, " or ")).
			WithNext("spell the name exactly as its directory")
	}
}
