// Package metrics spells the outcome of runs in Prometheus's text format.
package metrics

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/render"
)

const lastSuccessName = "lakesql_last_success_timestamp_seconds"

// Metrics is what outlasts one run.
type Metrics struct {
	version            string
	lastSuccess        int64
	runs               map[journal.Outcome]int
	rewritten, deleted int64
}

var lastSuccessLine = regexp.MustCompile(`(?m)^` + lastSuccessName + ` (\d+)$`)

// New starts counting. The time of the last success carries over from the text
// that an earlier process wrote, so that it survives a failed run from cron.
func New(version string, earlier []byte) *Metrics {
	m := &Metrics{version: version, runs: map[journal.Outcome]int{}}
	if match := lastSuccessLine.FindSubmatch(earlier); match != nil {
		m.lastSuccess, _ = strconv.ParseInt(string(match[1]), 10, 64) // it is all digits
	}
	return m
}

// Add counts a run, and returns the text that describes it.
func (m *Metrics) Add(run *journal.Run) []byte {
	rewritten, deleted := run.Bytes()
	m.runs[run.Outcome()]++
	m.rewritten, m.deleted = m.rewritten+rewritten, m.deleted+deleted
	if run.Outcome() == journal.Done && !run.DryRun {
		m.lastSuccess = run.Ended.Unix()
	}
	var p page
	p.gauge("lakesql_build_info", "Always 1, with the version as a label.").add(1, "version", m.version)
	p.counter("lakesql_runs_total", "Runs of this process.").addOutcomes(m.runs)
	p.counter("lakesql_rewritten_bytes_total", "Bytes of data files that this process rewrote.").add(float64(m.rewritten))
	p.counter("lakesql_deleted_bytes_total", "Bytes that this process vacuumed or cleaned from logs.").add(float64(m.deleted))
	p.gauge(lastSuccessName, "When a run last ended with nothing failed or postponed, or 0.").add(float64(m.lastSuccess))
	p.addRun(run)
	p.addTables(run)
	return p.text()
}

func (p *page) addRun(run *journal.Run) {
	p.gauge("lakesql_last_run_timestamp_seconds", "When the last run ended.").add(float64(run.Ended.Unix()))
	p.gauge("lakesql_last_run_duration_seconds", "How long the last run took.").add(run.Ended.Sub(run.Started).Seconds())
	p.gauge("lakesql_last_run_exit_code", "The exit code of the last run.").add(float64(run.ExitCode))
	p.gauge("lakesql_last_run_postponed", "Tables, rows and statements that sat out the last run after failing.").add(float64(run.Postponed))
	p.gauge("lakesql_last_run_statements", "Statements of the last run.").addOutcomes(run.Statements)
	if len(run.Rows) > 0 {
		p.gauge("lakesql_last_run_rows", "Rows of --vars in the last run.").addOutcomes(run.Rows)
	}
	actions := p.gauge("lakesql_last_run_actions", "Maintenance actions of the last run.")
	files := p.gauge("lakesql_last_run_action_files", "Files that the last run's actions rewrote or deleted.")
	bytes := p.gauge("lakesql_last_run_action_bytes", "Bytes that the last run's actions rewrote or deleted.")
	for _, action := range run.Actions {
		labels := []string{"table", action.Table, "action", action.Kind, "outcome", string(action.Outcome)}
		if actions.add(1, labels...); action.Outcome == journal.Done || action.Outcome == journal.Planned {
			files.add(float64(action.Files), labels...)
			bytes.add(float64(action.Bytes), labels...)
		}
	}
}

func (p *page) addTables(run *journal.Run) {
	bytes := p.gauge("lakesql_table_bytes", "Bytes that a table occupies, by what they are kept for.")
	files := p.gauge("lakesql_table_files", "Files that a table occupies.")
	cost := p.gauge("lakesql_table_monthly_cost", "What a table's storage costs each month.")
	unreadable := p.gauge("lakesql_table_unreadable", "1 for a table whose storage could not be measured.")
	for name, storage := range run.Storage {
		if storage.Error != "" {
			unreadable.add(1, "table", name)
			continue
		}
		for i, part := range journal.Parts {
			bytes.add(float64(storage.Bytes[i]), "table", name, "part", part)
		}
		files.add(float64(storage.Files), "table", name)
		cost.add(storage.MonthlyCost, "table", name)
	}
	findings := p.gauge("lakesql_table_findings", "Findings of a table's health checks.")
	for name, health := range run.Health {
		findings.add(0, "table", name, "status", "advice")
		findings.add(0, "table", name, "status", "warning")
		for _, finding := range health {
			if finding.Status != "ok" {
				findings.add(1, "table", name, "status", finding.Status)
			}
		}
	}
}

// page is families of samples, in order.
type page []*family

type family struct {
	name, kind, help string
	// samples are keyed by their labels as spelled, so that no series comes twice.
	samples map[string]float64
}

func (p *page) gauge(name, help string) *family {
	*p = append(*p, &family{name, "gauge", help, map[string]float64{}})
	return (*p)[len(*p)-1]
}

func (p *page) counter(name, help string) *family {
	counter := p.gauge(name, help)
	counter.kind = "counter"
	return counter
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// add adds to the sample that has these labels, given as names and values in turn.
func (f *family) add(value float64, labels ...string) {
	var pairs []string
	for label := range slices.Chunk(labels, 2) {
		pairs = append(pairs, label[0]+`="`+labelEscaper.Replace(render.Printable(label[1]))+`"`)
	}
	spelled := ""
	if pairs != nil {
		spelled = "{" + strings.Join(pairs, ",") + "}"
	}
	f.samples[spelled] += value
}

// addOutcomes gives the outcomes that alerts ask about even at zero.
func (f *family) addOutcomes(counts map[journal.Outcome]int) {
	f.add(0, "outcome", string(journal.Done))
	f.add(0, "outcome", string(journal.Failed))
	for outcome, count := range counts {
		f.add(float64(count), "outcome", string(outcome))
	}
}

func (p *page) text() []byte {
	var text []byte
	for _, f := range *p {
		if len(f.samples) > 0 {
			text = fmt.Appendf(text, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", f.name, f.help, f.kind)
		}
		for _, labels := range slices.Sorted(maps.Keys(f.samples)) {
			text = fmt.Appendf(text, "%s%s %s\n", f.name, labels, strconv.FormatFloat(f.samples[labels], 'f', -1, 64))
		}
	}
	return text
}
