package executor

import (
	"strings"
	"testing"
)

func TestANullPartitionStaysANullInTheLog(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id INT, p STRING) PARTITIONED BY (p); INSERT INTO t VALUES (1, NULL); INSERT INTO t VALUES (2, NULL); OPTIMIZE t")
	if got := string(l.addedBy(3)["partitionValues"]); got != `{"p":null}` {
		t.Errorf("the log holds %s", got)
	}
	l.expect("SELECT sum(id) FROM t WHERE p IS NULL", "3")
}

func TestStatisticsThroughACheckpointExcludeNoRow(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (ts TIMESTAMP, x DOUBLE, d DECIMAL(38, 2), unindexed INT)
		TBLPROPERTIES (delta.dataSkippingNumIndexedCols = 3, delta.checkpointInterval = 1)`)
	largest := strings.Repeat("9", 36) + ".99"
	l.run("INSERT INTO t VALUES (TIMESTAMP '2024-01-01 00:00:00.456789', 1.0D, " + largest + ", 7)")
	l.run("INSERT INTO t VALUES (NULL, CAST('NaN' AS DOUBLE), 0, 1); INSERT INTO t VALUES (NULL, CAST('Infinity' AS DOUBLE), 0, 1)")
	for range 2 {
		for _, filter := range []string{
			"ts > TIMESTAMP '2024-01-01 00:00:00.456'", "x > CAST('Infinity' AS DOUBLE)", "x = CAST('Infinity' AS DOUBLE)", "x < 2", "d = " + largest, "unindexed = 7",
		} {
			l.expect("SELECT count(*) FROM t WHERE "+filter, "1")
		}
		l.run("OPTIMIZE t")
	}
}
