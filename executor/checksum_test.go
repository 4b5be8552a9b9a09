package executor

import (
	"fmt"
	"testing"
)

// The digests come from a Python program that follows docs/recovery.md with the reference xxHash.
func TestChecksumsNeverChange(t *testing.T) {
	l := newLake(t)
	l.expect("CREATE TABLE t (id INT, s STRING) USING delta; CHECKSUM TABLE t", "0 | 00000000000000000000000000000000")
	l.expect("INSERT INTO t VALUES (1, 'a'), (2, NULL); CHECKSUM TABLE t", "2 | 6ced90cf89d663a4aa87fa848bf6e346")
	l.expect(`CREATE TABLE u USING delta AS SELECT true a, CAST(1.5 AS FLOAT) b, -1.50 c, CAST('x' AS BINARY) d, DATE'1970-01-02' e,
		TIMESTAMP'1970-01-01 00:00:01' f, TIMESTAMP_NTZ'1970-01-01 00:00:02' g, named_struct('x', 7) h, array(1, NULL) i, map('b', 1, 'a', 2) j;
		CHECKSUM TABLE u`, "1 | 6e8f5a88ee42390009abbefad117c195")
}

func TestAChecksumIgnoresHowRowsAreStored(t *testing.T) {
	l := newLake(t)
	const rows = "SELECT id, id % 3, id, array(id, NULL), map(id, 'x', -1, 'y') FROM range(20000)"
	want := l.run("CREATE TABLE a (id INT, p INT, d DECIMAL(9,1), l ARRAY<INT>, m MAP<INT, STRING>) USING delta; INSERT INTO a " + rows + "; CHECKSUM TABLE a").lines()
	l.run("CREATE TABLE b (n BIGINT, p INT, d DECIMAL(38,20), l ARRAY<BIGINT>, m MAP<BIGINT, STRING>) USING delta PARTITIONED BY (p)")
	l.expect("INSERT INTO b "+rows+" WHERE id >= 7 ORDER BY id DESC; INSERT INTO b "+rows+" WHERE id < 7; CHECKSUM TABLE b", want...)
	l.expect("OPTIMIZE b ZORDER BY (n); CHECKSUM TABLE b", want...)
	l.expect("INSERT OVERWRITE b "+rows+" LIMIT 1; CHECKSUM TABLE b VERSION AS OF 2", want...)
	deleted := vectorLake(t)
	deleted.expect("CHECKSUM TABLE t", overwrittenLake(t).run("CHECKSUM TABLE t").lines()...)
}

func TestAChecksumTellsSimilarRowsApart(t *testing.T) {
	l, seen := newLake(t), map[string]string{}
	l.run("CREATE TABLE t (a STRING, b STRING, l ARRAY<STRING>) USING delta")
	for _, rows := range []string{
		"('ab', '', NULL)", "('a', 'b', NULL)", "('ab', NULL, NULL)", "(NULL, 'ab', NULL)", "('ab', '', array())", "('ab', '', array(NULL))",
		"('ab', '', array('x', 'y'))", "('ab', '', array('y', 'x'))", "('ab', '', NULL), ('ab', '', NULL)", "('a', 'b', NULL), ('a', 'b', NULL)",
		"('a', 'b', NULL), ('c', 'd', NULL)", "('a', 'd', NULL), ('c', 'b', NULL)",
	} {
		sum := l.run(fmt.Sprintf("INSERT OVERWRITE t VALUES %s; CHECKSUM TABLE t", rows)).column("checksum")[0]
		if other, ok := seen[sum]; ok {
			t.Errorf("%s and %s have the same checksum", rows, other)
		}
		seen[sum] = rows
	}
}
