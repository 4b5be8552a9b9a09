package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/units"
	"github.com/lakesql/lakesql/internal/upkeep"
)

// segment is a stretch of a bar. Class picks its colour.
type segment struct {
	Class, Label string
	Size, Whole  int64
}

// Percent spells the segment's share for people.
func (s segment) Percent() string {
	percent := 100 * float64(s.Size) / float64(max(s.Whole, 1))
	if percent > 0 && percent < 1 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", percent)
}

type storageRow struct {
	journal.Storage
	Name string
	// Largest is the size of the largest table.
	Largest int64
}

// Parts returns a segment for each part that holds something.
func (r storageRow) Parts() (parts []segment) {
	for i, size := range r.Bytes {
		if size > 0 {
			parts = append(parts, segment{journal.Parts[i], units.Bytes(size), size, r.Total})
		}
	}
	return parts
}

func (r storageRow) part(name string) int64 { return r.Bytes[slices.Index(journal.Parts[:], name)] }

// Live is what the latest version reads.
func (r storageRow) Live() segment {
	return segment{Label: units.Bytes(r.part("live")), Size: r.part("live"), Whole: r.Total}
}

// Reclaimable is the part of that name.
func (r storageRow) Reclaimable() int64 { return r.part("reclaimable") }

// Orphaned is the part of that name.
func (r storageRow) Orphaned() int64 { return r.part("orphaned") }

type storageChart struct {
	Lake       storageRow
	Tables     int
	Rows       folded[storageRow]
	Unreadable []storageRow
}

// chartStorage puts first the tables that hold the most beyond their live data.
func chartStorage(run *journal.Run) storageChart {
	chart := storageChart{Tables: len(run.Storage)}
	var rows []storageRow
	var largest int64
	for _, name := range slices.Sorted(maps.Keys(run.Storage)) {
		row, lake := storageRow{Storage: run.Storage[name], Name: name}, &chart.Lake
		if row.Error != "" {
			chart.Unreadable = append(chart.Unreadable, row)
			continue
		}
		rows, largest = append(rows, row), max(largest, row.Total)
		lake.Total, lake.Files, lake.MonthlyCost = lake.Total+row.Total, lake.Files+row.Files, lake.MonthlyCost+row.MonthlyCost
		for i, size := range row.Bytes {
			lake.Bytes[i] += size
		}
	}
	for i := range rows {
		rows[i].Largest = largest
	}
	slices.SortStableFunc(rows, func(a, b storageRow) int { return cmp.Compare(b.Total-b.part("live"), a.Total-a.part("live")) })
	chart.Rows = fold(rows)
	return chart
}

// statuses are those of DESCRIBE HEALTH, the worst first.
var statuses = [...]string{"warning", "advice", "ok"}

const allWell = len(statuses) - 1

func severity(finding journal.Finding) int { return max(slices.Index(statuses[:], finding.Status), 0) }

// tally counts tables by their worst status.
type tally struct {
	Name   string
	Counts [len(statuses)]int64
	// Of is the number of tables that a full bar stands for.
	Of int64
}

// Parts returns a segment for each status that some table has.
func (t tally) Parts() (parts []segment) {
	for i, count := range t.Counts {
		if count > 0 {
			parts = append(parts, segment{statuses[i], units.Count(count, "table"), count, t.Of})
		}
	}
	return parts
}

func worstFirst(a, b tally) int {
	return cmp.Or(slices.Compare(b.Counts[:allWell], a.Counts[:allWell]), cmp.Compare(a.Name, b.Name))
}

type healthRow struct {
	tally
	Findings []journal.Finding
}

type healthChart struct {
	Lake   tally
	Checks []tally
	Rows   folded[healthRow]
}

func chartHealth(run *journal.Run) (chart healthChart) {
	chart.Lake.Of = int64(len(run.Health))
	checks := map[string]tally{}
	var rows []healthRow
	for name, findings := range run.Health {
		row, worst := healthRow{tally: tally{Name: name}}, map[string]int{}
		for _, finding := range findings {
			if earlier, seen := worst[finding.Check]; !seen || severity(finding) < earlier {
				worst[finding.Check] = severity(finding)
			}
			if severity(finding) != allWell {
				row.Counts[severity(finding)]++
				row.Findings = append(row.Findings, finding)
			}
		}
		for check, status := range worst {
			counted := tally{check, checks[check].Counts, chart.Lake.Of}
			counted.Counts[status]++
			checks[check] = counted
		}
		if row.Findings == nil {
			chart.Lake.Counts[allWell]++
			continue
		}
		slices.SortStableFunc(row.Findings, func(a, b journal.Finding) int { return severity(a) - severity(b) })
		chart.Lake.Counts[severity(row.Findings[0])]++
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b healthRow) int {
		// Among tables that are as badly off, the larger matters more.
		return cmp.Or(severity(a.Findings[0])-severity(b.Findings[0]), cmp.Compare(run.Storage[b.Name].Total, run.Storage[a.Name].Total), worstFirst(a.tally, b.tally))
	})
	chart.Checks, chart.Rows = slices.SortedFunc(maps.Values(checks), worstFirst), fold(rows)
	return chart
}

type actionRow struct {
	journal.Action
	// Times counts the actions that a sum is of, and Largest is the size that a full bar stands for.
	Times   int
	Largest int64
}

// Deletes is for the page, which colours such work apart.
func (r actionRow) Deletes() bool { return upkeep.Deletes(r.Kind) }

type actionChart struct {
	// Sums has a row for each kind of action that was done or planned.
	Sums    []actionRow
	Rows    folded[actionRow]
	Skipped []actionRow
}

// chartActions lists failures first, and then the largest work.
func chartActions(run *journal.Run) (chart actionChart) {
	var rows []actionRow
	for _, action := range run.Actions {
		if action.Outcome == journal.Skipped {
			chart.Skipped = append(chart.Skipped, actionRow{Action: action})
			continue
		}
		if rows = append(rows, actionRow{Action: action}); !went(action) {
			continue
		}
		i := slices.IndexFunc(chart.Sums, func(sum actionRow) bool { return sum.Kind == action.Kind && sum.Outcome == action.Outcome })
		if i < 0 {
			i, chart.Sums = len(chart.Sums), append(chart.Sums, actionRow{Action: journal.Action{Kind: action.Kind, Outcome: action.Outcome}})
		}
		sum := &chart.Sums[i]
		sum.Times, sum.Files, sum.Bytes = sum.Times+1, sum.Files+action.Files, sum.Bytes+action.Bytes
	}
	order := func(a, b actionRow) int {
		switch {
		case went(a.Action) == went(b.Action):
			return cmp.Compare(b.Bytes, a.Bytes)
		case went(a.Action):
			return 1
		default:
			return -1
		}
	}
	slices.SortStableFunc(rows, order)
	slices.SortStableFunc(chart.Sums, order)
	for i := range chart.Sums {
		chart.Sums[i].Largest = chart.Sums[0].Bytes
	}
	chart.Rows = fold(rows)
	return chart
}

func went(action journal.Action) bool {
	return action.Outcome == journal.Done || action.Outcome == journal.Planned
}
