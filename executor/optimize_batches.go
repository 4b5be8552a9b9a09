package executor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lakesql/lakesql/executor/internal/rewrite"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// optimizeRun rewrites and commits a plan's groups, a batch at a time.
//
// Every commit is based on the version that was planned on, so the log checks it
// against all that has happened since. The run's own earlier commits are no
// conflict, because groups share no file.
type optimizeRun struct {
	session   *Session
	work      *plan.Optimize
	operation table.Operation
	config    rewrite.Config
	options   rewrite.Options
	// enough, if set, is asked after each batch whether to leave the rest.
	enough func() bool

	// versions are the run's commits, which replaced removed by added.
	versions []int64
	removed  []*table.File
	added    rewrite.Outcome
	// lost groups had a file changed by another writer.
	lost []plan.RewriteGroup
}

// rewrittenGroup is a group and its new files, not yet committed.
type rewrittenGroup struct {
	plan.RewriteGroup
	outcome rewrite.Outcome
}

func (s *Session) newOptimizeRun(work *plan.Optimize) (*optimizeRun, error) {
	operation, err := optimizeOperation(work)
	if err != nil {
		return nil, err
	}
	config, err := s.writeConfig(work.Snapshot)
	if err != nil {
		return nil, err
	}
	config.TargetSize = work.TargetSize
	options := s.rewriteOptions(config)
	options.MinSize = work.MinSize
	return &optimizeRun{session: s, work: work, operation: operation, config: config, options: options}, nil
}

func (r *optimizeRun) run(ctx context.Context) error {
	task := "Optimizing "
	if r.work.Purge {
		task = "Purging "
	}
	advance, finish := r.session.startTask(Progress{Task: task + r.work.Name, Total: table.TotalSize(r.work.Inputs()), Bytes: true})
	defer finish()
	r.options.Advance = advance
	failed := 0
	for i, batch := range r.work.Batches() {
		lost := len(r.lost)
		if err := r.runBatch(ctx, batch, i > 0); err != nil {
			return r.stopped(err)
		}
		if len(r.lost) > lost {
			failed++
		}
		if r.enough != nil && r.enough() {
			break
		}
	}
	if failed <= r.work.MaxFailedCommits {
		return nil
	}
	return fault.New("DELTA_CONCURRENT_DELETE_DELETE", "another writer removed or changed files in %d of the %s that %s planned to rewrite",
		len(r.lost), units.Count(len(r.work.Groups), "group"), r.operation.Name).
		WithKind(fault.Conflict).WithState("%s", r.kept()).WithNext("run the statement again to do the rest")
}

// runBatch takes groups that may be stale, if time has passed since the plan.
func (r *optimizeRun) runBatch(ctx context.Context, groups []plan.RewriteGroup, stale bool) error {
	if stale {
		changed, err := r.work.Table.ChangedSince(ctx, r.work.Snapshot)
		if err != nil {
			return err
		}
		groups = slices.DeleteFunc(slices.Clone(groups), func(group plan.RewriteGroup) bool { return r.loseIfChanged(group, changed) })
	}
	started := r.session.config.Now()
	outcomes, err := rewrite.Groups(ctx, r.config, r.options, groups)
	if err != nil {
		return err
	}
	pending := make([]rewrittenGroup, len(groups))
	for i, group := range groups {
		pending[i] = rewrittenGroup{group, outcomes[i]}
	}
	return r.commitUnchanged(ctx, pending, started)
}

// commitUnchanged commits the groups whose files no other writer has changed, and
// discards the new files of the rest. Each retry has fewer groups, so it ends.
func (r *optimizeRun) commitUnchanged(ctx context.Context, pending []rewrittenGroup, started time.Time) error {
	for len(pending) > 0 {
		err := r.commit(ctx, pending, started)
		if err == nil || fault.ClassOf(err) == table.OutcomeUnknown {
			return err
		}
		tried := len(pending)
		if fault.From(err).Kind == fault.Conflict && !r.work.AllOrNothing {
			// If the log cannot say what changed, the conflict stands for the whole batch.
			if changed, listErr := r.work.Table.ChangedSince(ctx, r.work.Snapshot); listErr == nil {
				pending = r.discardChanged(ctx, pending, changed)
			}
		}
		if len(pending) == tried {
			_, added := joinGroups(pending)
			r.config.Discard(ctx, added.Files)
			return err
		}
	}
	return nil
}

func (r *optimizeRun) commit(ctx context.Context, groups []rewrittenGroup, started time.Time) error {
	removed, added := joinGroups(groups)
	operation := r.operation
	operation.Metrics = optimizeMetrics(removed, added.Files)
	receipt, err := r.session.tryCommit(ctx, r.work.Target, table.Change{
		Operation: operation, Added: added.Files, Removed: removed, KeepsRows: true, Started: started,
		Repartitions: slices.ContainsFunc(groups, func(group rewrittenGroup) bool { return group.Into != nil }),
	})
	if err == nil {
		r.versions, r.removed, r.added = append(r.versions, receipt.Version), append(r.removed, removed...), rewrite.Sum(r.added, added)
	}
	return err
}

func joinGroups(groups []rewrittenGroup) (removed []*table.File, added rewrite.Outcome) {
	outcomes := make([]rewrite.Outcome, len(groups))
	for i, group := range groups {
		removed, outcomes[i] = append(removed, group.Files...), group.outcome
	}
	return removed, rewrite.Sum(outcomes...)
}

// discardChanged returns the groups that still hold.
func (r *optimizeRun) discardChanged(ctx context.Context, groups []rewrittenGroup, changed map[string]bool) []rewrittenGroup {
	return slices.DeleteFunc(groups, func(group rewrittenGroup) bool {
		lost := r.loseIfChanged(group.RewriteGroup, changed)
		if lost {
			r.config.Discard(ctx, group.outcome.Files)
		}
		return lost
	})
}

// loseIfChanged gives a group up if one of its files has changed.
func (r *optimizeRun) loseIfChanged(group plan.RewriteGroup, changed map[string]bool) bool {
	index := slices.IndexFunc(group.Files, func(file *table.File) bool { return changed[file.Location] })
	if index < 0 {
		return false
	}
	r.lost = append(r.lost, group)
	r.session.notify(fault.Warningf("gave up on %s, since another writer removed or changed %s", r.work.Describe(group), group.Files[index].Location))
	return true
}

// stopped adds to an error what the run has kept.
func (r *optimizeRun) stopped(err error) error {
	explained := fault.From(err)
	switch {
	case explained.Class != table.OutcomeUnknown:
		explained.State = r.kept()
	case len(r.versions) > 0:
		explained.State += "; before it, " + r.kept()
	}
	if explained.Next == "" && len(r.versions) > 0 {
		explained.Next = "run the statement again to do the rest"
	}
	return explained
}

func (r *optimizeRun) kept() string {
	if len(r.versions) == 0 {
		return "nothing was committed: " + r.work.Name + " is unchanged by " + r.operation.Name
	}
	commits := fmt.Sprintf("version %d", r.versions[0])
	if count := len(r.versions); count > 1 {
		commits = fmt.Sprintf("%d commits, up to version %d,", count, r.versions[count-1])
	}
	return fmt.Sprintf("finished work is kept: %s replaced %d of the %s planned by %d; no row changed",
		commits, len(r.removed), units.Count(len(r.work.Inputs()), "file"), len(r.added.Files))
}
