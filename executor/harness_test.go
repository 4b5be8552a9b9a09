package executor

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/s3test"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	day             = 24 * time.Hour
	disableCheckSQL = "SET spark.databricks.delta.retentionDurationCheck.enabled = false"
)

// fakeClock stands still, except that each statement takes a second.
type fakeClock struct {
	micros atomic.Int64
	// live makes it the system's, for tables that iceberg-go dates too.
	live bool
}

func (c *fakeClock) now() time.Time {
	if c.live {
		return time.Now().UTC()
	}
	return time.UnixMicro(c.micros.Load()).UTC()
}

func (c *fakeClock) set(instant time.Time)    { c.micros.Store(instant.UnixMicro()) }
func (c *fakeClock) advance(by time.Duration) { c.micros.Add(by.Microseconds()) }

// lake is a session on a temporary warehouse with a fake clock.
type lake struct {
	t       testing.TB
	dir     string
	clock   *fakeClock
	session *Session
	// bucket, if set, holds the warehouse in place of dir.
	bucket *s3test.Server
	// notices are those of the last script, its summaries included.
	notices []string
	// opening is a script with which each further session starts.
	opening string
}

func newLake(t testing.TB) *lake {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	first := &lake{t: t, dir: filepath.ToSlash(dir), clock: &fakeClock{}}
	first.clock.set(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	return first.reopen(Config{}, nil)
}

// reopen starts another session on the same warehouse and clock, with its store
// wrapped if wrap is set.
func (l *lake) reopen(config Config, wrap func(storage.Store) storage.Store) *lake {
	l.t.Helper()
	other := &lake{t: l.t, dir: l.dir, clock: l.clock, bucket: l.bucket, opening: l.opening}
	if config.Warehouse, config.Now = l.dir, l.clock.now; l.bucket != nil {
		config.Warehouse = bucketWarehouse
	}
	config.Notify = func(notice Notice) { other.notices = append(other.notices, notice.String()) }
	var err error
	other.session, err = newSession(config, func(store storage.Store) storage.Store {
		store.(*storage.Local).SkipSync = true
		if wrap == nil {
			return store
		}
		return wrap(store)
	})
	l.must(err)
	if l.opening != "" {
		other.run(l.opening)
	}
	return other
}

// answer is a statement's whole result, as text.
type answer struct {
	columns []string
	rows    [][]string
	summary []string
}

// column returns the cells of one column.
func (a answer) column(name string) []string {
	index, cells := slices.Index(a.columns, name), make([]string, len(a.rows))
	for i, row := range a.rows {
		cells[i] = row[index]
	}
	return cells
}

// lines returns each row with its cells parted by " | ".
func (a answer) lines() []string {
	lines := make([]string, len(a.rows))
	for i, row := range a.rows {
		lines[i] = strings.Join(row, " | ")
	}
	return lines
}

// try runs a script up to its first error, and returns the last answer.
func (l *lake) try(ctx context.Context, script string) (last answer, err error) {
	l.notices = nil
	statements, err := grammar.Parse([]byte(script), grammar.Options{})
	for _, statement := range statements {
		if last, err = l.execute(ctx, statement); err != nil {
			break
		}
		l.notices = append(l.notices, last.summary...)
	}
	return last, err
}

func (l *lake) execute(ctx context.Context, statement grammar.Statement) (answer, error) {
	defer l.clock.advance(time.Second)
	result, err := l.session.execute(ctx, statement)
	if err != nil {
		return answer{}, err
	}
	got := answer{columns: result.Schema.Names()}
	for _, notice := range result.Summary {
		got.summary = append(got.summary, notice.String())
	}
	if result.Batches == nil {
		return got, nil
	}
	rows, err := table.Collect(result.Batches)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, value := range row {
			if cells[i] = value.Text(result.Schema[i].Type, l.session.TimeZone()); value.IsNull() {
				cells[i] = "NULL"
			}
		}
		got.rows = append(got.rows, cells)
	}
	return got, err
}

// run runs a script that must succeed.
func (l *lake) run(script string) answer {
	l.t.Helper()
	got, err := l.try(l.t.Context(), script)
	if err != nil {
		l.t.Fatalf("%s\nfailed: %v", script, err)
	}
	return got
}

// expect checks the rows of a script's last statement.
func (l *lake) expect(script string, want ...string) {
	l.t.Helper()
	if diff := cmp.Diff(append([]string{}, want...), l.run(script).lines()); diff != "" {
		l.t.Errorf("%s\nrows (-want +got):\n%s", script, diff)
	}
}

// fails checks that a script fails with an error of a class.
func (l *lake) fails(script, class string) fault.Error {
	l.t.Helper()
	_, err := l.try(l.t.Context(), script)
	if fault.ClassOf(err) != class {
		l.t.Fatalf("%s\nwant an error of class %s, got: %v", script, class, err)
	}
	return *fault.From(err)
}

// expectNotice checks that a notice of the last script holds the text.
func (l *lake) expectNotice(text string) {
	l.t.Helper()
	if !slices.ContainsFunc(l.notices, func(notice string) bool { return strings.Contains(notice, text) }) {
		l.t.Errorf("no notice holds %q: %q", text, l.notices)
	}
}

func (l *lake) path(name string) string { return l.dir + "/" + name }

// write puts a file in the warehouse, dated by the fake clock.
func (l *lake) write(name, content string) {
	l.t.Helper()
	l.must(os.MkdirAll(filepath.Dir(l.path(name)), 0o777))
	l.must(os.WriteFile(l.path(name), []byte(content), 0o666))
	l.must(os.Chtimes(l.path(name), l.clock.now(), l.clock.now()))
}

func (l *lake) exists(name string) bool {
	_, err := os.Lstat(l.path(name))
	return err == nil
}

// files lists everything but directories under a directory, relative to the warehouse.
func (l *lake) files(directory string) []string {
	l.t.Helper()
	var names []string
	l.must(fs.WalkDir(os.DirFS(l.dir), directory, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// dataFiles lists a table's Parquet files outside its log.
func (l *lake) dataFiles(directory string) []string {
	l.t.Helper()
	return slices.DeleteFunc(l.files(directory), func(name string) bool {
		return !strings.HasSuffix(name, ".parquet") || strings.Contains(name, "/_delta_log/")
	})
}

func (l *lake) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}
