package executor

import "testing"

func TestRepeatedOptimizeAfterACheckpointKeepsEachRowOnce(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT) TBLPROPERTIES ('delta.checkpointInterval' = '4')")
	for range 4 {
		l.run("INSERT INTO t SELECT id FROM range(1000)")
	}
	if !l.exists("t/_delta_log/00000000000000000004.checkpoint.parquet") {
		t.Fatal("no checkpoint was written")
	}
	for _, optimize := range []string{"OPTIMIZE t", "OPTIMIZE t", "OPTIMIZE t ZORDER BY (id)"} {
		l.expect(optimize+"; SELECT count(*), sum(id) FROM t", "4000 | 1998000")
	}
}
