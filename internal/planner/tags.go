package planner

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

var tagColumns = table.Schema{
	table.Column("name", stringType),
	table.Column("version", longType),
	table.Column("type", stringType),
	table.Column("state", stringType),
	table.Column("created_at", timestampType),
	table.Column("expires_after", timestampType),
}

func (p *planner) showTags(ctx context.Context, statement *ast.ShowTags) (plan.Plan, error) {
	entry, _, tags, err := p.findTags(ctx, statement.Table)
	rows := make([][]table.Value, len(tags))
	for i, tag := range tags {
		kind, state := "tag", "active"
		if tag.Branch {
			kind = "branch"
		}
		if tag.Lapsed(p.now) {
			state = "lapsed"
		} else if tag.Unconfirmed {
			state = "unconfirmed"
		}
		rows[i] = []table.Value{
			table.StringValue(tag.Name), table.IntValue(tag.Version), table.StringValue(kind), table.StringValue(state),
			table.TimeValue(tag.Created), table.TimeValue(tag.Expires),
		}
	}
	return report("Show the tags of "+entry.Name, tagColumns, rows), err
}

func (p *planner) findTags(ctx context.Context, name ast.TableName) (catalog.Entry, table.Table, []table.Tag, error) {
	entry, source, err := p.find(ctx, name)
	if err != nil {
		return entry, nil, nil, err
	}
	tags, err := source.Tags(ctx)
	return entry, source, tags, fault.Locate(err, name.Pos)
}

func tagNamed(tags []table.Tag, name string) (table.Tag, bool) {
	at := slices.IndexFunc(tags, func(tag table.Tag) bool { return tag.Name == name })
	if at < 0 {
		return table.Tag{}, false
	}
	return tags[at], true
}

func (p *planner) createTag(ctx context.Context, statement *ast.CreateTag) (plan.Plan, error) {
	if err := checkNewTag(statement); err != nil {
		return nil, err
	}
	entry, _, tags, err := p.findTags(ctx, statement.Table)
	if err != nil {
		return nil, err
	}
	if holder, found := tagNamed(tags, statement.Name); found && holder.Stands(p.now) {
		taken := table.TagTaken(entry.Name, holder)
		if !statement.IfNotExists {
			return nil, taken
		}
		reason := fault.From(taken).Message
		p.notify(fault.Noticef("%s", reason))
		return &plan.Nothing{Reason: reason}, nil
	}
	at, err := p.version(statement.AsOf)
	if err != nil {
		return nil, fault.Locate(err, statement.AsOf.Pos)
	}
	_, target, err := p.open(ctx, statement.Table, at)
	if err == nil {
		err = target.Snapshot.Source.Allows(table.AlterMetadata)
	}
	if err == nil {
		err = p.catalog.CheckRevivable(ctx, target.Name, target.Table, target.Snapshot)
	}
	if err != nil {
		return nil, fault.Locate(err, statement.Table.Pos)
	}
	planned := &plan.CreateTag{Target: target, Name: statement.Name, IfNotExists: statement.IfNotExists}
	if statement.Retain != nil {
		planned.Expires = p.now.Add(*statement.Retain).In(p.env().Zone)
	}
	if _, private := target.Table.(table.PrivateTagger); private {
		p.notify(fault.Noticef("only lakesql knows this tag: another engine's VACUUM ignores it, and may delete the files that it needs"))
	}
	return planned, nil
}

func checkNewTag(statement *ast.CreateTag) error {
	name := strings.TrimSpace(statement.Name)
	_, notNumber := strconv.ParseInt(name, 10, 64)
	switch {
	case name == "" || !utf8.ValidString(name):
		return fault.New("INVALID_TAG_NAME", "%q cannot name a tag", statement.Name).WithNext("give it a name, such as year_end")
	case notNumber == nil:
		return fault.New("INVALID_TAG_NAME", "%q cannot name a tag, since VERSION AS OF would take it for a version", statement.Name).
			WithNext("put a letter in it, as in %s", ast.QuoteString("v"+name))
	case statement.Retain != nil && *statement.Retain <= 0:
		return fault.New("INVALID_TAG_RETENTION", "a tag that is retained for no time would keep nothing").
			WithNext("give RETAIN a period above 0, or leave it out to keep the tag until it is dropped")
	}
	return nil
}

func (p *planner) dropTag(ctx context.Context, statement *ast.DropTag) (plan.Plan, error) {
	entry, source, tags, err := p.findTags(ctx, statement.Table)
	if err != nil {
		return nil, err
	}
	switch tag, found := tagNamed(tags, statement.Name); {
	case !found && statement.IfExists:
		return &plan.Nothing{Reason: fmt.Sprintf("%s has no tag %q", entry.Name, statement.Name)}, nil
	case !found:
		return nil, table.NoSuchTag(entry.Name, statement.Name, tags)
	case tag.Branch:
		return nil, fault.New(table.TagNotFound, "%q is a branch of %s, not a tag", tag.Name, entry.Name).
			WithNext("drop a branch with the engine that writes to it")
	default:
		return &plan.DropTag{TableName: entry.Name, Table: source, Tag: tag, IfExists: statement.IfExists}, nil
	}
}

// warnOfPurgedTags is silent on a table that no longer reads, which must stay purgeable.
func (p *planner) warnOfPurgedTags(ctx context.Context, name ast.TableName) {
	entry, _, tags, err := p.findTags(ctx, name)
	tags = slices.DeleteFunc(tags, func(tag table.Tag) bool { return tag.Branch || !tag.Stands(p.now) })
	if err == nil && len(tags) > 0 {
		p.notify(fault.Warningf("tags do not outlast their table: %s has %s, such as %q", entry.Name, units.Count(len(tags), "tag"), tags[0].Name))
	}
}
