package planner

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

var startsWithDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)

// openForChange opens the latest version of a table that must allow each access.
func (p *planner) openForChange(ctx context.Context, name ast.TableName, accesses ...table.Access) (plan.Target, error) {
	return p.openAllowing(ctx, name, table.Latest, accesses...)
}

// unread is the latest version, for a statement that opens none of its files.
var unread = table.AsOf{Unread: true}

func (p *planner) openAllowing(ctx context.Context, name ast.TableName, at table.AsOf, accesses ...table.Access) (plan.Target, error) {
	_, target, err := p.open(ctx, name, at)
	for _, access := range accesses {
		if err == nil {
			err = fault.Locate(target.Snapshot.Source.Allows(access), name.Pos)
		}
	}
	if err == nil && p.opened != nil {
		p.opened(name, nil, "", target)
	}
	return target, err
}

// openForReading opens a table, at a past version if asOf is set.
func (p *planner) openForReading(ctx context.Context, name ast.TableName, asOf *ast.AsOf) (plan.Target, error) {
	return p.openVersion(ctx, name, asOf, false)
}

func (p *planner) openVersion(ctx context.Context, name ast.TableName, asOf *ast.AsOf, countsOnly bool) (plan.Target, error) {
	at, err := p.version(asOf)
	if err != nil {
		return plan.Target{}, fault.Locate(err, asOf.Pos)
	}
	at.CountsOnly = countsOnly
	_, target, err := p.open(ctx, name, at)
	if err == nil && asOf != nil {
		err = fault.Locate(p.catalog.CheckReadable(ctx, target.Name, target.Table, target.Snapshot), asOf.Pos)
	}
	if err == nil && p.opened != nil {
		p.opened(name, asOf, at.Tag, target)
	}
	return target, err
}

func (p *planner) open(ctx context.Context, name ast.TableName, at table.AsOf) (catalog.Entry, plan.Target, error) {
	entry, source, err := p.find(ctx, name)
	if err != nil {
		return catalog.Entry{}, plan.Target{}, err
	}
	snapshot, err := source.Snapshot(ctx, at)
	if fault.ClassOf(err) == table.TagNotFound && startsWithDate.MatchString(at.Tag) {
		err = fault.From(err).WithNext("for a time, write TIMESTAMP AS OF; SHOW TAGS lists the tags")
	}
	if err != nil {
		return catalog.Entry{}, plan.Target{}, fault.Locate(err, name.Pos)
	}
	p.notifyAll(snapshot.Notices)
	return entry, plan.Target{Name: entry.Name, FullName: entry.FullName, Table: source, Snapshot: snapshot}, nil
}

func (p *planner) find(ctx context.Context, name ast.TableName) (catalog.Entry, table.Table, error) {
	entry, err := p.catalog.Find(ctx, name)
	if err != nil {
		return catalog.Entry{}, nil, fault.Locate(err, name.Pos)
	}
	source, err := p.catalog.Open(ctx, entry)
	return entry, source, fault.Locate(err, name.Pos)
}

// version evaluates a time travel clause.
func (p *planner) version(asOf *ast.AsOf) (table.AsOf, error) {
	switch {
	case asOf == nil:
		return table.Latest, nil
	case asOf.Version != nil:
		return p.versionOrTag(asOf.Version)
	default:
		return p.versionTime(asOf.Timestamp)
	}
}

func (p *planner) versionOrTag(given ast.Expr) (table.AsOf, error) {
	value, valueType, err := bind.Constant(p.env(), given)
	if err != nil {
		return table.AsOf{}, err
	}
	text := value.Text(valueType, time.UTC)
	number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	switch {
	case err == nil:
		return table.AtVersion(number), nil
	case valueType.Kind == table.String && !value.IsNull() && text != "":
		return table.AsOf{Tag: text}, nil
	}
	return table.AsOf{}, fault.New("INVALID_TIME_TRAVEL_SPEC", "%s is neither a version number nor the name of a tag", ast.QuoteString(text)).
		WithNext("DESCRIBE HISTORY lists the versions and SHOW TAGS the tags; for a time, write TIMESTAMP AS OF")
}

func (p *planner) versionTime(given ast.Expr) (table.AsOf, error) {
	value, valueType, err := bind.Constant(p.env(), given)
	if err != nil {
		return table.AsOf{}, err
	}
	// A number would cast to seconds since 1970, which is never what was meant.
	instant, err := bind.ConstantAs(p.env(), given, table.Of(table.Timestamp))
	if err != nil || instant.IsNull() || valueType.Kind.Numeric() {
		return table.AsOf{}, fault.New("DELTA_TIMESTAMP_INVALID", "%s is not a timestamp", ast.QuoteString(value.Text(valueType, time.UTC))).
			WithNext("write it in quotes, as '2026-05-26' or '2026-05-26 14:30:00'")
	}
	return table.AtTime(time.UnixMicro(instant.Int()).In(p.env().Zone)), nil
}
