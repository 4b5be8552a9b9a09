package executor

import (
	"strings"
	"testing"
)

func (l *lake) expectAction(version int, kind string, parts ...string) {
	l.t.Helper()
	action := l.actionOf(version, kind)
	for _, part := range parts {
		if !strings.Contains(action, part) {
			l.t.Errorf("%s lacks %s", action, part)
		}
	}
}

// The expected text is what Spark writes for the same statements.
func TestClusteringIsLoggedAsSparkLogsIt(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t CLUSTER BY (A, s.`x.y`) AS SELECT 1 AS a, named_struct('x.y', 2) AS s; OPTIMIZE t; ALTER TABLE t CLUSTER BY NONE")
	l.expectAction(0, "protocol", `"minReaderVersion":1`, `"minWriterVersion":7`, `"clustering"`, `"domainMetadata"`)
	l.expectAction(0, "domainMetadata", `{\"clusteringColumns\":[[\"a\"],[\"s\",\"x.y\"]],\"domainName\":\"delta.clustering\"}`)
	l.expectAction(1, "add", `"clusteringProvider":"liquid"`, `"ZCUBE_ID":"`, `"ZCUBE_ZORDER_BY":"[\"a\",\"s.`+"`x.y`"+`\"]"`)
	l.expectAction(1, "commitInfo", `"isFull":"false"`)
	l.expectAction(2, "domainMetadata", `{\"clusteringColumns\":[],`, `"removed":false`)
	l.expectAction(2, "commitInfo", `"operation":"CLUSTER BY"`, `"newClusteringColumns":""`)
	l.fails("OPTIMIZE t ZORDER BY (a)", "DELTA_CLUSTERING_WITH_ZORDER_BY")
	l.fails("OPTIMIZE t FULL", "DELTA_OPTIMIZE_FULL_NOT_SUPPORTED")
}

func TestSparksCubeIsLeftAloneUntilItsColumnsAreReplacedInFull(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (a INT, s STRUCT<`x.y`: INT>); ALTER TABLE t CLUSTER BY (a, s.`x.y`); INSERT INTO t VALUES (1, struct(2))")
	marks := `"clusteringProvider":"liquid","tags":{"ZCUBE_ID":"c","ZCUBE_ZORDER_BY":"[\"a\",\"s.` + "`x.y`" + `\"]"},`
	l.commitAsAnotherEngine(strings.Replace(l.actionOf(2, "add"), `{"add":{`, `{"add":{`+marks, 1))
	l.expect("OPTIMIZE t FULL DRY RUN")
	l.expect("ALTER TABLE t CLUSTER BY (a); OPTIMIZE t DRY RUN")
	l.expectNotice("left alone: 1 file")
	if removed := l.run("OPTIMIZE t FULL").number(t, "removed_files"); removed != 1 {
		t.Errorf("replaced %d files, want 1", removed)
	}
	l.expect("OPTIMIZE t FULL DRY RUN")
	l.expect("SELECT a, s.`x.y` FROM t", "1 | 2")
}

func TestClusteringColumnsKeepStatisticsWhateverTheProperties(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (a INT, b INT, c INT); ALTER TABLE t CLUSTER BY (c)")
	l.fails("ALTER TABLE t SET TBLPROPERTIES ('delta.dataSkippingNumIndexedCols' = '1')", "DELTA_CLUSTERING_COLUMN_MISSING_STATS")
	l.commitAsAnotherEngine(strings.Replace(l.actionOf(0, "metaData"), `"configuration":{}`, `"configuration":{"delta.dataSkippingNumIndexedCols":"1"}`, 1))
	l.run("INSERT INTO t VALUES (1, 2, 3)")
	l.expectAction(3, "add", `\"minValues\":{\"a\":1,\"c\":3}`)
}

func TestClusterByRefuses(t *testing.T) {
	const columns = " (a INT, b INT, c INT, d INT, e INT, f BOOLEAN, s STRUCT<k: INT>) "
	const fourIndexed = " TBLPROPERTIES ('delta.dataSkippingNumIndexedCols' = '4')"
	l := newLake(t)
	l.run("CREATE TABLE t" + columns + fourIndexed + "; CREATE TABLE parted" + columns + "PARTITIONED BY (a)")
	for list, class := range map[string]string{
		"(a, b, c, d, e)": "DELTA_CLUSTER_BY_INVALID_NUM_COLUMNS",
		"(nope)":          "DELTA_COLUMN_NOT_FOUND_IN_SCHEMA",
		"(a, A)":          "DELTA_DUPLICATE_COLUMNS_FOUND",
		"(f)":             "DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED",
		"(s)":             "DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED",
		"(e)":             "DELTA_CLUSTERING_COLUMN_MISSING_STATS",
	} {
		l.fails("ALTER TABLE t CLUSTER BY "+list, class)
		l.fails("CREATE TABLE u"+columns+"CLUSTER BY "+list+fourIndexed, class)
	}
	l.fails("ALTER TABLE parted CLUSTER BY (b)", "DELTA_ALTER_TABLE_CLUSTER_BY_ON_PARTITIONED_TABLE_NOT_ALLOWED")
	l.fails("CREATE TABLE u"+columns+"PARTITIONED BY (a) CLUSTER BY (b)", "DELTA_CLUSTER_BY_WITH_PARTITIONED_BY")
	l.fails("CREATE TABLE u CLUSTER BY (a) LOCATION '"+l.path("t")+"'", "DELTA_CREATE_TABLE_WITH_DIFFERENT_CLUSTERING")
	if versions := l.run("ALTER TABLE t CLUSTER BY NONE; DESCRIBE HISTORY t").rows; len(versions) != 1 {
		t.Errorf("got the versions %v", versions)
	}
}
