package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// The properties that switch predictive optimisation. Both count on every level.
const (
	// PredictiveProperty is the one that is set on catalogs and schemas.
	PredictiveProperty = "delta.predictiveOptimization.enabled"
	// TablePredictiveProperty is the one that is set on tables, since Spark refuses
	// delta.* keys that it does not know.
	TablePredictiveProperty = "lakesql.predictiveOptimization.enabled"
)

// IsPredictiveProperty reports whether a key is either of them, in any letter case.
func IsPredictiveProperty(key string) bool {
	return strings.EqualFold(key, PredictiveProperty) || strings.EqualFold(key, TablePredictiveProperty)
}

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
	var inherited Predictive
	if e.schema.Root.records != nil {
		inherited = e.schema.handedDown(len(e.schema.Path))
	}
	return inherited.overriddenBy(properties, ast.TableLevel, "")
}

// Predictive returns the state of the schema.
func (s Schema) Predictive() Predictive {
	return s.handedDown(max(len(s.Path)-1, 0)).overriddenBy(s.Properties(), ast.SchemaLevel, "")
}

// Predictive returns the state of the catalog.
func (r Root) Predictive() Predictive {
	return Predictive{}.overriddenBy(r.Properties(), ast.CatalogLevel, "")
}

// handedDown is what the catalog and the schema's first levels leave to those below.
func (s Schema) handedDown(levels int) Predictive {
	state := Predictive{}.overriddenBy(s.Root.Properties(), ast.CatalogLevel, table.QuoteName(s.Root.Name))
	for i := range levels {
		above := Schema{Root: s.Root, Path: s.Path[:i+1]}
		state = state.overriddenBy(above.Properties(), ast.SchemaLevel, above.fullName().String())
	}
	return state
}

// overriddenBy applies a level's properties. Any value but true disables.
func (p Predictive) overriddenBy(properties map[string]string, level ast.Level, name string) Predictive {
	if value, ok := properties[TablePredictiveProperty]; ok {
		return Predictive{Enabled: strings.EqualFold(value, "true"), Level: level, From: name}
	}
	keys := slices.Sorted(maps.Keys(properties))
	for _, wanted := range []string{TablePredictiveProperty, PredictiveProperty} {
		if i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, wanted) }); i >= 0 {
			return Predictive{Enabled: strings.EqualFold(properties[keys[i]], "true"), Level: level, From: name}
		}
	}
	return p
}
