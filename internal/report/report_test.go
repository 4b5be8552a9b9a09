package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/journal"
)

func TestLargeLakeShowsTheWorstFirst(t *testing.T) {
	run := journal.NewRun(1, time.Unix(0, 0))
	for i := range int64(200) {
		name := fmt.Sprintf("t%03d", i)
		run.Storage[name] = journal.Storage{Bytes: [8]int64{0: 1 << 30, 3: i << 30}, Total: (1 + i) << 30, MonthlyCost: 10}
		run.Health[name] = []journal.Finding{{Check: "small_files", Status: "ok"}}
		run.Actions = append(run.Actions, journal.Action{Table: name, Kind: "vacuum", Outcome: journal.Done, Files: 1, Bytes: 1 << 20})
	}
	run.Health["t007"] = append(run.Health["t007"], journal.Finding{Check: "small_files", Status: "warning", Fix: "OPTIMIZE t007"})
	run.Actions = append(run.Actions, journal.Action{Table: "broken", Kind: "compact", Outcome: journal.Failed})
	report := New("1.0", "/lake")
	report.runs = make([]pastRun, keptRuns)
	html, err := report.Add(run)
	if err != nil {
		t.Fatal(err)
	}
	page := string(html)
	rest := page
	for _, want := range []string{
		"in 200 tables", "2,000.00", "<b>200 MiB</b>", "t199", "width:99.50%", "t188", "188 more tables", "t187", "t000",
		"1 with warnings", "<code>OPTIMIZE t007</code>", "broken", "t000", "189 more actions", "The last 48 runs",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing, or out of order", want)
		}
	}
	for _, unwanted := range []string{"<script", "src=", "url(", "//", "ZgotmplZ"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
}
