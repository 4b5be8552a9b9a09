package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// replaceTable plans to replace the named table, which must be the one at site.
func (p *planner) replaceTable(ctx context.Context, statement *ast.CreateTable, named, site catalog.Entry) (plan.Plan, error) {
	if err := checkReplaced(named, site); err != nil {
		return nil, fault.Locate(err, statement.Table.Pos)
	}
	// The site does not open if USING names another format.
	if _, err := p.catalog.Open(ctx, site); err != nil {
		return nil, fault.Locate(err, statement.Table.Pos)
	}
	definition, err := p.definitionOf(statement)
	if err != nil {
		return nil, err
	}
	// The table is opened first, so that whatever later version of it the query
	// sees is also checked for conflicts.
	old, err := p.openForChange(ctx, statement.Table, table.AlterMetadata)
	if err != nil {
		return nil, err
	}
	source, err := p.initialRows(ctx, &definition, statement.As)
	if err != nil {
		return nil, err
	}
	redefined, snapshot, err := old.Table.Redefine(old.Snapshot, definition)
	if err != nil {
		return nil, err
	}
	p.notifyAll(snapshot.Notices)
	planned := &plan.ReplaceTable{Replaced: old.Snapshot, Registers: site.Home != named.Home, Operation: "REPLACE TABLE"}
	planned.Site, planned.Target = site, plan.Target{Name: old.Name, Table: redefined, Snapshot: snapshot}
	if !statement.MustExist {
		planned.Operation = "CREATE OR " + planned.Operation
	}
	if source != nil {
		planned.Operation += " AS SELECT"
		planned.Load, err = p.insertInto(planned.Target, source)
	}
	return planned, err
}

func checkReplaced(named, site catalog.Entry) error {
	switch {
	case !named.Exists && site.Exists:
		return fault.New("DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION", "there is a table at %s, but it is not %s", site.Location, named.Name).
			WithKind(fault.Refused).WithNext("to replace it, name it by its path, or first register it with CREATE TABLE … LOCATION")
	case !named.Exists:
		return fault.New("TABLE_OR_VIEW_NOT_FOUND", "there is no table %s to replace", named.Name).WithNext("use CREATE OR REPLACE TABLE")
	case named.Location != site.Location:
		return fault.New("DELTA_TABLE_LOCATION_MISMATCH", "%s is at %s, not at %s", named.Name, named.Location, site.Location).
			WithNext("leave LOCATION out")
	}
	return nil
}
