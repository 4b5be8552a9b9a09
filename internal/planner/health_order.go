package planner

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

const (
	// maxUnorderedShare of a table's bytes may await clustering.
	maxUnorderedShare = 0.25
	// maxMeasuredColumns bounds the work on a wide table, which grows with the square of its width.
	maxMeasuredColumns = 64
)

// optimizeFix spells the OPTIMIZE that gives the table the advised order, or
// keeps the present one. All findings share it, so that no fix undoes another.
func (c *checkup) optimizeFix() (statement string, obstacle error) {
	snapshot, columns := c.Snapshot, c.advice.Columns
	statement, obstacle = "OPTIMIZE "+c.sqlName, snapshot.Source.Allows(table.RewriteFiles)
	switch {
	case obstacle != nil:
		return "", obstacle
	case snapshot.UsesClustering() && columns != nil:
		_, obstacle = c.Table.PreviewClustering(snapshot, columns)
		return fmt.Sprintf("ALTER TABLE %s CLUSTER BY (%s); %s FULL", c.sqlName, spellPaths(columns), statement), obstacle
	case snapshot.UsesClustering():
		work := &plan.Optimize{}
		work.ClusterBy, obstacle = clusteringColumns(c.Target)
		if work.ClusterBy != nil && slices.ContainsFunc(snapshot.Files, func(file *table.File) bool { return isForeign(work, file) }) {
			statement += " FULL"
		}
		return statement, obstacle
	case columns == nil:
		columns = c.keptZOrder()
	}
	if columns != nil {
		statement += " ZORDER BY (" + spellPaths(columns) + ")"
	}
	return statement, nil
}

// keptZOrder returns the columns of the last Z-order, if ZORDER BY still takes them.
func (c *checkup) keptZOrder() []table.Path {
	columns := presentOrder(c.Snapshot)
	for _, path := range columns {
		if _, err := zOrderColumn(c.Target, ast.Name{Parts: path}); err != nil {
			return nil
		}
	}
	return columns
}

func (c *checkup) clustering() []finding {
	work, files := &plan.Optimize{ClusterBy: c.Snapshot.ClusteringColumns}, c.Snapshot.Files
	if !c.Snapshot.UsesClustering() {
		work.ZOrderBy = c.keptZOrder()
	}
	columns := work.Ordering().ZOrderBy
	if len(columns) == 0 || len(files) == 0 {
		return nil
	}
	loose := filesWhere(files, func(file *table.File) bool { return !isArranged(work, file) })
	share := float64(table.TotalSize(loose)) / float64(max(1, table.TotalSize(files)))
	found := finding{
		check: "clustering", subject: strings.Join(plan.PathNames(columns), ", "), value: fewDigits(share),
		status: statusOf(share > maxUnorderedShare, false), detail: "every file is in this order",
	}
	if len(loose) > 0 {
		found.detail = fmt.Sprintf("%s of the bytes, in %s, are not in this order", percent(share), units.Count(len(loose), "file"))
	}
	return []finding{found.fixedBy(c.optimizeFix())}
}

// pointFilters only informs: without a use, a column that skips badly is no fault.
func (c *checkup) pointFilters() (findings []finding, notices []fault.Notice) {
	snapshot, skipped := c.Snapshot, 0
	if len(snapshot.Files) == 0 {
		return nil, nil
	}
	for _, path := range snapshot.Schema.Leaves() {
		partitions := snapshot.PartitionColumns.Index(path[0]) >= 0
		if !partitions && !snapshot.Source.HasStats(path) {
			continue
		}
		if len(findings) >= maxMeasuredColumns && !partitions && filtersOn(c.counts, path) == 0 {
			skipped++
			continue
		}
		field, _, _ := snapshot.Schema.Find(path)
		skipping := c.sample.Skipping(path, field.Type.Kind)
		detail := fmt.Sprintf("a value opens %s, %s", units.Count(int64(math.Round(skipping.Files)), "file"), percent(skipping.Share))
		if skipping.Unbounded > 0 {
			detail += "; " + percent(skipping.Unbounded) + " have no bounds for it"
		}
		findings = append(findings, finding{check: "point_filter", subject: path.String(), status: statusOK, value: fewDigits(skipping.Share), detail: detail})
	}
	if c.sample.Partial() && findings != nil {
		notices = append(notices, fault.Noticef("point_filter is estimated from a sample of the files"))
	}
	if skipped > 0 {
		notices = append(notices, fault.Noticef("point_filter leaves out the last %s", units.Count(skipped, "column")))
	}
	return findings, notices
}

func (c *checkup) filterUse() []finding {
	var findings []finding
	for _, path := range c.Snapshot.Schema.Leaves() {
		count := filtersOn(c.counts, path)
		if count == 0 {
			continue
		}
		detail := fmt.Sprintf("%s filtered on it in the last %s", units.Count(count, "statement"), units.Period(table.FilterMemory))
		if !c.Snapshot.Source.HasStats(path) && c.Snapshot.PartitionColumns.Index(path[0]) < 0 {
			detail += ", but files keep no bounds for it"
		}
		findings = append(findings, finding{check: "filter_use", subject: path.String(), status: statusOK, value: float64(count), detail: detail})
	}
	return findings
}

func (c *checkup) orderAdvice() []finding {
	columns := c.advice.Columns
	if columns == nil {
		return nil
	}
	found := finding{
		check: "zorder", subject: strings.Join(plan.PathNames(columns), ", "), status: statusAdvice, value: float64(len(columns)), detail: c.advice.Reason,
	}
	return []finding{found.fixedBy(c.optimizeFix())}
}

// fewDigits keeps four digits of a fraction, so that a small share stays above zero.
func fewDigits(value float64) float64 {
	if value >= 1 {
		return math.Round(value*1000) / 1000
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64) // it reads what it wrote
	return short
}
