package planner

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (p *planner) registerMetadata(ctx context.Context, call invocation) (plan.Plan, error) {
	const parameter = "metadata_file"
	file := call.values[parameter].Str()
	if file == "" {
		return nil, call.invalid(parameter, "%s is empty", parameter).WithNext("give the path of the table's current metadata.json")
	}
	registration, err := p.catalog.PlanRegistration(ctx, call.table, file)
	if err != nil {
		return nil, err
	}
	return &plan.RegisterMetadata{Registration: registration, DryRun: call.dryRun}, nil
}
