package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

var versionColumns = table.Schema{
	table.Column("version", longType),
	table.Column("timestamp", timestampType),
	table.Column("operation", stringType),
	table.Column("readable", table.Of(table.Boolean)),
	table.Column("state", stringType),
	table.Column("expires_after", timestampType),
	table.Column("tags", stringListType),
}

func (p *planner) showVersions(ctx context.Context, statement *ast.ShowVersions) (plan.Plan, error) {
	_, target, err := p.open(ctx, statement.Table, table.Latest)
	if err != nil {
		return nil, err
	}
	versions, err := p.catalog.Versions(ctx, target.Table, target.Snapshot, p.now)
	rows := make([][]table.Value, len(versions))
	for i, version := range versions {
		names := make([]string, len(version.Tags))
		for t, tag := range version.Tags {
			names[t] = tag.Name
		}
		rows[i] = []table.Value{
			table.IntValue(version.Version), table.TimeValue(version.Committed), table.OptionalString(version.Operation),
			table.BoolValue(version.State.Reads()), table.StringValue(string(version.State)), table.TimeValue(version.Expires), table.StringsValue(names),
		}
	}
	shown := report("Show the versions of "+target.String(), versionColumns, rows)
	shown.Rows.Fit = table.Fit{Restated: "readable", Spare: []string{"expires_after", "tags"}}
	return shown, fault.Locate(err, statement.Table.Pos)
}
