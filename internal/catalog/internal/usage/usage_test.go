package usage

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const keptFiles = 8

var (
	start = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	a, b  = table.Path{"a"}, table.Path{"s", "b"}
)

func newCounter(t *testing.T) Counter {
	return Open(&storage.Local{SkipSync: true}, filepath.ToSlash(t.TempDir()), "/lake/t", "id")
}

func add(t *testing.T, c Counter, now time.Time, paths ...table.Path) {
	t.Helper()
	if err := c.Add(t.Context(), now, paths); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, c Counter, now time.Time, want ...table.FilterCount) {
	t.Helper()
	got, err := c.Counts(t.Context(), now)
	if diff := cmp.Diff(append([]table.FilterCount{}, want...), got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestCountsExpireAndFilesStayFew(t *testing.T) {
	c := newCounter(t)
	add(t, c, start, b)
	for days := range 100 {
		add(t, c, start.AddDate(0, 0, days), a)
	}
	expect(t, c, start.AddDate(0, 0, 99), table.FilterCount{Path: a, Statements: 30})
	expect(t, c, start.AddDate(0, 0, 129))
	if entries, err := os.ReadDir(c.series.Directory); err != nil || len(entries) != keptFiles {
		t.Errorf("%d files, %v", len(entries), err)
	}
}

func TestRacingWritersKeepEachOthersCounts(t *testing.T) {
	c := newCounter(t)
	// Within keptFiles no number is freed, so none of these can lose its count.
	var writers sync.WaitGroup
	for range keptFiles {
		writers.Go(func() {
			if err := c.Add(t.Context(), start, []table.Path{a}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	expect(t, c, start, table.FilterCount{Path: a, Statements: keptFiles})
}

func TestANewTableStartsFromNothing(t *testing.T) {
	c := newCounter(t)
	add(t, c, start, a)
	c.tableID = "other"
	expect(t, c, start)
	add(t, c, start, b)
	expect(t, c, start, table.FilterCount{Path: b, Statements: 1})
}

func TestDamageIsReplacedAndANewerFormatLeftAlone(t *testing.T) {
	c := newCounter(t)
	put := func(number uint64, content, class string) {
		if err := c.series.Store.Put(t.Context(), fmt.Sprintf("%s/%020d.json", c.series.Directory, number), []byte(content)); err != nil {
			t.Fatal(err)
		}
		if _, err := c.Counts(t.Context(), start); fault.ClassOf(err) != class {
			t.Errorf("%s: got %v", content, err)
		}
	}
	put(1, `{"formatVersion":1,"columns":7`, "CORRUPT_STATE")
	add(t, c, start, a)
	expect(t, c, start, table.FilterCount{Path: a, Statements: 1})
	put(3, `{"formatVersion":2,"columns":7}`, "UNSUPPORTED_STATE_VERSION")
	if err := c.Add(t.Context(), start, []table.Path{a}); fault.ClassOf(err) != "UNSUPPORTED_STATE_VERSION" {
		t.Errorf("got %v", err)
	}
}
