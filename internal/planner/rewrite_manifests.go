package planner

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/table"
)

// rewriteManifests is the procedure with nothing but a table.
func (p *planner) rewriteManifests(ctx context.Context, statement *ast.RewriteManifests) (plan.Plan, error) {
	call := &ast.CallProcedure{Node: statement.Node, Procedure: procedure.RewriteManifests}
	return p.callRewriteManifests(ctx, invocation{CallProcedure: call, table: statement.Table, dryRun: statement.DryRun || p.dryRun})
}

func (p *planner) callRewriteManifests(ctx context.Context, call invocation) (plan.Plan, error) {
	target, reorganizer, err := p.openToReorganize(ctx, call, table.AlterMetadata)
	if err != nil {
		return nil, err
	}
	layout := table.ManifestLayout{Spec: target.Snapshot.Spec}
	if call.given("spec_id") {
		if layout.Spec, err = findSpec(target, reorganizer, call.values["spec_id"].Int()); err != nil {
			return nil, fault.Locate(err, call.at("spec_id"))
		}
	}
	if layout.SortBy, err = manifestOrder(call, layout.Spec); err != nil {
		return nil, err
	}
	p.noteSparkOnly(call, "use_caching")
	return &plan.RewriteManifests{
		Target: target, Reorganizer: reorganizer, Layout: layout, Expected: reorganizer.PreviewManifests(target.Snapshot, layout), DryRun: call.dryRun,
	}, nil
}

func (p *planner) openToReorganize(ctx context.Context, call invocation, access table.Access) (plan.Target, table.Reorganizer, error) {
	target, err := p.openForProcedure(ctx, call.Procedure, call.table, access)
	if err != nil {
		return target, nil, err
	}
	reorganizer, ok := target.Table.(table.Reorganizer)
	if !ok {
		return target, nil, fault.New("INTERNAL_ERROR", "%s cannot run %s", target.Name, call.Procedure.Name)
	}
	return target, reorganizer, nil
}

func findSpec(target plan.Target, reorganizer table.Reorganizer, id int64) (*table.PartitionSpec, error) {
	var ids []string
	for _, spec := range reorganizer.Specs(target.Snapshot) {
		if int64(spec.ID) == id {
			return spec, nil
		}
		ids = append(ids, strconv.Itoa(int(spec.ID)))
	}
	return nil, fault.New("INVALID_PARAMETER_VALUE", "%s has no partition spec %d", target.Name, id).WithNext("choose among %s", strings.Join(ids, ", "))
}

// manifestOrder returns indices of the spec's fields: those of sort_by, or else all.
func manifestOrder(call invocation, spec *table.PartitionSpec) (order []int, err error) {
	const sortBy = "sort_by"
	var names []string
	for i, field := range spec.Fields {
		names, order = append(names, field.Name), append(order, i)
	}
	if !call.given(sortBy) {
		return order, nil
	}
	order = nil
	for _, item := range call.values[sortBy].Items() {
		index := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, item.Str()) })
		if index < 0 {
			next := "choose among " + strings.Join(names, ", ")
			if names == nil {
				next = "leave sort_by out: the spec has none"
			}
			return nil, call.invalid(sortBy, "%s is not a field of partition spec %d", ast.QuoteString(item.Str()), spec.ID).WithNext("%s", next)
		}
		order = append(order, index)
	}
	if order == nil {
		return nil, call.invalid(sortBy, "sort_by is empty").WithNext("name a partition field, or leave it out")
	}
	return order, nil
}
