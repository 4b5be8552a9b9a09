package shell

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/secret"
)

func TestErrorLayout(t *testing.T) {
	f := newFixture(Config{})
	f.console.Fail(fault.New("CLASS", "no \x1b[31mcolumn").WithCause(errors.New("one\ntwo")).WithState("same").WithNext("retry").
		At(fault.Position{File: "a\r.sql", Line: 12, Column: 11, LineText: "\tSELECT 日 x\a"}))
	want := `a\r.sql:12:11: error: [CLASS] no \x1b[31mcolumn
  12 |     SELECT 日 x\a
     |               ^
  cause: one\ntwo
  state: same
  next:  retry
`
	if f.messages.String() != want {
		t.Errorf("got\n%swant\n%s", &f.messages, want)
	}
}

func TestATerminalBreaksAnErrorBetweenWords(t *testing.T) {
	var screen strings.Builder
	stream := Stream{Writer: &screen, Terminal: true, Measure: func() int { return 30 }}
	NewConsole(stream, stream).Fail(fault.New("CLASS", "the period is much too short").WithNext("first SET a.setting.to.copy = false"))
	want := `error: [CLASS] the period is
  much too short
  next:  first SET
         a.setting.to.copy =
         false
`
	if screen.String() != want {
		t.Errorf("got\n%swant\n%s", &screen, want)
	}
}

func TestExcerptKeepsTheCaretOnItsCharacter(t *testing.T) {
	side := rapid.StringOfN(rapid.RuneFrom([]rune("ab 日\t\x1b")), 0, 300, -1)
	rapid.Check(t, func(r *rapid.T) {
		before, after, width := side.Draw(r, "before"), side.Draw(r, "after"), rapid.IntRange(20, 120).Draw(r, "width")
		text, caret := excerpt(before+"#"+after, len([]rune(before))+1, width)
		if shown, _, ok := strings.Cut(text, "#"); !ok || render.Width(shown) != caret || render.Width(text) > width {
			r.Fatalf("%q with the caret at %d", text, caret)
		}
	})
	if text, caret := excerpt(strings.Repeat("a", 50)+"#"+strings.Repeat("b", 50), 51, 20); text != "…aaaaaaaaa#bbbbbbbb…" || caret != 10 {
		t.Errorf("a long line: %q, %d", text, caret)
	}
	if text, caret := excerpt("SELECT", 7, 20); text != "SELECT" || caret != 6 {
		t.Errorf("the end of a line: %q, %d", text, caret)
	}
}

func TestWhatMayHoldASecret(t *testing.T) {
	for text, want := range map[string]bool{
		"SET fs.s3a.secret.key = abc":                                   true,
		"set fs.azure.account.key.acct.dfs.core.windows.net=abc":        true,
		"STE spark.hadoop.fs.s3a.access.key=abc":                        true,
		"SET spark.my.apiKey\n= abc":                                    true,
		"CREATE CATALOG c USING iceberg (token 'abc')":                  true,
		"CREATE CATALOG c USING iceberg OPTIONS (uri 'https://abc@h')":  true,
		"CREATE CATALOG c USING iceberg OPTIONS (uri 'https://h')":      false,
		"SET aws_session_token = abc":                                   true,
		"ALTER TABLE t SET TBLPROPERTIES ('Password' = 'abc')":          true,
		`%%configure {"conf": {"spark.x.clientSecret": "abc"}}`:         true,
		`  "spark.x.token": "abc",`:                                     true,
		"VACUUM 's3://id:abc@bucket/t'":                                 true,
		"VACUUM 'https://a.blob.core.windows.net/t?sv=1&sig=abc'":       true,
		"SELECT key, token FROM t WHERE t.key = 1":                      false,
		"OPTIMIZE t ZORDER BY (customer_key)":                           false,
		"SET spark.sql.session.timeZone = Asia/Turkey":                  false,
		"VACUUM 'abfss://container@account.dfs.core.windows.net/t'":     false,
		"ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnly' = 'true')": false,
	} {
		if secret.MayBeIn(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestErrorsDoNotEchoSecrets(t *testing.T) {
	const split = "SELECT 1;\nALTER TABLE t SET TBLPROPERTIES ('password' =\n  'x' hunter2)"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(split, ""), "\x00") + "\x00"
	for _, script := range []string{"SET failed; SET fs.s3a.secret.key = hunter2", split, utf16, strings.ReplaceAll(split, "\n", "\r")} {
		f := newFixture(Config{})
		if code := f.runScripts(t, script); code == 0 || strings.Contains(f.messages.String(), "hunter2") || !strings.Contains(f.messages.String(), "not shown") {
			t.Errorf("%q: exit %d:\n%s", script, code, &f.messages)
		}
	}
	f := newFixture(Config{})
	if f.runScripts(t, "SET fs.s3a.secret.key = hunter2;\nSELEC 1"); !strings.Contains(f.messages.String(), "2 | SELEC 1") {
		t.Errorf("the statement after a secret is hidden:\n%s", &f.messages)
	}
}

func TestQuietKeepsWarnings(t *testing.T) {
	f := newFixture(Config{})
	f.console.Quiet = true
	f.console.notify(fault.Noticef("fine"))
	f.console.notify(fault.Warningf("risky\x1b"))
	if got := f.messages.String(); got != "warning: risky\\x1b\n" {
		t.Errorf("got %q", got)
	}
}

func TestAQuietWarningNamesItsRow(t *testing.T) {
	f := newFixture(Config{})
	f.console.Quiet, f.console.row = true, "tables.csv:3"
	f.console.notify(fault.Warningf("risky"))
	f.console.notify(fault.Warningf("tables.csv:3 sits out"))
	if got := f.messages.String(); got != "warning: for tables.csv:3: risky\nwarning: tables.csv:3 sits out\n" {
		t.Errorf("got %q", got)
	}
}

// liveConsole returns a terminal, and a function that reports progress after a
// wait and returns all that was drawn since its last call.
func liveConsole(width int) (*Console, func(time.Duration, executor.Progress) string) {
	var screen strings.Builder
	stream := Stream{Writer: &screen, Terminal: true, Live: true, Measure: func() int { return width }}
	console, now := NewConsole(stream, stream), time.Unix(0, 0)
	console.now = func() time.Time { return now }
	return console, func(wait time.Duration, progress executor.Progress) string {
		defer screen.Reset()
		now = now.Add(wait)
		console.showProgress(progress)
		return screen.String()
	}
}

func TestProgressAppearsOnlyForWorkThatLasts(t *testing.T) {
	console, after := liveConsole(80)
	half := executor.Progress{Task: "compacting", Done: 1 << 20, Total: 2 << 20, Bytes: true}
	const drawn = eraseLine + "compacting 50% |██████████          | 1.0 MiB of 2.0 MiB, "
	expect := func(got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect(after(0, half)+after(progressDelay/2, half), "")
	expect(after(time.Second, half), drawn+"1s")
	expect(after(progressInterval/2, half), "")
	expect(after(time.Second, executor.Progress{Task: "another", Finished: true}), "")
	console.notify(fault.Noticef("hello"))
	expect(after(0, half), eraseLine+"notice: hello\n"+drawn+"2s")
	expect(after(0, executor.Progress{Task: "compacting", Finished: true}), eraseLine)

	listing := executor.Progress{Task: "listing", Done: 1200}
	expect(after(0, listing)+after(time.Second, listing), eraseLine+"listing 1,200, 1s")
	if _, err := io.WriteString(console.results(), "rows"); err != nil {
		t.Fatal(err)
	}
	expect(after(time.Second, listing), eraseLine+"rows")
}

func TestProgressFitsANarrowTerminal(t *testing.T) {
	_, after := liveConsole(20)
	task := executor.Progress{Task: "compacting a table with a long name", Done: 9, Total: 4}
	if got := strings.TrimPrefix(after(0, task)+after(time.Second, task), eraseLine); render.Width(got) != 19 || !strings.HasSuffix(got, "9 of 4, 1s") {
		t.Errorf("got %q", got)
	}
}

func TestNoProgressWhenQuietOrRedirected(t *testing.T) {
	for _, silence := range []func(*Console){func(c *Console) { c.Quiet = true }, func(c *Console) { c.messages.Live = false }} {
		console, after := liveConsole(80)
		silence(console)
		if got := after(0, executor.Progress{Task: "x"}) + after(time.Minute, executor.Progress{Task: "x"}); got != "" {
			t.Errorf("got %q", got)
		}
	}
}

func TestProgressShowsANameAsText(t *testing.T) {
	var screen strings.Builder
	console, clock := NewConsole(Stream{}, Stream{Writer: &screen, Live: true}), &fakeClock{}
	console.now = clock.Now
	for range 2 {
		console.showProgress(executor.Progress{Task: "Vacuuming a\x1b[2J\nb", Done: 1})
		clock.Sleep(t.Context(), time.Second)
	}
	if want := eraseLine + `Vacuuming a\x1b[2J\nb 1, 1s`; screen.String() != want {
		t.Errorf("got %q, want %q", &screen, want)
	}
}
