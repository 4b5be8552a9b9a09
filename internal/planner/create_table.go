package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) createTable(ctx context.Context, statement *ast.CreateTable) (plan.Plan, error) {
	named, err := p.catalog.Find(ctx, statement.Table)
	if err == nil {
		named, err = p.catalog.Site(ctx, named, statement.Using, nil)
	}
	if err != nil {
		return nil, fault.Locate(err, statement.Table.Pos)
	}
	site, err := p.catalog.Site(ctx, named, statement.Using, statement.Location)
	if err != nil {
		return nil, err
	}
	// A table that is found by looking may still be registered where it is.
	pinsOwnLocation := named.Home != site.Home && named.Location == site.Location
	switch {
	case statement.Replace && (named.Exists || site.Exists || statement.MustExist):
		return p.replaceTable(ctx, statement, named, site)
	case named.Exists && statement.IfNotExists:
		return &plan.Nothing{Reason: "the table " + named.Name + " exists"}, nil
	case named.Exists && !pinsOwnLocation:
		return nil, fault.New("TABLE_OR_VIEW_ALREADY_EXISTS", "the table %s already exists, at %s", named.Name, named.Location).
			At(statement.Table.Pos).WithNext("add IF NOT EXISTS, or choose another name")
	}
	definition, err := p.definitionOf(statement)
	if err != nil {
		return nil, err
	}
	if site.Exists && statement.As == nil {
		return p.registerTable(ctx, site, definition)
	}
	return p.newTable(ctx, site, definition, statement.As)
}

func (p *planner) definitionOf(statement *ast.CreateTable) (table.Definition, error) {
	definition := table.Definition{Description: statement.Comment, Properties: propertyMap(statement.Properties)}
	definition.Partitioning, definition.ClusterBy = statement.PartitionedBy, pathsOf(statement.ClusterBy)
	definition.Rules = map[string]table.ColumnRule{}
	for _, column := range statement.Columns {
		definition.Schema = append(definition.Schema, column.Field)
		if column.Rule != (table.ColumnRule{}) {
			definition.Rules[column.Field.Name] = column.Rule
		}
	}
	for _, column := range statement.Columns {
		if err := newrows.CheckDeclared(p.env(), definition, column.Field); err != nil {
			return definition, fault.Locate(err, column.Pos)
		}
	}
	return definition, nil
}

// initialRows plans the query, if any, that gives a definition its columns and rows.
func (p *planner) initialRows(ctx context.Context, definition *table.Definition, as *ast.Query) (*plan.Query, error) {
	if as == nil {
		return nil, nil
	}
	if len(definition.Schema) > 0 {
		return nil, fault.New("INVALID_STATEMENT_OR_CLAUSE", "CREATE TABLE … AS takes its columns from the query").
			WithNext("remove the column list, and name and cast the columns in the query")
	}
	source, err := p.query(ctx, as)
	if err == nil {
		definition.Schema = source.Schema()
	}
	return source, err
}

func (p *planner) newTable(ctx context.Context, site catalog.Entry, definition table.Definition, as *ast.Query) (plan.Plan, error) {
	source, err := p.initialRows(ctx, &definition, as)
	if err != nil {
		return nil, err
	}
	if len(definition.Schema) == 0 {
		return nil, fault.New("DELTA_CREATE_EXTERNAL_TABLE_WITHOUT_SCHEMA", "no columns are given, and there is no table to register at %s", site.Location).
			WithNext("list the columns, add AS SELECT, or give the LOCATION of an existing table")
	}
	drafted, snapshot, err := p.catalog.Draft(ctx, site, definition)
	if err != nil {
		return nil, err
	}
	p.notifyAll(snapshot.Notices)
	created := &plan.CreateTable{Site: site, Target: plan.Target{Name: site.Name, Table: drafted, Snapshot: snapshot}}
	if source != nil {
		created.Load, err = p.insertInto(created.Target, source)
	}
	return created, err
}

// registerTable names an existing table. Whatever else the statement says of the
// table must already be true, since registering changes nothing in it.
func (p *planner) registerTable(ctx context.Context, site catalog.Entry, stated table.Definition) (plan.Plan, error) {
	existing, err := p.catalog.Open(ctx, site)
	if err != nil {
		return nil, err
	}
	snapshot, err := existing.Snapshot(ctx, table.Latest)
	if err != nil {
		return nil, err
	}
	mismatch := func(class, what string) error {
		return fault.New(class, "the table at %s has %s", site.Location, what).
			WithNext("give only the LOCATION to register it as it is")
	}
	sameColumn := func(a, b table.Field) bool {
		return strings.EqualFold(a.Name, b.Name) && a.Type.Equal(b.Type) && a.Nullable == b.Nullable
	}
	if len(stated.Schema) > 0 && !slices.EqualFunc(stated.Schema, snapshot.Schema, sameColumn) {
		return nil, mismatch("DELTA_CREATE_TABLE_SCHEME_MISMATCH", "other columns: "+table.StructOf(snapshot.Schema...).String())
	}
	if len(stated.Rules) > 0 {
		return nil, mismatch("DELTA_CREATE_TABLE_SCHEME_MISMATCH", "its own rules for columns, which DEFAULT and GENERATED cannot change")
	}
	partitioning := plan.PartitionTitles(snapshot)
	sameTerm := func(term table.PartitionTerm, title string) bool {
		return strings.EqualFold(term.String(), title) || term.Transform == "" && strings.EqualFold(strings.Join(term.Column, "."), title)
	}
	if len(stated.Schema)+len(stated.Partitioning) > 0 && !slices.EqualFunc(stated.Partitioning, partitioning, sameTerm) {
		return nil, mismatch("DELTA_CREATE_TABLE_WITH_DIFFERENT_PARTITIONING", "another partitioning: ("+strings.Join(partitioning, ", ")+")")
	}
	if err := checkSameClustering(site.Location, stated, snapshot); err != nil {
		return nil, err
	}
	if stated.Description != "" && stated.Description != snapshot.Description {
		return nil, mismatch("DELTA_CREATE_TABLE_WITH_DIFFERENT_PROPERTY", "another comment")
	}
	if len(stated.Properties) > 0 {
		preview, err := existing.PreviewProperties(snapshot, table.PropertyChange{Set: stated.Properties})
		if err != nil {
			return nil, err
		}
		listed := snapshot.Source.ListedProperties()
		for key, value := range preview.Set {
			if listed[key] != value && listed[key] != stated.Properties[key] {
				return nil, mismatch("DELTA_CREATE_TABLE_WITH_DIFFERENT_PROPERTY", "no property "+ast.QuoteString(key)+" with that value")
			}
		}
	}
	p.notifyAll(site.Notices())
	return &plan.RegisterTable{Site: site}, nil
}
