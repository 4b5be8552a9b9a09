package executor

import (
	"testing"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
)

func TestIcebergTablesOfORCFilesAreTidiedButNotRead(t *testing.T) {
	l, rival := icebergWith(t, "", "1")
	l.write("t/data/live.orc", "rows")
	l.write("t/data/stray.orc", "rows")
	l.run("INSERT OVERWRITE t VALUES (2, 'x')")
	file, err := iceberg.NewDataFileBuilder(*iceberg.UnpartitionedSpec, iceberg.EntryContentData, "file://"+l.path("t/data/live.orc"), iceberg.OrcFile, nil, nil, nil, 1, 4)
	l.must(err)
	rival.commit(func(transaction *icetable.Transaction) error {
		return transaction.NewRowDelta(nil).AddRows(file.Build()).Commit(t.Context())
	})
	l.clock.advance(30 * day)
	l.expect(orphansSQL, l.path("t/data/stray.orc"))
	if got := l.run(expireSQL).column("deleted_data_files_count"); got[0] != "1" {
		t.Errorf("deleted %s data files", got)
	}
	l.run("REWRITE_MANIFESTS t; ALTER TABLE t SET TBLPROPERTIES ('a' = 'b'); SHOW TBLPROPERTIES t; DESCRIBE t; DESCRIBE DETAIL t")
	l.clock.advance(30 * day)
	l.run("VACUUM t")
	l.expect("SELECT file_format FROM t.files ORDER BY 1", "ORC", "PARQUET")
	if !l.exists("t/data/live.orc") {
		t.Error("the live ORC file is gone")
	}
	for _, script := range []string{"SELECT * FROM t", "OPTIMIZE t", "DELETE FROM t WHERE id = 2", "CALL system.rewrite_data_files('t')"} {
		l.refusesUntouched(script, "ICEBERG_UNSUPPORTED_FILE_FORMAT")
	}
}
