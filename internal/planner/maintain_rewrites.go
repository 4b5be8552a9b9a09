package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
	"github.com/lakesql/lakesql/internal/upkeep"
)

// Rewrites has upkeep choose the files, and OPTIMIZE and REORG group them.
func (v *visit) Rewrites(ctx context.Context) ([]plan.Rewrite, error) {
	merge := plan.Rewrite{Action: upkeep.Compact, Work: &plan.Optimize{Target: v.target}}
	files, err := scopeRewrite(merge.Work, nil, v.env(), v.settings)
	if err != nil {
		return nil, err
	}
	purge := plan.Rewrite{Action: upkeep.Purge, Work: new(*merge.Work)}
	purge.Work.Purge = true
	origin, err := v.chooseOrder(ctx, merge.Work)
	if err != nil {
		return nil, err
	}
	policy, budget := v.policy(merge.Work), settings.MaintainMaxBytes.Get(v.settings)
	for _, partition := range byPartition(files) {
		choice := policy.Choose(partition)
		taken := map[*table.File]bool{}
		for _, group := range mergeGroups(*merge.Work, partition, choice, budget) {
			addGroup(&merge, group, choice.Waiting)
			for _, file := range group.Files {
				taken[file] = true
			}
		}
		chosen := fileSet(choice.Purge)
		dirty := filesWhere(partition, func(file *table.File) bool { return chosen[file] && !taken[file] })
		for _, group := range purgeGroupsWithin(purge.Work, dirty, budget) {
			addGroup(&purge, group, choice.Waiting)
		}
	}
	merge.Reason, purge.Reason = v.whyCompact(merge.Work), whyPurge(purge.Work)
	if policy.Arranged != nil {
		merge.Action, merge.Reason = upkeep.Cluster, whyCluster(merge.Work, origin)
	}
	var rewrites []plan.Rewrite
	for _, rewrite := range []plan.Rewrite{merge, purge} {
		if len(rewrite.Work.Groups)+len(rewrite.Waiting) > 0 {
			rewrite.WhyWaiting = whyWaiting(rewrite, policy.Quiet)
			rewrites = append(rewrites, rewrite)
		}
	}
	if rewrites == nil {
		return nil, nil
	}
	return rewrites, v.target.Snapshot.Source.Allows(table.RewriteFiles)
}

func (v *visit) policy(work *plan.Optimize) upkeep.Policy {
	policy := upkeep.Policy{Now: v.now, Habits: v.habits, Quiet: v.habits.Quiet(), MinSize: work.MinSize}
	if quiet := settings.MaintainQuietPeriod.Get(v.settings); quiet != settings.UnsetPeriod {
		policy.Quiet = quiet
	}
	if len(work.Ordering().ZOrderBy) > 0 {
		policy.Arranged = func(file *table.File) bool { return isArranged(work, file) }
	}
	return policy
}

// mergeGroups is an OPTIMIZE of the chosen files. If that would exceed the whole
// budget it takes the smallest, so that each run still gets somewhere.
func mergeGroups(work plan.Optimize, partition []*table.File, choice upkeep.Choice, budget int64) []plan.RewriteGroup {
	if choice.Fresh == nil {
		return nil
	}
	groupsOf := func(files []*table.File) []plan.RewriteGroup {
		chosen := fileSet(files)
		groups := rewriteGroups(&work, filesWhere(partition, func(file *table.File) bool { return chosen[file] }))
		return slices.DeleteFunc(groups, func(group plan.RewriteGroup) bool { return !group.Cluster && len(group.Files) == 1 })
	}
	groups := groupsOf(slices.Concat(choice.Fresh, choice.Runs))
	if exceeds(groups, budget) {
		if fewer := groupsOf(upkeep.Smallest(choice.Fresh, budget)); len(fewer) > 0 {
			return fewer
		}
	}
	return groups
}

// purgeGroupsWithin is a REORG of the files. If that would exceed the whole budget,
// each goes alone.
func purgeGroupsWithin(work *plan.Optimize, files []*table.File, budget int64) []plan.RewriteGroup {
	groups := purgeGroups(work, files)
	if exceeds(groups, budget) {
		groups = nil
		for _, file := range files {
			groups = append(groups, purgeGroups(work, []*table.File{file})...)
		}
	}
	return slices.DeleteFunc(groups, func(group plan.RewriteGroup) bool { return upkeep.DeletedBytes(group.Files...) == 0 })
}

func exceeds(groups []plan.RewriteGroup, budget int64) bool {
	return budget > 0 && slices.ContainsFunc(groups, func(group plan.RewriteGroup) bool { return table.TotalSize(group.Files) > budget })
}

func addGroup(rewrite *plan.Rewrite, group plan.RewriteGroup, waiting bool) {
	if waiting {
		rewrite.Waiting = append(rewrite.Waiting, group)
		return
	}
	var newlyOrdered int64
	if group.Cluster {
		newlyOrdered = table.TotalSize(outOfOrder(rewrite.Work, group.Files))
	}
	rewrite.Work.Groups = append(rewrite.Work.Groups, group)
	rewrite.Worths = append(rewrite.Worths, upkeep.WorthOf(group.Files, rewrite.Work.TargetSize, newlyOrdered))
}

func outOfOrder(work *plan.Optimize, files []*table.File) []*table.File {
	return filesWhere(files, func(file *table.File) bool { return !isArranged(work, file) })
}

func (v *visit) whyCompact(work *plan.Optimize) string {
	inputs := filesWhere(work.Inputs(), func(file *table.File) bool { return file.Size < work.MinSize })
	reason := fmt.Sprintf("%s average %s, against a target of %s",
		units.Count(len(inputs), "small file"), units.Bytes(table.TotalSize(inputs)/int64(max(1, len(inputs)))), units.Bytes(work.TargetSize))
	if large := len(work.Inputs()) - len(inputs); large > 0 {
		reason += "; they join " + units.Count(large, "file") + " with many deleted rows"
	}
	if gap := v.habits.Gap; gap >= time.Minute && v.habits.Streaming(v.now) {
		reason += "; a write comes every " + units.Period(gap.Round(time.Minute))
	}
	return reason
}

func whyCluster(work *plan.Optimize, origin string) string {
	return fmt.Sprintf("%s not in order by (%s), %s",
		units.Count(len(outOfOrder(work, work.Inputs())), "file"), strings.Join(plan.PathNames(work.Ordering().ZOrderBy), ", "), origin)
}

func whyPurge(work *plan.Optimize) string {
	var deleted, stored int64
	inputs, about := work.Inputs(), ""
	for _, file := range inputs {
		rows := max(file.Rows, file.DeletedRows)
		if deleted, stored = deleted+min(file.DeletedRows+file.SharedDeletes, rows), stored+rows; file.DeletesUncounted {
			about = "about "
		}
	}
	return fmt.Sprintf("%s%s marked as deleted, of %s in %s", about, units.Count(deleted, "row"), units.Count(stored, "row"), units.Count(len(inputs), "file"))
}

func whyWaiting(rewrite plan.Rewrite, quiet time.Duration) string {
	var names []string
	for _, group := range rewrite.Waiting {
		names = append(names, rewrite.Work.PartitionName(group))
	}
	if names = slices.Compact(names); len(names) == 0 {
		return ""
	}
	subject := names[0] + " is"
	if len(names) > 1 {
		subject = names[0] + " and " + units.Count(len(names)-1, "other partition") + " are"
	}
	return subject + " still being written, with files from the last " + units.Period(quiet) + " (" + settings.MaintainQuietPeriod.Key + ")"
}
