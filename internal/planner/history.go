package planner

import (
	"context"
	"math"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

var (
	jobType      = table.StructOf(stringColumns("jobId", "jobName", "jobRunId", "runId", "jobOwnerId", "triggerType")...)
	notebookType = table.StructOf(stringColumns("notebookId")...)

	historyColumns = table.Schema{
		table.Column("version", longType),
		table.Column("timestamp", timestampType),
		table.Column("userId", stringType),
		table.Column("userName", stringType),
		table.Column("operation", stringType),
		table.Column("operationParameters", stringMapType),
		table.Column("job", jobType),
		table.Column("notebook", notebookType),
		table.Column("clusterId", stringType),
		table.Column("readVersion", longType),
		table.Column("isolationLevel", stringType),
		table.Column("isBlindAppend", table.Of(table.Boolean)),
		table.Column("operationMetrics", stringMapType).Holding(table.CommitMetrics),
		table.Column("userMetadata", stringType),
		table.Column("engineInfo", stringType),
	}
)

func (p *planner) describeHistory(ctx context.Context, statement *ast.DescribeHistory) (plan.Plan, error) {
	entry, source, err := p.find(ctx, statement.Table)
	if err != nil {
		return nil, err
	}
	limit := -1
	if statement.Limit != nil {
		limit = int(min(*statement.Limit, math.MaxInt32))
	}
	commits, err := source.History(ctx, limit)
	rows := make([][]table.Value, len(commits))
	for i, commit := range commits {
		rows[i] = historyRow(commit)
	}
	described := report("Describe the history of "+entry.Name, historyColumns, rows)
	described.Rows.Fit.Gists = historyGists
	described.Rows.Fit.Spare = []string{
		"notebook", "job", "clusterId", "userId", "isBlindAppend", "isolationLevel", "readVersion", "engineInfo", "userMetadata", "userName", "operationMetrics",
	}
	return described, fault.Locate(err, statement.Table.Pos)
}

func historyRow(commit table.Commit) []table.Value {
	return []table.Value{
		table.IntValue(commit.Version),
		table.TimeValue(commit.Time),
		table.OptionalString(commit.UserID),
		table.OptionalString(commit.UserName),
		table.OptionalString(commit.Operation),
		optionalMap(commit.Parameters),
		optionalStruct(jobType, commit.Job),
		optionalStruct(notebookType, commit.Notebook),
		table.OptionalString(commit.ClusterID),
		optional(commit.ReadVersion, table.IntValue),
		table.OptionalString(commit.IsolationLevel),
		optional(commit.IsBlindAppend, table.BoolValue),
		optionalMap(commit.Metrics),
		table.OptionalString(commit.UserMetadata),
		table.OptionalString(commit.Engine),
	}
}

func optional[T int64 | bool](given *T, value func(T) table.Value) table.Value {
	if given == nil {
		return table.Null
	}
	return value(*given)
}

func optionalMap(entries map[string]string) table.Value {
	if entries == nil {
		return table.Null
	}
	return table.StringMapValue(entries)
}

func optionalStruct(structType table.Type, entries map[string]string) table.Value {
	if len(entries) == 0 {
		return table.Null
	}
	items := make([]table.Value, len(structType.Fields))
	for i, field := range structType.Fields {
		items[i] = table.OptionalString(entries[field.Name])
	}
	return table.NestedValue(items...)
}
