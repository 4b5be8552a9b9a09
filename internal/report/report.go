// Package report draws a run as one web page: the lake's storage, its health and
// what was done. The page has no script and fetches nothing.
package report

import (
	"bytes"
	_ "embed" // the page's template
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/units"
)

var (
	//go:embed page.html
	pageText string
	//go:embed page.css
	styleText string
)

const (
	// shownRows is the length of a list before the rest is folded away.
	shownRows = 12
	keptRuns  = 48
)

// Report remembers the earlier runs of a process.
type Report struct {
	version, lake string
	runs          []pastRun
}

type pastRun struct {
	Ended              time.Time
	Outcome            journal.Outcome
	Rewritten, Deleted int64
}

// New returns a report of no runs. Lake says where the tables are.
func New(version, lake string) *Report { return &Report{version: version, lake: lake} }

// page is what the template draws.
type page struct {
	Version, Lake string
	Style         template.CSS
	Run           *journal.Run
	Took          time.Duration
	pastRun
	Storage storageChart
	Health  healthChart
	Actions actionChart
	// Runs are the recent ones, and Busiest the most bytes that one of them handled.
	Runs    []pastRun
	Busiest int64
}

// Add returns the page for a run.
func (r *Report) Add(run *journal.Run) ([]byte, error) {
	latest := pastRun{Ended: run.Ended, Outcome: run.Outcome()}
	latest.Rewritten, latest.Deleted = run.Bytes()
	r.runs = append(r.runs[max(len(r.runs)+1-keptRuns, 0):], latest)
	drawn := page{
		Version: r.version, Lake: r.lake, Style: template.CSS(styleText), Run: run, Took: run.Ended.Sub(run.Started).Round(time.Millisecond), pastRun: latest,
		Storage: chartStorage(run), Health: chartHealth(run), Actions: chartActions(run), Runs: r.runs,
	}
	for _, past := range r.runs {
		drawn.Busiest = max(drawn.Busiest, past.Rewritten+past.Deleted)
	}
	prefix := sharedCatalog(run)
	layout, err := template.New("page").Funcs(template.FuncMap{
		"text":    render.Printable,
		"bytes":   units.Bytes,
		"comma":   humanize.Comma,
		"count":   units.Count[int],
		"money":   money,
		"table":   func(name string) string { return render.Printable(strings.TrimPrefix(name, prefix)) },
		"instant": func(instant time.Time) string { return units.Instant(instant, time.UTC) },
		"share":   share,
		"words":   func(name string) string { return render.Printable(strings.ReplaceAll(name, "_", " ")) },
	}).Parse(pageText)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = layout.Execute(&html, drawn)
	return html.Bytes(), err
}

// sharedCatalog returns the catalog and dot with which every table's name starts, if there is one.
func sharedCatalog(run *journal.Run) (prefix string) {
	for name := range run.Storage {
		catalog, _, _ := strings.Cut(name, ".")
		if prefix != "" && prefix != catalog+"." || strings.ContainsAny(catalog, "`'/") {
			return ""
		}
		prefix = catalog + "."
	}
	return prefix
}

func money(amount float64) string {
	if amount > 0 && amount < 0.01 {
		return "<0.01"
	}
	return humanize.FormatFloat("#,###.##", amount)
}

// share spells a percentage for CSS.
func share(part, whole int64) string {
	return fmt.Sprintf("%.2f", 100*float64(part)/float64(max(whole, 1)))
}

// folded is a list whose tail is shown on request.
type folded[Row any] struct{ First, Rest []Row }

func fold[Row any](rows []Row) folded[Row] {
	if len(rows) <= shownRows+3 {
		return folded[Row]{First: rows}
	}
	return folded[Row]{rows[:shownRows], rows[shownRows:]}
}
