package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/planner/internal/health"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

var healthColumns = slices.Concat(stringColumns("check", "subject", "status"),
	table.Schema{table.Column("value", table.Of(table.Double))}, stringColumns("detail", "fix"))

type healthStatus string

const (
	statusOK      healthStatus = "ok"
	statusAdvice  healthStatus = "advice"
	statusWarning healthStatus = "warning"
)

func statusOf(advise, warn bool) healthStatus {
	switch {
	case warn:
		return statusWarning
	case advise:
		return statusAdvice
	default:
		return statusOK
	}
}

// finding is one row of DESCRIBE HEALTH.
type finding struct {
	check, subject string
	status         healthStatus
	value          float64
	detail, fix    string
}

// fixedBy gives a finding that needs it a statement, or the reason why none would run.
func (f finding) fixedBy(statement string, obstacle error) finding {
	switch {
	case f.status == statusOK:
	case obstacle != nil:
		f.detail += "; lakesql cannot fix it: " + fault.From(obstacle).Message
	default:
		f.fix = statement
	}
	return f
}

func (f finding) row() []table.Value {
	return []table.Value{
		table.StringValue(f.check), table.OptionalString(f.subject), table.StringValue(string(f.status)),
		table.FloatValue(f.value), table.StringValue(f.detail), table.OptionalString(f.fix),
	}
}

// checkup is what the checks of one table share.
type checkup struct {
	// Optimize holds the table and the sizes that OPTIMIZE would work to.
	*plan.Optimize
	// sqlName is the table's name in fixes.
	sqlName    string
	partitions [][]*table.File
	sample     *health.Sample
	counts     []table.FilterCount
	advice     orderAdvice
}

func (p *planner) describeHealth(ctx context.Context, statement *ast.DescribeHealth) (plan.Plan, error) {
	entry, target, err := p.open(ctx, statement.Table, table.Latest)
	if err != nil {
		return nil, err
	}
	c := &checkup{Optimize: &plan.Optimize{Target: target}, sqlName: spellTable(statement.Table)}
	files, err := scopeRewrite(c.Optimize, nil, p.env(), p.settings)
	if err != nil {
		return nil, err
	}
	c.partitions, c.sample, c.counts = byPartition(files), health.NewSample(files), p.filterCounts(ctx, target)
	c.advice = adviceFrom(target, c.counts, c.sample)

	sizes := c.fileSizes()
	filters, notices := c.pointFilters()
	findings := slices.Concat(sizes, []finding{c.smallFiles(), c.deletedRows(), c.missingStatistics()},
		c.checkpoint(), c.partitioning(), []finding{c.retention()}, c.clustering(), filters, c.filterUse(), c.orderAdvice())
	rows := make([][]table.Value, len(findings))
	for i, found := range findings {
		rows[i] = found.row()
	}
	described := report("Describe the health of "+target.String(), healthColumns, rows)
	described.Rows.Fit = table.Fit{Wrap: []string{"detail"}, Below: "fix", Restated: "value"}
	if len(sizes) > 0 {
		described.Rows.Bars, described.Rows.BarRows = "value", len(sizes)
	}
	if len(files) > 1 && !entry.Predictive(target.Snapshot.Properties).Enabled {
		notices = append(notices, fault.Noticef("for advice on the order of rows, have filters counted: ALTER TABLE %s ENABLE PREDICTIVE OPTIMIZATION", c.sqlName))
	}
	notices = append(notices, healthSummary(target.Name, findings))
	described.Rows.Summary = notices
	return described, nil
}

func healthSummary(name string, findings []finding) fault.Notice {
	byStatus := map[healthStatus]int{}
	for _, found := range findings {
		byStatus[found.status]++
	}
	var parts []string
	if count := byStatus[statusWarning]; count > 0 {
		parts = append(parts, units.Count(count, "warning"))
	}
	if count := byStatus[statusAdvice]; count > 0 {
		parts = append(parts, units.Count(count, "piece")+" of advice")
	}
	if parts == nil {
		return fault.Noticef("%s is healthy", name)
	}
	return fault.Noticef("%s has %s", name, strings.Join(parts, " and "))
}
