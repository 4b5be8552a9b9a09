package planner

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// predictiveRow is how every DESCRIBE labels the state.
const predictiveRow = "Predictive Optimization"

func (p *planner) setPredictive(ctx context.Context, statement *ast.SetPredictive) (plan.Plan, error) {
	if statement.Scope.Level != ast.TableLevel {
		change := table.PropertyChange{Unset: []string{catalog.PredictiveProperty}, IfExists: true}
		if statement.Enabled != nil {
			change = table.PropertyChange{Set: map[string]string{catalog.PredictiveProperty: strconv.FormatBool(*statement.Enabled)}}
		}
		return p.alterScopeProperties(ctx, statement.Scope, change)
	}
	planned, err := p.setTablePredictive(ctx, statement.Scope.Table, statement.Enabled)
	if err != nil || statement.Enabled == nil || !*statement.Enabled {
		return planned, err
	}
	return p.withSchedule(ctx, planned, statement.Scope)
}

// setTablePredictive commits only if that changes something.
func (p *planner) setTablePredictive(ctx context.Context, name ast.TableName, enabled *bool) (plan.Plan, error) {
	_, target, err := p.open(ctx, name, table.AsOf{CountsOnly: true})
	if err != nil {
		return nil, err
	}
	var change table.PropertyChange
	if properties := target.Snapshot.Properties; enabled == nil {
		change.Unset = slices.DeleteFunc(slices.Sorted(maps.Keys(properties)), func(key string) bool { return !catalog.IsPredictiveProperty(key) })
	} else if value := strconv.FormatBool(*enabled); properties[catalog.TablePredictiveProperty] != value {
		change.Set = map[string]string{catalog.TablePredictiveProperty: value}
	}
	if len(change.Set)+len(change.Unset) == 0 {
		return &plan.Nothing{Reason: "that is how " + target.Name + " is set"}, nil
	}
	return p.alterProperties(ctx, name, change)
}

// withSchedule has a plan that enables predictive optimisation end by saying how to run it.
func (p *planner) withSchedule(ctx context.Context, planned plan.Plan, scope ast.Scope) (plan.Plan, error) {
	subject, err := p.maintainedAs(ctx, scope)
	if err != nil {
		return nil, err
	}
	warehouse, _, err := p.catalog.Warehouse(ctx)
	command := "lakesql --warehouse " + shellWord(warehouse) + " -c " + shellWord("MAINTAIN "+subject)
	return &plan.Announced{Plan: planned, Notice: fault.Noticef(
		"the work is done when MAINTAIN runs; schedule this hourly, or add --every 1h to keep it running: %s", command)}, err
}

// maintainedAs returns what should follow MAINTAIN in any session. For a table that is its
// schema where possible, since MAINTAIN TABLE would go on after a later DISABLE.
func (p *planner) maintainedAs(ctx context.Context, scope ast.Scope) (string, error) {
	switch scope.Level {
	case ast.CatalogLevel:
		root, err := p.catalog.FindCatalog(ctx, scope.Name.Parts)
		return "CATALOG " + table.QuoteName(root.Name), err
	case ast.TableLevel:
		switch entry, err := p.catalog.Find(ctx, scope.Table); {
		case err != nil:
			return "", err
		case entry.Home == catalog.AtPath:
			return "TABLE " + ast.TableName{Format: scope.Table.Format, Path: entry.Location}.String(), nil
		case len(entry.FullName) == 2:
			return "CATALOG " + entry.FullName[:1].String(), nil
		default:
			return "SCHEMA " + entry.FullName[:len(entry.FullName)-1].String(), nil
		}
	default:
		schema, err := p.catalog.FindSchema(ctx, scope.Name.Parts)
		return "SCHEMA " + append(table.Path{schema.Root.Name}, schema.Path...).String(), err
	}
}

var plainShellWord = regexp.MustCompile(`^[\w/.:@%+,-]+$`)

// shellWord quotes text as one word of a POSIX shell.
func shellWord(text string) string {
	if plainShellWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
