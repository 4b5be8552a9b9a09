package catalog

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/secret"
	"github.com/lakesql/lakesql/internal/table"
)

// PlanProperties checks a change of a catalog's or a schema's DBPROPERTIES.
func (c *Catalog) PlanProperties(ctx context.Context, scope ast.Scope, change table.PropertyChange) (*Alteration, error) {
	schema, whole, err := c.resolveScope(ctx, scope)
	if err != nil {
		return nil, err
	}
	subject, current := "schema "+schema.String(), schema.Properties()
	if whole {
		subject, current = "catalog "+table.QuoteName(schema.Root.Name), schema.Root.Properties()
	}
	planned := &Alteration{Title: "Alter " + subject}
	set := map[string]string{}
	for _, given := range slices.Sorted(maps.Keys(change.Set)) {
		key := storedKey(given)
		if _, twice := set[key]; twice {
			return nil, fault.New("DUPLICATE_KEY", "the property %s is given twice", ast.QuoteString(key)).WithNext("remove one of the two")
		}
		if set[key], err = checkProperty(key, change.Set[given]); err != nil {
			return nil, err
		}
		if key != PredictiveProperty && formatKey.MatchString(key) {
			planned.Notices = append(planned.Notices, fault.Warningf("%s is stored, but tables do not inherit it: set it with ALTER TABLE … SET TBLPROPERTIES", key))
		}
	}
	planned.Details = describeSettings("set", set)
	for _, key := range change.Unset {
		if _, isSet := current[storedKey(key)]; !isSet && !change.IfExists {
			return nil, fault.New("DELTA_UNSET_NON_EXISTENT_PROPERTY", "the %s has no property %s", subject, ast.QuoteString(key)).
				WithNext("add IF EXISTS; DESCRIBE %s lists them", subject).Suggest(key, slices.Sorted(maps.Keys(current)))
		}
		planned.Details = append(planned.Details, "unset "+ast.QuoteString(storedKey(key)))
	}
	planned.apply = func(ctx context.Context) error {
		return c.updateRecords(ctx, schema.Root, func(records *state.Records) error {
			switch {
			case whole:
				records.Properties = changed(records.Properties, set, change.Unset)
			case len(set) > 0 || records.Schema(schema.Path) != nil:
				record := records.AddSchema(schema.Path)
				record.Properties = changed(record.Properties, set, change.Unset)
			}
			return nil
		})
	}
	return planned, nil
}

func changed(properties, set map[string]string, unset []string) map[string]string {
	result := map[string]string{}
	maps.Copy(result, properties)
	maps.Copy(result, set)
	for _, key := range unset {
		delete(result, storedKey(key))
	}
	return result
}

// formatKey matches the keys that mean something on a table.
var formatKey = regexp.MustCompile(`(?i)^(?:delta|lakesql|write|history|gc|commit)\.`)

// storedKey gives the spellings of the switch for predictive optimisation one key.
func storedKey(key string) string {
	if IsPredictiveProperty(key) {
		return PredictiveProperty
	}
	return key
}

// checkProperty returns a value as it is to be stored. No error repeats it.
func checkProperty(key, value string) (string, error) {
	switch lower := strings.ToLower(value); {
	case key == PredictiveProperty && (lower == "true" || lower == "false"):
		return lower, nil
	case key == PredictiveProperty:
		return "", fault.New("INVALID_PROPERTY_VALUE", "%s must be 'true' or 'false'", key).WithNext("to follow the level above, write INHERIT PREDICTIVE OPTIMIZATION")
	case key == "" || strings.Contains(strings.ToLower(key), "predictiveopt"):
		return "", fault.New("INVALID_PROPERTY_KEY", "there is no property %s", ast.QuoteString(key)).WithNext("the switch for predictive optimisation is '%s'", PredictiveProperty)
	case strings.EqualFold(key, "location"):
		return "", fault.New("INVALID_PROPERTY_KEY", "a property cannot move a catalog or a schema").WithNext("give each new table a LOCATION")
	case secret.IsProperty(key, value):
		return "", fault.New("INVALID_PROPERTY_KEY", "the property %s looks like a secret, and properties are stored in the warehouse", ast.QuoteString(key)).
			WithNext("keep secrets in the environment")
	}
	return value, nil
}
