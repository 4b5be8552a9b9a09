package executor

import (
	"fmt"
	"slices"
	"testing"
)

func TestMaintainAnIcebergTable(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT, p STRING) USING iceberg PARTITIONED BY (p); ALTER TABLE t ENABLE PREDICTIVE OPTIMIZATION")
	insert := func(partition string) {
		for id := range 4 {
			l.run(fmt.Sprintf("INSERT INTO t VALUES (%d, '%s')", id, partition))
		}
	}
	insert("old")
	l.clock.advance(day)
	insert("new")
	if got := l.expectOutcomes("MAINTAIN", "t compact done"); got.column("files")[0] != "4" {
		t.Errorf("the partition being written was not left alone: %q", got.lines())
	}
	l.clock.advance(day)
	l.expectOutcomes("MAINTAIN", "t compact done")
	l.clock.advance(8 * day)
	l.expectOutcomes("MAINTAIN DRY RUN", "t vacuum planned")
	l.expectOutcomes("MAINTAIN", "t vacuum done")
	before := l.files("t")
	l.expectOutcomes("MAINTAIN", "t none skipped")
	if after := l.files("t"); !slices.Equal(before, after) || len(l.dataFiles("t")) != 2 {
		t.Errorf("the files are %q", after)
	}
	l.expect("SELECT count(*), sum(id) FROM t", "8 | 12")

	l.run("OPTIMIZE t ZORDER BY (id)")
	insert("old")
	l.run("ALTER TABLE t SET TBLPROPERTIES ('gc.enabled' = 'false')")
	l.clock.advance(8 * day)
	l.expectOutcomes("MAINTAIN", "t cluster done", "t vacuum skipped")
	l.expectOutcomes("MAINTAIN", "t vacuum skipped")
	l.expect("SELECT count(*), sum(id) FROM t", "12 | 18")
}
