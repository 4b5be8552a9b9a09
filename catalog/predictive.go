package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
)

// The properties that switch predictive optimisation. Both count on every level.
const (
	// PredictiveProperty is the one that is set on catalogs and schemas.
	PredictiveProperty = "delta.predictiveOptimization.enabled"
	// TablePredictiveProperty is the one that is set on tables, since Spark refuses
	// delta.* keys that it does not know.
	TablePredictiveProperty = "lakesql.predictiveOptimization.enabled"
)

// Predictive says whether MAINTAIN looks after a table unasked.
type Predictive struct {
	Enabled bool
	// Level is the nearest one that sets it, or Unstated if none does.
	Level ast.Level
	// From names the catalog or schema that it is inherited from, if it is.
	From string
}

// String spells the state as DESCRIBE shows it.
func (p Predictive) String() string {
	word := "DISABLE"
	if p.Enabled {
		word = "ENABLE"
	}
	switch {
	case p.Level == ast.Unstated:
		return word + " (by default)"
	case p.From == "":
		return word
	case p.Level == ast.CatalogLevel:
		return word + " (inherited from CATALOG " + p.From + ")"
	default:
		return word + " (inherited from SCHEMA " + p.From + ")"
	}
}

// Predictive returns the state of the table, given its properties. It does no IO.
func (e Entry) Predictive(properties map[string]string) Predictive {
	return e.schema.inherited.overriddenBy(properties, ast.TableLevel, "")
}

// overriddenBy applies a level's properties. Any value but true disables.
func (p Predictive) overriddenBy(properties map[string]string, level ast.Level, name string) Predictive {
	keys := slices.Sorted(maps.Keys(properties))
	for _, wanted := range []string{TablePredictiveProperty, PredictiveProperty} {
		if i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, wanted) }); i >= 0 {
			return Predictive{Enabled: strings.EqualFold(properties[keys[i]], "true"), Level: level, From: name}
		}
	}
	return p
}
