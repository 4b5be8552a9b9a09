package executor

import (
	"os"
	"strings"
	"testing"
)

func TestReplaceKeepsTheTablesIdentityAndNeverReusesIDs(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t CLUSTER BY (id) TBLPROPERTIES ('delta.columnMapping.mode' = 'id', 'delta.enableRowTracking' = 'true',
		'delta.enableInCommitTimestamps' = 'true', 'delta.enableChangeDataFeed' = 'true') AS SELECT id, 'a' AS v FROM range(3)`)
	id := l.run("DESCRIBE DETAIL t").column("id")[0]
	l.run("REPLACE TABLE t TBLPROPERTIES ('delta.columnMapping.mode' = 'id') AS SELECT v AS id FROM t WHERE id < 2")
	l.expectNotice("the change data feed ends here")
	commit, err := os.ReadFile(l.path("t/_delta_log/00000000000000000001.json"))
	l.must(err)
	for _, want := range []string{
		`"id":"` + id + `"`, `\"delta.columnMapping.id\":3`, `"delta.columnMapping.maxColumnId":"3"`, `"baseRowId":3`,
		`\"rowIdHighWaterMark\":4`, `\"clusteringColumns\":[]`, `"inCommitTimestamp":`, `"delta.enableRowTracking":"true"`,
	} {
		if !strings.Contains(string(commit), want) {
			t.Errorf("the commit lacks %s:\n%s", want, commit)
		}
	}
	l.expect("SELECT * FROM t", "a", "a")
	l.expect("REPLACE TABLE t AS SELECT id AS plain FROM t; SELECT plain FROM t", "a", "a")
	l.expect("RESTORE t TO VERSION AS OF 0; SELECT * FROM t ORDER BY id", "0 | a", "1 | a", "2 | a")
}
