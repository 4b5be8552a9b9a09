package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/planner/internal/health"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// orderAdvice names the columns that a table's files should be ordered by, and why.
type orderAdvice struct {
	Columns []table.Path
	Reason  string
}

// adviseOrder turns the filters counted for a table into advice, which has no
// columns if the present order serves them. The snapshot needs its statistics.
func (p *planner) adviseOrder(ctx context.Context, target plan.Target) orderAdvice {
	counts := p.filterCounts(ctx, target)
	if len(counts) == 0 {
		return orderAdvice{}
	}
	return adviceFrom(target, counts, health.NewSample(target.Snapshot.Files))
}

// filterCounts only warns of a failure, since all else works without the counts.
func (p *planner) filterCounts(ctx context.Context, target plan.Target) []table.FilterCount {
	counts, err := p.catalog.FilterCounts(ctx, target.Table.Location(), target.Snapshot.ID)
	if err != nil {
		p.notify(fault.Warningf("the filters counted for %s are left out: %s", target.Name, fault.From(err).Message))
	}
	return counts
}

func adviceFrom(target plan.Target, counts []table.FilterCount, sample *health.Sample) orderAdvice {
	snapshot := target.Snapshot
	var uses []health.Use
	for _, count := range counts {
		path, err := zOrderColumn(target, ast.Name{Parts: count.Path})
		if err == nil && snapshot.Source.HasStats(path) && !slices.Contains(snapshot.IdentityColumns(nil), snapshot.Schema.Index(path[0])) {
			field, _, _ := snapshot.Schema.Find(path)
			uses = append(uses, health.Use{Path: path, Filters: count.Statements, Skipping: sample.Skipping(path, field.Type.Kind)})
		}
	}
	var advice orderAdvice
	var reasons []string
	for _, use := range health.Advise(uses, presentOrder(snapshot), snapshot.Files) {
		advice.Columns = append(advice.Columns, use.Path)
		reasons = append(reasons, fmt.Sprintf("%s filtered on %s, where one value opens %s of the files",
			units.Count(use.Filters, "statement"), use.Path, percent(use.Skipping.Share)))
	}
	if advice.Columns != nil {
		advice.Reason = "in the last " + units.Period(table.FilterMemory) + ", " + strings.Join(reasons, "; ")
	}
	return advice
}

// presentOrder returns a table's clustering columns, or else those that it was last Z-ordered by.
func presentOrder(snapshot *table.Snapshot) []table.Path {
	if snapshot.UsesClustering() {
		return snapshot.ClusteringColumns
	}
	return health.LastZOrder(snapshot.Files)
}

func filtersOn(counts []table.FilterCount, path table.Path) int64 {
	if i := slices.IndexFunc(counts, func(count table.FilterCount) bool { return slices.Equal(count.Path, path) }); i >= 0 {
		return counts[i].Statements
	}
	return 0
}

// percent never rounds a share to none or all.
func percent(share float64) string {
	switch {
	case share > 0 && share < 0.01:
		return "under 1%"
	case share > 0.99 && share < 1:
		return "over 99%"
	default:
		return fmt.Sprintf("%.0f%%", 100*share)
	}
}
