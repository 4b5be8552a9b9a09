package shell

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/table"
)

// fakeSession acts out "SET behaviour". Any other statement gives one row.
type fakeSession struct {
	ran     []string
	refusal error
	cancel  context.CancelFunc
}

func (f *fakeSession) Check([]grammar.Statement) error { return f.refusal }
func (f *fakeSession) Close()                          {}
func (f *fakeSession) TimeZone() *time.Location        { return time.UTC }

func (f *fakeSession) Status(context.Context) (engine.Status, error)    { return engine.Status{}, nil }
func (f *fakeSession) CheckOutsideTables(context.Context, string) error { return nil }

func (f *fakeSession) Identify(_ context.Context, name ast.TableName) (fullName, location string) {
	return name.String(), ""
}

func (f *fakeSession) IdentifyCall(context.Context, *ast.CallProcedure) (fullName string, dryRun bool) {
	return "", false
}

func (f *fakeSession) Names() engine.Names { return nil }

func (f *fakeSession) Execute(_ context.Context, statement grammar.Statement) (table.Rows, error) {
	schema := table.Schema{table.Column("n", table.Of(table.Long))}
	row := []table.Value{table.IntValue(1)}
	set, ok := statement.(*ast.Set)
	if !ok {
		f.ran = append(f.ran, strings.TrimSpace(statement.Position().LineText))
		return table.RowsOf(schema, row), nil
	}
	f.ran = append(f.ran, set.Key)
	kinds := map[string]fault.Kind{"failed": fault.Failed, "usage": fault.Usage, "refused": fault.Refused, "conflict": fault.Conflict}
	if kind, ok := kinds[set.Key]; ok {
		return table.Rows{}, fault.New("ACTED", "it went wrong").WithKind(kind)
	}
	switch set.Key {
	case "panic":
		return table.Rows{Schema: schema, Batches: func(func(arrow.RecordBatch, error) bool) { panic("boom") }}, nil
	case "cancel":
		f.cancel()
	case "endless":
		return table.Rows{Schema: schema, Batches: func(yield func(arrow.RecordBatch, error) bool) {
			for yield(table.NewBatch(schema, row), nil) {
				f.cancel()
			}
		}}, nil
	}
	return table.Rows{}, nil
}

type fixture struct {
	*Shell
	fake          *fakeSession
	out, messages strings.Builder
}

func newFixture(config Config) *fixture {
	f := &fixture{fake: &fakeSession{}}
	config.Format = render.CSV
	f.Shell = &Shell{config: config, session: f.fake, console: NewConsole(Stream{Writer: &f.out}, Stream{Writer: &f.messages})}
	f.start = func() (session, error) { return f.fake, nil }
	return f
}

func (f *fixture) runScripts(t *testing.T, texts ...string) int {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.fake.cancel = cancel
	var scripts []Script
	for i, text := range texts {
		scripts = append(scripts, Script{Name: string(rune('a'+i)) + ".sql", Text: []byte(text)})
	}
	return f.Run(ctx, Job{Scripts: scripts})
}

func TestExitCodeAndWhatRuns(t *testing.T) {
	for _, c := range []struct {
		script string
		goOn   bool
		code   int
		ran    string
	}{
		{"", false, 0, ""},
		{"SET a; SET b", false, 0, "a b"},
		{"SET failed; SET b", false, 1, "failed"},
		{"SET refused; SET b", false, 3, "refused"},
		{"SET a; SET conflict; SET b", false, 4, "a conflict"},
		{"SET usage; SET b", false, 2, "usage"},
		{"SET a; SET usage", false, 1, "a usage"},
		{"SET usage; SET b", true, 1, "usage b"},
		{"SET conflict; SET b; SET conflict", true, 4, "conflict b conflict"},
		{"SET conflict; SET refused; SET conflict", true, 1, "conflict refused conflict"},
		{"SET a; SELEC 1", true, 2, ""},
		{"SET panic; SET b", false, 1, "panic"},
		{"SET failed; SET cancel; SET b; SET c", true, 130, "failed cancel"},
		{"SET endless; SET b", true, 130, "endless"},
		{"SET cancel", false, 0, "cancel"},
	} {
		f := newFixture(Config{ContinueOnError: c.goOn})
		if code, ran := f.runScripts(t, c.script), strings.Join(f.fake.ran, " "); code != c.code || ran != c.ran {
			t.Errorf("%q, going on %v: exit %d after %q, want %d after %q\n%s", c.script, c.goOn, code, ran, c.code, c.ran, &f.messages)
		}
	}
}

func TestNothingRunsUnlessEveryScriptMay(t *testing.T) {
	f := newFixture(Config{})
	if code := f.runScripts(t, "SET a", "\nSELEC 1"); code != 2 || f.fake.ran != nil || !strings.HasPrefix(f.messages.String(), "b.sql:2:1: error: [") {
		t.Errorf("exit %d after %q: %s", code, f.fake.ran, &f.messages)
	}
	f = newFixture(Config{})
	f.fake.refusal = fault.New("READ_ONLY", "no").WithKind(fault.Refused)
	if code := f.runScripts(t, "SET a"); code != 3 || f.fake.ran != nil {
		t.Errorf("exit %d after %q", code, f.fake.ran)
	}
}

func TestFailureNamesItsStatementAndWhatWasSkipped(t *testing.T) {
	f := newFixture(Config{})
	f.runScripts(t, "SELECT 1;\n  SET failed;\nSET b", "SET c")
	want := "a.sql:2:3: error: [ACTED] it went wrong\n  2 |   SET failed;\n    |   ^\nnotice: stopped; 2 later statements did not run\n"
	if f.messages.String() != want || f.out.String() != "n\n1\n" {
		t.Errorf("rows %q, messages:\n%s", &f.out, &f.messages)
	}
}

func TestPanicIsAnInternalErrorWithItsTrace(t *testing.T) {
	f := newFixture(Config{})
	f.runScripts(t, "SET panic")
	for _, want := range []string{"a.sql:1:1: error: [INTERNAL_ERROR]", "cause: boom", "script_test.go"} {
		if !strings.Contains(f.messages.String(), want) {
			t.Errorf("no %q in:\n%s", want, &f.messages)
		}
	}
}

func TestClosedPipeIsQuietUnlessWorkIsLeftUndone(t *testing.T) {
	for script, want := range map[string]int{"SELECT 1;\nSELECT 2": 0, "SELECT 1;\nOPTIMIZE t": 1} {
		reader, writer := io.Pipe()
		if err := reader.Close(); err != nil {
			t.Fatal(err)
		}
		f := newFixture(Config{ContinueOnError: true})
		f.console.out.Writer = writer
		code := f.runScripts(t, script)
		if code != want || (f.messages.Len() == 0) != (want == 0) || !slices.Equal(f.fake.ran, []string{"SELECT 1;"}) {
			t.Errorf("%q: exit %d after %q: %s", script, code, f.fake.ran, &f.messages)
		}
	}
}
