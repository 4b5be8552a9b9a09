package executor

import "testing"

func TestEvolvingMergeCommitsColumnsAndRowsTogetherOrNeither(t *testing.T) {
	const merge = "MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 AS id, 'new' AS extra) s ON t.id = s.id AND t.p = 1 WHEN MATCHED THEN UPDATE SET *"
	for _, definition := range []string{
		"USING delta TBLPROPERTIES ('delta.columnMapping.mode' = 'id', 'delta.enableDeletionVectors' = 'true', 'delta.enableRowTracking' = 'true')",
		"USING iceberg TBLPROPERTIES ('format-version' = '3', 'write.merge.mode' = 'merge-on-read')",
	} {
		l := newLake(t)
		l.run("CREATE TABLE t (id INT, p INT) PARTITIONED BY (p) " + definition + "; INSERT INTO t VALUES (1, 1), (2, 1)")

		_, err := l.overtakenBy(func() { l.run("ALTER TABLE t ADD COLUMN theirs INT") }, merge)
		wantLostRace(t, err, "DELTA_METADATA_CHANGED")
		_, err = l.overtakenBy(func() { l.run("INSERT INTO t VALUES (3, 1, 3)") }, merge)
		wantLostRace(t, err, "DELTA_CONCURRENT_APPEND")
		l.expect("SHOW COLUMNS IN t", "id", "p", "theirs")

		_, err = l.overtakenBy(func() { l.run("INSERT INTO t VALUES (4, 2, 4)") }, merge)
		l.must(err)
		l.expect("SELECT * FROM t ORDER BY id", "1 | 1 | NULL | new", "2 | 1 | NULL | NULL", "3 | 1 | 3 | NULL", "4 | 2 | 4 | NULL")
	}
}
