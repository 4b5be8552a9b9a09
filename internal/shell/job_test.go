package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/table"
)

// fakeClock sleeps in no time, and always draws half the jitter.
type fakeClock struct{ now time.Time }

func (c *fakeClock) Now() time.Time                                { return c.now }
func (c *fakeClock) Sleep(_ context.Context, period time.Duration) { c.now = c.now.Add(period) }
func (c *fakeClock) Jitter(most time.Duration) time.Duration       { return most / 2 }

// repeat runs a job hourly until it has had so many runs, and returns them with what each ran.
func (f *fixture) repeat(t *testing.T, job Job, count int) (runs []*journal.Run, ran string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var each []string
	job.Every, job.Clock = time.Hour, &fakeClock{time.Unix(0, 0)}
	job.Publishers = append(job.Publishers, func(run *journal.Run) error {
		each, f.fake.ran = append(each, strings.Join(f.fake.ran, " ")), nil
		if runs = append(runs, run); len(runs) == count {
			cancel()
		}
		return nil
	})
	if code := f.Run(ctx, job); code != 0 {
		t.Errorf("exit %d: %s", code, &f.messages)
	}
	return runs, strings.Join(each, "|")
}

func scriptOf(text string) []Script { return []Script{{Name: "a.sql", Text: []byte(text)}} }

func TestWhatKeepsFailingSitsOutRuns(t *testing.T) {
	for _, c := range []struct {
		script, fleet string
		goOn          bool
		want          string
	}{
		// What follows a postponed statement runs only if it would have after its failure.
		{"SET a; SET failed; SET b", "", false, "a failed|a failed|a|a failed|a|a|a|a failed"},
		{"SET failed; SET b", "", true, "failed b|failed b|b|failed b|b|b|b|failed b"},
		{"SET conflict", "", false, "conflict|conflict|conflict|conflict|conflict|conflict|conflict|conflict"},
		{"SET ${x}", "x\nfailed\nb\n", false, "failed b|failed b|b|failed b|b|b|b|failed b"},
	} {
		job := Job{Scripts: scriptOf(c.script)}
		if c.fleet != "" {
			job.Fleet = &Script{Name: "f.csv", Text: []byte(c.fleet)}
		}
		runs, ran := newFixture(Config{ContinueOnError: c.goOn}).repeat(t, job, 8)
		if ran != c.want || slices.ContainsFunc(runs, func(run *journal.Run) bool { return run.Outcome() == journal.Done }) {
			t.Errorf("%s ran %s, want %s and no success", c.script, ran, c.want)
		}
	}
}

// maintainer acts out a MAINTAIN of two tables, one of which fails thrice.
type maintainer struct {
	*fixture
	*fakeSession
	failures int
}

func (m *maintainer) Execute(context.Context, grammar.Statement) (table.Rows, error) {
	text := table.Of(table.String)
	schema := table.Schema{table.Column("table", text), table.Column("outcome", text)}
	return table.Rows{Schema: schema, Batches: func(yield func(arrow.RecordBatch, error) bool) {
		var failure error
		for _, name := range []string{"bad", "good"} {
			outcome := "skipped"
			if m.postpone(name) == "" {
				if outcome, m.ran = "done", append(m.ran, name); name == "bad" && m.failures < 3 {
					outcome, failure = "failed", fault.New("MAINTAIN_FAILED", "a table failed")
					m.failures++
				}
			}
			yield(table.NewBatch(schema, []table.Value{table.StringValue(name), table.StringValue(outcome)}), nil)
		}
		if failure != nil {
			yield(nil, failure)
		}
	}}, nil
}

func TestOnlyTheFailingTableOfMaintainSitsOut(t *testing.T) {
	f := newFixture(Config{})
	m := &maintainer{fixture: f, fakeSession: f.fake}
	f.start = func() (session, error) { return m, nil }
	runs, ran := f.repeat(t, Job{Scripts: scriptOf("MAINTAIN")}, 9)
	if want := "bad good|bad good|good|bad good|good|good|good|bad good|bad good"; ran != want {
		t.Errorf("ran %s, want %s", ran, want)
	}
	var outcomes []journal.Outcome
	for _, run := range runs {
		outcomes = append(outcomes, run.Outcome())
	}
	if got := fmt.Sprint(outcomes); got != "[failed failed postponed failed postponed postponed postponed done done]" {
		t.Error(got)
	}
	if !strings.Contains(f.messages.String(), "warning: bad is postponed after 3 failures in a row; it is tried again in 3 runs") {
		t.Error(&f.messages)
	}
}

func TestRunsKeepToTheIntervalAndOutliveAFailedPublisher(t *testing.T) {
	failing := func(*journal.Run) error { return fault.New("OUTPUT_FAILED", "disk full") }
	runs, _ := newFixture(Config{}).repeat(t, Job{Scripts: scriptOf("SET a"), Publishers: []func(*journal.Run) error{failing}}, 3)
	for i, minutes := range []int64{0, 63, 123} {
		if run := runs[i]; run.Started.Unix() != 60*minutes || run.Number != i+1 || run.ExitCode != 1 {
			t.Errorf("run %d: %+v", i+1, run)
		}
	}
}

func TestInterruptionSkipsTheOtherRows(t *testing.T) {
	f := newFixture(Config{})
	ctx, cancel := context.WithCancel(t.Context())
	f.fake.cancel = cancel
	code := f.Run(ctx, Job{Scripts: scriptOf("SET ${x}"), Fleet: &Script{Name: "f.csv", Text: []byte("x\nfailed\nendless\nb")}})
	if code != 130 || !strings.Contains(f.messages.String(), "3 rows of f.csv: 0 done, 1 failed, 1 interrupted, 1 skipped") {
		t.Errorf("exit %d: %s", code, &f.messages)
	}
}

func TestNamesAreReadBack(t *testing.T) {
	for _, name := range []ast.TableName{{Parts: []string{"main", "a.b", "`${x}\n"}}, {Path: "/lake/it's ${x}"}} {
		if got, ok := parseTableName(name.String()); !ok || got.Path != name.Path || !slices.Equal(got.Parts, name.Parts) {
			t.Errorf("%s came back as %s", name, got)
		}
	}
}
