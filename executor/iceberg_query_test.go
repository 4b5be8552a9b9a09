package executor

import (
	"os"
	"strings"
	"testing"
)

func TestIcebergMetadataTables(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (id INT, p STRING) USING iceberg PARTITIONED BY (p);
		INSERT INTO t VALUES (1, 'a'), (2, 'a'); ALTER TABLE t CREATE TAG early; INSERT INTO t VALUES (3, 'b')`)
	l.expect("SELECT partition.p, record_count, readable_metrics.id.upper_bound FROM t.files ORDER BY 1", "a | 2 | 2", "b | 1 | 3")
	l.expect("SELECT sum(record_count) FROM main.default.t.FILES VERSION AS OF 'early'", "2")
	l.expect("SELECT name, type, s.summary['total-records'] FROM t.refs JOIN t.snapshots s ON s.snapshot_id = refs.snapshot_id ORDER BY 1",
		"early | TAG | 2", "main | BRANCH | 3")
	l.expect("SELECT count(*) FROM iceberg.`"+l.path("t")+"`.history WHERE is_current_ancestor", "2")
	l.expect("SELECT partition_summaries[0].lower_bound FROM t.manifests ORDER BY 1", "a", "b")
	l.fails("SELECT * FROM t.snapshot", "TABLE_OR_VIEW_NOT_FOUND")
	l.fails("SELECT * FROM t.refs VERSION AS OF 'early'", "UNSUPPORTED_FEATURE.TIME_TRAVEL")
	l.fails("SELECT * FROM table_changes('t', 1)", "ICEBERG_UNSUPPORTED_CHANGE_FEED")
}

func TestIcebergQueriesSkipFiles(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (id INT) USING iceberg PARTITIONED BY (bucket(4, id)) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read');
		INSERT INTO t SELECT id FROM range(200)`)
	for condition, want := range map[string]string{"id = 100": "1 of 4 read", "id IN (100, 1000)": "1 of 4 read", "id + 1 = 101": "4 of 4 read"} {
		query := "SELECT id FROM t WHERE " + condition
		l.expect(query, "100")
		if plan := strings.Join(l.run("EXPLAIN "+query).lines(), "\n"); !strings.Contains(plan, "files: "+want) {
			t.Errorf("%s: want %s, got\n%s", condition, want, plan)
		}
	}
	l.expect("SELECT count(*) FROM t WHERE id <> 100", "199")
	l.run("DELETE FROM t WHERE id % 2 = 0")
	l.expect("SELECT count(*) FROM t", "100")
	l.expect("SELECT count(*) FROM (SELECT * FROM t LIMIT 90)", "90")
}

func TestIcebergRepairKeepsFilesThatLackADeleteFile(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (id INT) USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read');
		INSERT INTO t VALUES (1), (2), (3); DELETE FROM t WHERE id = 2`)
	l.must(os.Remove(strings.TrimPrefix(l.run("SELECT file_path FROM t.delete_files").lines()[0], "file://")))
	l.fails("SELECT count(*) FROM t", "ICEBERG_DELETES_UNREADABLE")
	l.fails("FSCK REPAIR TABLE t", "FSCK_DELETE_FILE_MISSING")
	l.expect("SELECT count(*) FROM t.data_files", "1")
}
