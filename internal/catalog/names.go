package catalog

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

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
