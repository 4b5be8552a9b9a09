package planner

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// openChanges opens the change feed that a call of table_changes asks for, and
// makes sure that all its files are there.
func (p *planner) openChanges(ctx context.Context, call *ast.TableFunction) (plan.Target, error) {
	if len(call.Args) < 2 || len(call.Args) > 3 {
		return plan.Target{}, fault.New("INCORRECT_NUMBER_OF_ARGUMENTS", "%s cannot take %d arguments", call.Name, len(call.Args)).At(call.Pos).
			WithNext("call it as %s(table, from[, to]), with versions or timestamps", call.Name)
	}
	name, err := p.changedTable(call)
	if err != nil {
		return plan.Target{}, err
	}
	bounds := [2]table.AsOf{}
	for i, arg := range call.Args[1:] {
		if bounds[i], err = p.feedBound(arg); err != nil {
			return plan.Target{}, fault.Locate(err, arg.Position())
		}
	}
	entry, source, err := p.find(ctx, name)
	if err != nil {
		return plan.Target{}, err
	}
	feed, err := source.Changes(ctx, bounds[0], bounds[1])
	if err == nil {
		p.notifyAll(feed.Notices)
		err = p.catalog.CheckChanges(ctx, feed)
	}
	if gone, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) {
		err = fault.New("DELTA_CHANGE_DATA_FILE_NOT_FOUND", "the changes of %s need %s, which VACUUM or someone else deleted", entry.Name, gone.Path).
			WithNext("start from a later version; changes last only as long as delta.deletedFileRetentionDuration")
	}
	return plan.Target{Name: "the changes of " + entry.Name, Table: source, Snapshot: feed}, fault.Locate(err, call.Pos)
}

// changedTable reads the first argument: a name, or a string with a name or a path.
func (p *planner) changedTable(call *ast.TableFunction) (ast.TableName, error) {
	name := ast.TableName{Node: ast.Node{Pos: call.Args[0].Position()}}
	ref, isName := call.Args[0].(*ast.ColumnRef)
	if !isName {
		value, valueType, err := bind.Constant(p.env(), call.Args[0])
		if err != nil {
			return name, err
		}
		if valueType.Kind != table.String || value.Str() == "" {
			return name, fault.New("DELTA_UNSUPPORTED_EXPRESSION", "the first argument of %s must name a table", call.Name).At(name.Pos).
				WithNext("give its name or its path, in quotes")
		}
		parsed, err := grammar.ParseExpression(value.Str())
		ref, isName = parsed.(*ast.ColumnRef)
		switch isName = isName && err == nil; {
		case call.Name == "table_changes_by_path" || !isName && strings.ContainsAny(value.Str(), `/\`):
			name.Path = value.Str()
			return name, nil
		case !isName:
			name.Parts = strings.Split(value.Str(), ".")
			return name, nil
		}
	}
	if parts := ref.Parts; len(parts) == 2 && strings.EqualFold(parts[0], "delta") && strings.ContainsAny(parts[1], `/\`) {
		name.Format, name.Path = "delta", parts[1]
	} else {
		name.Parts = parts
	}
	return name, nil
}

// feedBound reads a whole number as a version, and text as a timestamp.
func (p *planner) feedBound(given ast.Expr) (table.AsOf, error) {
	value, valueType, err := bind.Constant(p.env(), given)
	switch kind := valueType.Kind; {
	case err != nil:
		return table.AsOf{}, err
	case value.IsNull():
		return table.AsOf{}, fault.New("DELTA_CDC_READ_NULL_RANGE_BOUNDARY", "changes cannot start or end at NULL").WithNext("give a version or a timestamp")
	case kind.Integral():
		return table.AtVersion(value.Int()), nil
	case kind == table.String || kind == table.Date || kind == table.Timestamp || kind == table.TimestampNTZ:
		return p.versionTime(given)
	default:
		return table.AsOf{}, fault.New("DELTA_UNSUPPORTED_EXPRESSION", "changes cannot start or end at a value of type %s", valueType).
			WithNext("give a version as a whole number, or a timestamp")
	}
}
