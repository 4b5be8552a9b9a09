package planner

import (
	"context"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/planner/internal/health"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

const (
	// usefulZOrderColumns is as many as liquid clustering allows.
	usefulZOrderColumns = 4
	// tellingFilters on one column make it telling that another has none.
	tellingFilters = 20
)

// warnOfZOrder points out what makes a ZORDER BY worth less than it costs.
func (p *planner) warnOfZOrder(ctx context.Context, work *plan.Optimize) {
	if count := len(work.ZOrderBy); count > usefulZOrderColumns {
		p.notify(fault.Warningf("ZORDER BY has %d columns, which is too many: each weakens the others, so keep the %d or fewer that queries filter on most",
			count, usefulZOrderColumns))
	}
	if len(work.ZOrderBy) == 0 || len(work.Groups) == 0 {
		return
	}
	snapshot, counts := work.Snapshot, p.filterCounts(ctx, work.Target)
	wellUsed := slices.ContainsFunc(counts, func(count table.FilterCount) bool { return count.Statements >= tellingFilters })
	partitions := sync.OnceValue(func() [][]*table.File { return byPartition(snapshot.Files) })
	inEach := func(holds func([]*table.File, table.Path) bool, path table.Path) bool {
		// One group mostly settles it, without sorting all files into partitions.
		return holds(work.Groups[0].Files, path) && !slices.ContainsFunc(partitions(), func(files []*table.File) bool { return !holds(files, path) })
	}
	for _, path := range work.ZOrderBy {
		switch {
		case !snapshot.Source.HasStats(path):
			p.notify(fault.Warningf("ZORDER BY %s cannot help to skip files, since they keep no bounds for it; only row groups can be skipped", path))
		case inEach(health.Constant, path):
			where := "the whole table"
			if len(partitions()) > 1 {
				where = "each partition"
			}
			p.notify(fault.Warningf("ZORDER BY %s cannot help, since it has one value in %s; leave it out", path, where))
		// Beside other columns, naming an ordered one is what keeps some of its order.
		case len(work.ZOrderBy) == 1 && presentOrder(snapshot) == nil && inEach(health.Disjoint, path) && len(partitions()) < len(snapshot.Files):
			p.notify(fault.Warningf("ZORDER BY %s cannot help to skip more files, since they already hold separate ranges of it", path))
		case wellUsed && filtersOn(counts, path) == 0:
			p.notify(fault.Warningf("ZORDER BY %s may not help: no statement counted in the last %s filtered on it; DESCRIBE HEALTH %s shows which columns were",
				path, units.Period(table.FilterMemory), work.Name))
		}
	}
}
