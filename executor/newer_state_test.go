package executor

import (
	"bytes"
	"compress/gzip"
	"testing"
)

const newerState = `{"formatVersion":2,"tags":"kept elsewhere"}`

func TestStateOfALaterReleaseStopsEveryDeletion(t *testing.T) {
	const first = "/00000000000000000001.json"
	for format, deletions := range map[string][]string{
		"delta":   nil,
		"iceberg": {expireSQL, "CALL system.remove_orphan_files('t')"},
	} {
		for _, record := range []string{"tags" + first, "retain" + first, "holds" + first, "expiring-1.json"} {
			t.Run(format+" "+record, func(t *testing.T) {
				l := newLake(t)
				l.run("CREATE TABLE t USING " + format + " AS SELECT 1 AS id; INSERT OVERWRITE t VALUES (2)")
				l.write("t/_lakesql/"+record, newerState)
				l.clock.advance(10 * day)
				for _, deletion := range append(deletions, "VACUUM t", "VACUUM t DRY RUN", "DROP TABLE t PURGE") {
					l.refusesUntouched(deletion, "UNSUPPORTED_STATE_VERSION")
				}
				l.refusesUntouched("MAINTAIN TABLE t", "MAINTAIN_FAILED")
				l.expect("INSERT INTO t VALUES (3); SELECT sum(id) FROM t", "5")
			})
		}
	}
}

func TestATagsCopyFromALaterReleaseIsNotDamage(t *testing.T) {
	l := overwrittenLake(t)
	l.run(tagFirstSQL)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write([]byte(newerState + "\n"))
	l.must(err)
	l.must(packer.Close())
	l.write(l.tagCopies()[0], packed.String())
	l.fails(readTagSQL, "UNSUPPORTED_STATE_VERSION")
	l.refusesUntouched(vacuumAllSQL, "UNSUPPORTED_STATE_VERSION")
}

func TestADamagedJournalStopsExpiry(t *testing.T) {
	l, _ := agedIcebergLake(t)
	l.write("t/_lakesql/expiring-1.json", `{"formatVersion":1,"snap`)
	l.refusesUntouched(expireSQL, "CORRUPT_STATE")
}
