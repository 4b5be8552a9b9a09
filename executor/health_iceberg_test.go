package executor

import (
	"strings"
	"testing"
)

func TestHealthFixesClearOnIceberg(t *testing.T) {
	const create = "CREATE TABLE t (id BIGINT, v BIGINT) USING iceberg "
	fill := ";" + scatteredInserts("t", 0, 6)
	for _, test := range []struct{ check, script, want, fix string }{
		{"small_files", create + fill, "NULL | advice | 6.0", "OPTIMIZE t"},
		{"deleted_rows", create + "TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')" + fill + "DELETE FROM t WHERE id % 4 = 0", "NULL | warning | 0.25", "PURGE"},
		{"partitions", create + "PARTITIONED BY (bucket(2, id), v);" + scatteredInserts("t", 0, 1), "v | warning | 50.0", "USING iceberg PARTITIONED BY (bucket(2, id))"},
		{"zorder", create + learningSQL + fill + strings.Repeat("SELECT * FROM t WHERE v = 3;", 3), "v | advice | 1.0", "ZORDER BY (v)"},
	} {
		t.Run(test.check, func(t *testing.T) {
			l := newLake(t)
			l.run(test.script)
			l.expectHealth("t", "checkpoint")
			l.expectFixClears("t", test.check, test.want, test.fix)
		})
	}
}
