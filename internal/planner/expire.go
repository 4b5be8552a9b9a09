package planner

import (
	"context"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/procedure"
)

func (p *planner) expire(ctx context.Context, statement *ast.Expire) (plan.Plan, error) {
	request := catalog.VacuumRequest{Retain: &statement.Retain, Expiry: &catalog.ExpiryRequest{KeepLast: statement.RetainLast}}
	return p.clearHalf(ctx, procedure.ExpireSnapshots, statement.Table, request, statement.DryRun)
}

func (p *planner) expireSnapshots(ctx context.Context, call invocation) (plan.Plan, error) {
	keepLast, err := call.positive("retain_last")
	if err != nil {
		return nil, err
	}
	workers, err := call.positive("max_concurrent_deletes")
	if err != nil {
		return nil, err
	}
	expiry := &catalog.ExpiryRequest{OlderThan: olderThan(call), KeepLast: keepLast, CleanMetadata: call.values["clean_expired_metadata"].Bool()}
	for _, id := range call.values["snapshot_ids"].Items() {
		expiry.Versions = append(expiry.Versions, id.Int())
	}
	p.noteSparkOnly(call, "stream_results")
	return p.clearHalf(ctx, call.Procedure, call.table, catalog.VacuumRequest{Expiry: expiry, Workers: int(workers)}, call.dryRun)
}

func (p *planner) removeOrphanFiles(ctx context.Context, call invocation) (plan.Plan, error) {
	workers, err := call.positive("max_concurrent_deletes")
	if err != nil {
		return nil, err
	}
	if call.given("file_list_view") {
		return nil, call.invalid("file_list_view", "lakesql does not support file_list_view: it deletes only files that it has listed itself").
			WithNext("leave it out; location narrows the listing")
	}
	orphans := &catalog.OrphanRequest{
		OlderThan: olderThan(call), Directory: call.values["location"].Str(),
		EqualSchemes: call.stringMap("equal_schemes"), EqualAuthorities: call.stringMap("equal_authorities"),
	}
	if call.given("location") && orphans.Directory == "" {
		return nil, call.invalid("location", "location is empty").WithNext("name a directory of the table, or leave it out")
	}
	const mode = "prefix_mismatch_mode"
	switch text := call.values[mode].Str(); {
	case !call.given(mode) || strings.EqualFold(text, "ERROR"):
	case strings.EqualFold(text, "IGNORE"):
		orphans.KeepMismatched = true
	case strings.EqualFold(text, "DELETE"):
		return nil, call.invalid(mode, "lakesql does not support %s => 'DELETE': it deletes no file that the table may need", mode).
			WithNext("use 'IGNORE', which keeps such files")
	default:
		return nil, call.invalid(mode, "%s cannot be %s", mode, ast.QuoteString(text)).WithNext("use 'ERROR' or 'IGNORE'")
	}
	p.noteSparkOnly(call, "prefix_listing", "stream_results")
	return p.clearHalf(ctx, call.Procedure, call.table, catalog.VacuumRequest{Orphans: orphans, Workers: int(workers)}, call.dryRun)
}

// olderThan drops what is finer than the times of snapshots, as Spark does.
func olderThan(call invocation) *time.Time {
	instant := call.instant(procedure.OlderThan)
	if instant == nil {
		return nil
	}
	return new(instant.Truncate(time.Millisecond))
}

// clearHalf plans the half of a VACUUM that the request names.
func (p *planner) clearHalf(ctx context.Context, called *procedure.Procedure, name ast.TableName, request catalog.VacuumRequest, dryRun bool) (plan.Plan, error) {
	target, err := p.openForProcedure(ctx, called, name)
	if err != nil {
		return nil, err
	}
	request.Name, request.Table, request.Snapshot, request.Now, request.Listed = target.Name, target.Table, target.Snapshot, p.now, p.listed
	clearance, err := p.catalog.CheckRetention(ctx, request)
	if err != nil {
		return nil, err
	}
	p.notifyAll(clearance.Notices)
	return &plan.Expire{Target: target, Clearance: clearance, Orphans: request.Orphans != nil, DryRun: dryRun || p.dryRun, Zone: p.env().Zone}, nil
}
