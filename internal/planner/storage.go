package planner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

var (
	shareType = table.DecimalOf(5, 4)
	costType  = table.DecimalOf(18, 4)

	storagePartColumns = table.Schema{
		table.Column("part", stringType),
		table.Column("files", longType),
		table.SizeColumn("size_bytes"),
		table.Column("share", shareType),
		table.Column("monthly_cost", costType),
	}
)

func (p *planner) describeStorage(ctx context.Context, statement *ast.DescribeStorage) (plan.Plan, error) {
	if statement.Retain != nil && *statement.Retain < 0 {
		return nil, fault.New("DELTA_VACUUM_RETENTION_PERIOD_NEGATIVE", "the retention period cannot be negative").
			WithNext("give RETAIN a period of 0 or more")
	}
	_, target, err := p.open(ctx, statement.Table, table.Latest)
	if err != nil {
		return nil, err
	}
	account, err := p.account(ctx, target, statement.Retain)
	if err != nil {
		return nil, fault.Locate(err, statement.Table.Pos)
	}
	p.notifyAll(account.Notices)
	total, rows := account.Total(), make([][]table.Value, len(account.Parts))
	for part, usage := range account.Parts {
		rows[part] = []table.Value{
			table.StringValue(table.Part(part).String()), table.IntValue(usage.Files), table.IntValue(usage.Bytes),
			rounded(float64(usage.Bytes)/float64(max(total.Bytes, 1)), shareType), p.monthlyCost(usage.Bytes),
		}
	}
	described := report("Describe the storage of "+target.String(), storagePartColumns, rows)
	described.Rows.Bars = "share"
	described.Rows.Summary, err = p.sumUpStorage(target, account, statement.Retain)
	return described, err
}

func (p *planner) account(ctx context.Context, target plan.Target, retain *time.Duration) (*table.Account, error) {
	return p.catalog.Account(ctx, catalog.VacuumRequest{
		Name: target.Name, Table: target.Table, Snapshot: target.Snapshot, Now: p.now, Retain: retain, Listed: p.listed,
	})
}

func (p *planner) sumUpStorage(target plan.Target, account *table.Account, retain *time.Duration) ([]fault.Notice, error) {
	retention, err := target.Snapshot.Source.Retention()
	if err != nil {
		return nil, err
	}
	period, vacuum := retention.Files, "VACUUM "+target.Name
	if retain != nil {
		period = *retain
		vacuum += " RETAIN " + strconv.FormatFloat(period.Hours(), 'f', -1, 64) + " HOURS"
	}
	summary := []fault.Notice{fault.Noticef("%s holds %s", target.Name, p.bill(account.Total()))}
	reclaimable := account.Parts[table.Reclaimable]
	if reclaimable.Files == 0 {
		return append(summary, fault.Noticef("nothing is reclaimable while past versions are kept %s", units.For(period))), nil
	}
	frees := catalog.Tally(reclaimable).String()
	if orphans := account.ReclaimableOrphans; orphans.Files > 0 {
		frees += ", with " + catalog.Tally(orphans).String() + " that no version names"
	}
	summary = append(summary, fault.Noticef("%s would free %s; versions that would stop being readable: %s", vacuum, frees, cmp.Or(account.EndedVersions, "none")))
	if period < retention.Files && settings.RetentionCheck.Get(p.settings) {
		summary = append(summary, fault.Noticef("the retention check refuses that VACUUM, since %s keeps past versions %s", retention.FilesProperty, units.For(retention.Files)))
	}
	return summary, nil
}

func (p *planner) bill(usage table.Usage) string {
	return fmt.Sprintf("%s, for %s a month at %v per GB",
		catalog.Tally(usage), p.monthlyCost(usage.Bytes).Text(costType, time.UTC), settings.StoragePrice.Get(p.settings))
}

func (p *planner) monthlyCost(bytes int64) table.Value {
	const gigabyte = 1 << 30
	return rounded(float64(bytes)/gigabyte*settings.StoragePrice.Get(p.settings), costType)
}

func rounded(number float64, decimal table.Type) table.Value {
	return table.DecimalValue(decimal128.FromI64(int64(math.Round(number * math.Pow10(int(decimal.Scale))))))
}

// tableAccount is one table's row of SHOW STORAGE.
type tableAccount struct {
	table.Account
	name, format string
	err          error
}

// overhead is all that the table holds beyond its present rows.
func (t *tableAccount) overhead() int64 { return t.Total().Bytes - t.Parts[table.Live].Bytes }

func (p *planner) showStorage(ctx context.Context, statement *ast.ShowStorage) (plan.Plan, error) {
	entries, err := p.catalog.List(ctx, statement.Scope)
	if err != nil {
		return nil, err
	}
	// Few at a time, since each holds a whole ledger.
	const tablesAtOnce = 4
	accounts := make([]*tableAccount, len(entries))
	err = parallel.For(ctx, tablesAtOnce, len(entries), func(ctx context.Context, i int) error {
		accounts[i] = p.accountFor(ctx, entries[i])
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(accounts, func(a, b *tableAccount) int { return cmp.Compare(b.overhead(), a.overhead()) })
	var lake table.Account
	rows, broken := make([][]table.Value, len(accounts)), 0
	for i, account := range accounts {
		if rows[i] = p.storageRow(account); account.err != nil {
			broken++
		}
		for part, usage := range account.Parts {
			lake.Parts[part].Files += usage.Files
			lake.Parts[part].Bytes += usage.Bytes
		}
		for _, notice := range account.Notices {
			p.notify(fault.Warningf("%s: %s", account.name, notice.Message))
		}
	}
	shown := report("Show the storage of "+units.Count(len(rows), "table"), storageColumns(), rows)
	shown.Rows.Bars, shown.Rows.Fit = "total_bytes", table.Fit{Spare: spareStorageColumns(lake), Below: "error"}
	shown.Rows.Summary = []fault.Notice{fault.Noticef("in all: %s; reclaimable: %s", p.bill(lake.Total()), catalog.Tally(lake.Parts[table.Reclaimable]))}
	if broken > 0 {
		shown.Rows.Summary = append(shown.Rows.Summary, fault.Warningf("that leaves out %s that could not be read; the column error says why", units.Count(broken, "table")))
	}
	return shown, nil
}

func (p *planner) accountFor(ctx context.Context, entry catalog.Entry) *tableAccount {
	source, err := p.catalog.Open(ctx, entry)
	if err != nil {
		return &tableAccount{name: entry.Name, err: err}
	}
	row := &tableAccount{name: entry.Name, format: source.Format()}
	target := plan.Target{Name: entry.Name, Table: source}
	if target.Snapshot, row.err = source.Snapshot(ctx, table.Latest); row.err != nil {
		return row
	}
	account, err := p.account(ctx, target, nil)
	if row.err = err; err == nil {
		row.Account = *account
	}
	return row
}

// spareStorageColumns keeps in view the parts that take the most room.
func spareStorageColumns(lake table.Account) []string {
	parts := make([]table.Part, len(lake.Parts))
	for i := range parts {
		parts[i] = table.Part(i)
	}
	slices.SortStableFunc(parts, func(a, b table.Part) int { return cmp.Compare(lake.Parts[a].Bytes, lake.Parts[b].Bytes) })
	spare := []string{"total_files", "format", "monthly_cost"}
	for _, part := range parts {
		spare = append(spare, part.String()+"_bytes")
	}
	return spare
}

func storageColumns() table.Schema {
	columns := append(stringColumns("table", "format"), table.SizeColumn("total_bytes"))
	for part := range len(table.Account{}.Parts) {
		columns = append(columns, table.SizeColumn(table.Part(part).String()+"_bytes"))
	}
	return append(columns, table.Column("total_files", longType), table.Column("monthly_cost", costType), table.Column("error", stringType))
}

func (p *planner) storageRow(account *tableAccount) []table.Value {
	total := account.Total()
	figures := []table.Value{table.IntValue(total.Bytes)}
	for _, usage := range account.Parts {
		figures = append(figures, table.IntValue(usage.Bytes))
	}
	figures, failure := append(figures, table.IntValue(total.Files), p.monthlyCost(total.Bytes)), table.Null
	if account.err != nil {
		clear(figures)
		failure = table.StringValue(strings.ReplaceAll(account.err.Error(), "\n  ", "; "))
	}
	return slices.Concat([]table.Value{table.StringValue(account.name), table.OptionalString(account.format)}, figures, []table.Value{failure})
}
