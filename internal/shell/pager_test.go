//go:build unix

package shell

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

func TestTimingLeavesOutThePager(t *testing.T) {
	inWarehouse(t, nil)
	t.Setenv("LAKESQL_PAGER", "cat >read; mv read left")
	f := newFixture(Config{})
	f.console.out = Stream{Writer: io.Discard, Terminal: true, Live: true, measureLines: func() int { return 1 }}
	f.console.interactive, f.console.life, f.console.beforePager = true, t.Context(), func() {}
	f.console.now = func() time.Time {
		if _, err := os.Stat("left"); err == nil {
			return longAgo.Add(time.Hour)
		}
		return longAgo
	}
	if f.converse(t, "", `\timing`, "SELECT 1;"); !strings.HasSuffix(f.messages.String(), "Time: 0s\n") {
		t.Error(&f.messages)
	}
	expectFile(t, "left", "n\n1\n")
}
