package executor

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/lakesql/lakesql/internal/fault"
)

// The statements that must notice damage to the log, and to live rows.
var (
	rowReaders = []string{"SELECT * FROM t", "CHECKSUM TABLE t", "OPTIMIZE t", "OPTIMIZE t ZORDER BY (id)", "INSERT OVERWRITE t SELECT * FROM t",
		"DELETE FROM t WHERE id % 2 = 0", "UPDATE t SET id = id + 1", upsert, "INSERT INTO t REPLACE WHERE id % 2 = 0 VALUES (4, 'n', 'a')",
		"ALTER TABLE t ADD CONSTRAINT small CHECK (id % 10 = id)"}
	logReaders = append(slices.Clone(rowReaders),
		"VACUUM t", "VACUUM t LITE", "VACUUM t RETAIN 0 HOURS", "INSERT INTO t VALUES (9, 'n', 'a')", "CHECKPOINT t", "FSCK REPAIR TABLE t",
		"RESTORE TABLE t TO VERSION AS OF 2", "REORG TABLE t APPLY (PURGE)", "ANALYZE TABLE t COMPUTE DELTA STATISTICS", "ALTER TABLE t ADD COLUMN n INT",
		"TRUNCATE TABLE t", "CREATE OR REPLACE TABLE t (id INT)", "ALTER TABLE t DROP CONSTRAINT IF EXISTS small", copyIncoming)

	icebergRowReaders = rowReaders[:len(rowReaders)-1] // it has no constraints
	manifestReaders   = append(slices.Clone(icebergRowReaders), "VACUUM t", "VACUUM t RETAIN 0 HOURS", "EXPIRE t RETAIN 0 HOURS", "CALL system.remove_orphan_files('t', now())",
		"FSCK REPAIR TABLE t", "REORG TABLE t APPLY (PURGE)", "TRUNCATE TABLE t", "ALTER TABLE t CREATE TAG kept", rewriteAll)
)

// harm turns a file's content into what a crash or a bad disk might leave.
type harm struct {
	name  string
	apply func(content string) string
}

var (
	emptied   = harm{"emptied", func(string) string { return "" }}
	truncated = harm{"truncated", func(content string) string { return content[:len(content)-5] }}
	zeroed    = harm{"zeroed", func(content string) string {
		return content[:len(content)/2] + strings.Repeat("\x00", len(content)-len(content)/2)
	}}
	// An Avro file's header ends with the marker that also ends each block.
	blocksLost = harm{"cut to its header", func(content string) string { return content[:strings.Index(content, content[len(content)-16:])+16] }}
	lineLost   = harm{"without its last line", func(content string) string {
		return content[:strings.LastIndexByte(content[:len(content)-1], '\n')+1]
	}}
)

// bitFlipped takes the place of the byte from the file's content.
func bitFlipped(place func(content string) int) harm {
	return harm{"with a flipped bit", func(content string) string {
		data := []byte(content)
		data[place(content)] ^= 1
		return string(data)
	}}
}

// endOfColumn finds the last byte of a column's values in a Parquet file.
func endOfColumn(t *testing.T, column string) func(content string) int {
	return func(content string) int {
		reader, err := file.NewParquetReader(strings.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		chunk, err := reader.MetaData().RowGroup(0).ColumnChunk(reader.MetaData().Schema.ColumnIndexByName(column))
		if err != nil {
			t.Fatal(err)
		}
		return int(cmp.Or(chunk.DictionaryPageOffset(), chunk.DataPageOffset()) + chunk.TotalCompressedSize() - 1)
	}
}

func (l *lake) onlyFile(part string) string {
	l.t.Helper()
	found := slices.DeleteFunc(l.files("."), func(name string) bool { return !strings.Contains(name, part) })
	if len(found) != 1 {
		l.t.Fatalf("want one file named like %s, got %q", part, found)
	}
	return found[0]
}

// moveCheckpointToSidecar turns the checkpoint at version 4 into the sidecar of a new one.
func (l *lake) moveCheckpointToSidecar() string {
	const sidecar = "t/_delta_log/_sidecars/files.parquet"
	checkpoint := l.onlyFile("04.checkpoint.")
	lines := []string{`{"checkpointMetadata":{"version":4}}`,
		fmt.Sprintf(`{"sidecar":{"path":"files.parquet","sizeInBytes":%d,"modificationTime":1}}`, len(l.contentOf(checkpoint)))}
	for line := range strings.Lines(l.contentOf(commitFile(0))) {
		if strings.HasPrefix(line, `{"protocol"`) || strings.HasPrefix(line, `{"metaData"`) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	l.write(sidecar, l.contentOf(checkpoint))
	l.must(os.Remove(l.path(checkpoint)))
	l.write("t/_delta_log/00000000000000000004.checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json", strings.Join(lines, "\n"))
	return sidecar
}

// named finds the first file of t that a query gives.
func named(query string) func(l *lake) string {
	return func(l *lake) string { return l.onlyFile(path.Base(l.run(query).rows[0][0])) }
}

func TestDamageIsNamedAndNothingIsDoneOnTheStrengthOfIt(t *testing.T) {
	inPath, inValue := bitFlipped(endOfColumn(t, "add.path")), bitFlipped(endOfColumn(t, "id"))
	inBitmap := bitFlipped(func(content string) int { return len(content) - 5 })
	for _, test := range []struct {
		name       string
		kind       tableKind
		file       func(l *lake) string
		harms      []harm
		statements []string
	}{
		{"latest commit", plainTable, func(*lake) string { return commitFile(5) }, []harm{emptied, truncated, zeroed, lineLost}, logReaders},
		{"commit before the checkpoint", richTable, func(*lake) string { return commitFile(3) }, []harm{truncated, lineLost}, []string{"VACUUM t", "VACUUM t LITE"}},
		{"checkpoint", richTable, func(l *lake) string { return l.onlyFile("04.checkpoint.") }, []harm{emptied, truncated, zeroed, inPath}, logReaders},
		{"sidecar", richTable, (*lake).moveCheckpointToSidecar, []harm{emptied, truncated, zeroed, inPath}, logReaders},
		{"checksum", plainTable, func(l *lake) string {
			const name = "t/_delta_log/00000000000000000005.crc"
			detail := l.run("DESCRIBE DETAIL t")
			l.write(name, `{"tableSizeBytes":`+detail.column("sizeInBytes")[0]+`,"numFiles":`+detail.column("numFiles")[0]+`}`)
			return name
		}, []harm{emptied, truncated, bitFlipped(func(content string) int { return len(content) - 2 })}, logReaders},
		{"deletion vector", richTable, func(l *lake) string { return l.onlyFile("deletion_vector_") }, []harm{emptied, truncated, zeroed, inBitmap},
			append(slices.Clone(rowReaders), "REORG TABLE t APPLY (PURGE)")},
		{"data file", plainTable, func(l *lake) string { return l.fileAddedBy(3) }, []harm{emptied, truncated, zeroed, inValue}, rowReaders},

		{"metadata file", icebergV2, func(l *lake) string { return l.onlyFile("v6.metadata") }, []harm{emptied, truncated, zeroed},
			append(slices.Clone(manifestReaders), "INSERT INTO t VALUES (9, 'n', 'a')", "ALTER TABLE t ADD COLUMN n INT", copyIncoming)},
		{"manifest list", icebergV1, named("SELECT manifest_list FROM t.snapshots ORDER BY committed_at DESC"), []harm{emptied, truncated, zeroed, blocksLost},
			append(slices.Clone(manifestReaders), "INSERT INTO t VALUES (9, 'n', 'a')", "CHECKPOINT t")},
		{"data manifest", icebergListed, named("SELECT path FROM t.manifests WHERE added_data_files_count > 0"), []harm{emptied, zeroed, blocksLost}, manifestReaders},
		{"delete manifest", icebergV3, named("SELECT path FROM t.manifests WHERE content = 1"), []harm{truncated, blocksLost}, manifestReaders},
		{"position deletes", icebergV2, named("SELECT file_path FROM t.delete_files"), []harm{emptied, truncated, bitFlipped(endOfColumn(t, "pos"))}, icebergRowReaders},
		{"Puffin vector", icebergV3, named("SELECT file_path FROM t.delete_files"), []harm{emptied, bitFlipped(func(string) int { return 40 })}, icebergRowReaders},
		{"Iceberg data file", icebergV1, func(l *lake) string { return l.fileOfRow(4) }, []harm{truncated, inValue}, icebergRowReaders},
	} {
		t.Run(test.name, func(t *testing.T) {
			l := newAgedTable(t, test.kind)
			l.writeIncoming()
			file := test.file(l)
			whole, files := l.contentOf(file), l.files(".")
			l.run(disableCheckSQL + "; SELECT * FROM t")
			for _, harm := range test.harms {
				l.write(file, harm.apply(whole))
				for _, sql := range test.statements {
					_, err := l.try(t.Context(), l.located(sql))
					if err == nil || fault.ClassOf(err) == "INTERNAL_ERROR" || !strings.Contains(err.Error(), path.Base(file)) {
						t.Errorf("%s with %s %s: got %v", sql, file, harm.name, err)
					}
					if after := l.files("."); !slices.Equal(files, after) {
						t.Fatalf("%s with %s %s left %q of %q", sql, file, harm.name, after, files)
					}
				}
			}
		})
	}
}
