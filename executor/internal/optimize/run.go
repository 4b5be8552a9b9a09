// Package optimize carries out the rewrites that OPTIMIZE, REORG, MAINTAIN and
// rewrite_data_files plan, and commits them a batch at a time.
//
// No commit changes a row. A group whose files another writer has changed is
// given up, finished batches stay, and an error says how much was kept.
package optimize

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

// Session is what a run needs of the session that it is part of.
type Session struct {
	Now    func() time.Time
	Notify func(...fault.Notice)
	// Commit leaves the new files of a failure to its caller.
	Commit func(context.Context, plan.Target, table.Change) (table.Receipt, error)
}

// Run rewrites and commits a plan's groups.
//
// Every commit is based on the version that was planned on, so the log checks it
// against all that has happened since. The run's own earlier commits are no
// conflict, because groups share no file.
type Run struct {
	Work *plan.Optimize
	// Operation and Options may be changed before Do.
	Operation table.Operation
	Options   rewrite.Options
	// Enough, if set, is asked after each batch whether to leave the rest.
	Enough func() bool

	// Versions are the run's commits, which replaced Removed by Added.
	Versions []int64
	Removed  []*table.File
	Added    rewrite.Outcome

	session Session
	config  rewrite.Config
	// lost groups had a file changed by another writer.
	lost []plan.RewriteGroup
}

// rewrittenGroup is a group and its new files, not yet committed.
type rewrittenGroup struct {
	plan.RewriteGroup
	outcome rewrite.Outcome
}

// New prepares a run, and touches nothing.
func New(session Session, work *plan.Optimize, config rewrite.Config, options rewrite.Options) (*Run, error) {
	operation, err := operationOf(work)
	if err != nil {
		return nil, err
	}
	config.TargetSize, options.MinSize = work.TargetSize, work.MinSize
	return &Run{session: session, Work: work, Operation: operation, config: config, Options: options}, nil
}

// Do carries the run out. The outcome's fields hold after an error too.
func (r *Run) Do(ctx context.Context) error {
	failed := 0
	for i, batch := range r.Work.Batches() {
		lost := len(r.lost)
		if err := r.runBatch(ctx, batch, i > 0); err != nil {
			return r.stopped(err)
		}
		if len(r.lost) > lost {
			failed++
		}
		if r.Enough != nil && r.Enough() {
			break
		}
	}
	if failed <= r.Work.MaxFailedCommits {
		return nil
	}
	return fault.New("DELTA_CONCURRENT_DELETE_DELETE", "another writer removed or changed files in %d of the %s that %s planned to rewrite",
		len(r.lost), units.Count(len(r.Work.Groups), "group"), r.Operation.Name).
		WithKind(fault.Conflict).WithState("%s", r.kept()).WithNext("run the statement again to do the rest")
}

// runBatch takes groups that may be stale, if time has passed since the plan.
func (r *Run) runBatch(ctx context.Context, groups []plan.RewriteGroup, stale bool) error {
	if stale {
		changed, err := r.Work.Table.ChangedSince(ctx, r.Work.Snapshot)
		if err != nil {
			return err
		}
		groups = slices.DeleteFunc(slices.Clone(groups), func(group plan.RewriteGroup) bool { return r.loseIfChanged(group, changed) })
	}
	started := r.session.Now()
	outcomes, err := rewrite.Groups(ctx, r.config, r.Options, groups)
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
func (r *Run) commitUnchanged(ctx context.Context, pending []rewrittenGroup, started time.Time) error {
	for len(pending) > 0 {
		err := r.commit(ctx, pending, started)
		if err == nil || fault.ClassOf(err) == table.OutcomeUnknown {
			return err
		}
		tried := len(pending)
		if fault.From(err).Kind == fault.Conflict && !r.Work.AllOrNothing {
			// If the log cannot say what changed, the conflict stands for the whole batch.
			if changed, listErr := r.Work.Table.ChangedSince(ctx, r.Work.Snapshot); listErr == nil {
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

func (r *Run) commit(ctx context.Context, groups []rewrittenGroup, started time.Time) error {
	removed, added := joinGroups(groups)
	operation := r.Operation
	operation.Metrics = metricsOf(removed, added.Files)
	receipt, err := r.session.Commit(ctx, r.Work.Target, table.Change{
		Operation: operation, Added: added.Files, Removed: removed, KeepsRows: true, Started: started,
		Repartitions: slices.ContainsFunc(groups, func(group rewrittenGroup) bool { return group.Into != nil }),
	})
	if err == nil {
		r.Versions, r.Removed, r.Added = append(r.Versions, receipt.Version), append(r.Removed, removed...), rewrite.Sum(r.Added, added)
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
func (r *Run) discardChanged(ctx context.Context, groups []rewrittenGroup, changed map[string]bool) []rewrittenGroup {
	return slices.DeleteFunc(groups, func(group rewrittenGroup) bool {
		lost := r.loseIfChanged(group.RewriteGroup, changed)
		if lost {
			r.config.Discard(ctx, group.outcome.Files)
		}
		return lost
	})
}

// loseIfChanged gives a group up if one of its files has changed.
func (r *Run) loseIfChanged(group plan.RewriteGroup, changed map[string]bool) bool {
	index := slices.IndexFunc(group.Files, func(file *table.File) bool { return changed[file.Location] })
	if index < 0 {
		return false
	}
	r.lost = append(r.lost, group)
	r.session.Notify(fault.Warningf("gave up on %s, since another writer removed or changed %s", r.Work.Describe(group), group.Files[index].Location))
	return true
}

// stopped adds to an error what the run has kept.
func (r *Run) stopped(err error) error {
	explained := fault.From(err)
	switch {
	case explained.Class != table.OutcomeUnknown:
		explained.State = r.kept()
	case len(r.Versions) > 0:
		explained.State += "; before it, " + r.kept()
	}
	if explained.Next == "" && len(r.Versions) > 0 {
		explained.Next = "run the statement again to do the rest"
	}
	return explained
}

func (r *Run) kept() string {
	if len(r.Versions) == 0 {
		return "nothing was committed: " + r.Work.Name + " is unchanged by " + r.Operation.Name
	}
	commits := fmt.Sprintf("version %d", r.Versions[0])
	if count := len(r.Versions); count > 1 {
		commits = fmt.Sprintf("%d commits, up to version %d,", count, r.Versions[count-1])
	}
	return fmt.Sprintf("finished work is kept: %s replaced %d of the %s planned by %d; no row changed",
		commits, len(r.Removed), units.Count(len(r.Work.Inputs()), "file"), len(r.Added.Files))
}
