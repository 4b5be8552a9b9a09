package executor

import (
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

var (
	everyKind     = flag.Bool("proof.kinds", false, "run each Iceberg case of the proof on every kind of Iceberg table")
	icebergStride = flag.Int("proof.stride", 23, "take one in so many of the storage calls and races of an Iceberg table")
)

// tableKind is a way to make the table t (id, v, p), on which the suites of
// faults, races, damage and the model run.
type tableKind struct {
	name, format, clauses string
	// vectors says that a Delta table takes deletion vectors.
	vectors bool
	// listed says that a SQL catalog keeps the table.
	listed bool
}

const mergeOnRead = "'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read'"

var (
	plainTable = tableKind{name: "plain", format: "delta", clauses: "PARTITIONED BY (p) TBLPROPERTIES (delta.checkpointInterval = 6)"}
	richTable  = tableKind{name: "rich", format: "delta", vectors: true, clauses: `PARTITIONED BY (p) TBLPROPERTIES (delta.checkpointInterval = 4,
		delta.enableDeletionVectors = true, delta.columnMapping.mode = 'name', delta.enableRowTracking = true,
		delta.enableInCommitTimestamps = true, delta.enableChangeDataFeed = true, delta.checkpointPolicy = 'v2')`}
	clusteredTable = tableKind{name: "clustered", format: "delta", clauses: "CLUSTER BY (id, v)"}

	icebergV1 = tableKind{name: "iceberg1", format: "iceberg", clauses: `PARTITIONED BY (p) TBLPROPERTIES ('format-version' = '1',
		'write.metadata.delete-after-commit.enabled' = 'true', 'write.metadata.previous-versions-max' = '2')`}
	icebergV2 = tableKind{name: "iceberg2", format: "iceberg", clauses: "PARTITIONED BY (truncate(100, id), bucket(2, p)) TBLPROPERTIES (" +
		mergeOnRead + ", 'commit.manifest.min-count-to-merge' = '4')"}
	icebergV3 = tableKind{name: "iceberg3", format: "iceberg", clauses: "PARTITIONED BY (p) TBLPROPERTIES ('format-version' = '3', " +
		mergeOnRead + ", 'write.metadata.previous-versions-max' = '3')"}
	icebergListed = tableKind{name: "listed", format: "iceberg", listed: true, clauses: "TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')"}

	deltaKinds   = []tableKind{plainTable, richTable, clusteredTable}
	icebergKinds = []tableKind{icebergV1, icebergV2, icebergV3, icebergListed}
)

func (k tableKind) iceberg() bool { return k.format == "iceberg" }

// widened gives a case that runs on one kind of Iceberg table all of them, if -proof.kinds asks.
func widened(kinds ...tableKind) []tableKind {
	if !*everyKind || !slices.ContainsFunc(kinds, tableKind.iceberg) {
		return kinds
	}
	return append(slices.DeleteFunc(slices.Clone(kinds), tableKind.iceberg), icebergKinds...)
}

// stride thins out the long sweeps, since an Iceberg statement costs several of Delta's.
func (k tableKind) stride() int {
	switch {
	case k.iceberg():
		return *icebergStride
	case testing.Short():
		return 11
	default:
		return 1
	}
}

func (k tableKind) create() string {
	return "CREATE TABLE t (id BIGINT, v STRING, p STRING) USING " + k.format + " " + k.clauses
}

const catalogFile = "catalog.db"

// newLake returns a warehouse in whose sessions the name t is for a table of this kind.
func (k tableKind) newLake(t testing.TB) *lake {
	l := newLake(t)
	if k.listed {
		// A catalog dates some commits by the system clock, which must not run behind.
		l.clock.set(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
		l.opening = "USE lake.db"
		l.run("CREATE CATALOG lake USING iceberg OPTIONS (type 'sql', uri 'sqlite:///" + l.path(catalogFile) + "', warehouse '" + l.path("lake") + "')")
		l.run("CREATE SCHEMA lake.db; " + l.opening)
		t.Cleanup(func() { l.session.Close() })
	}
	return l
}

// newAgedTable makes table t with a file that has expired, one that is removed
// but retained, and two live ones, of which one has deleted rows if it may.
func newAgedTable(t testing.TB, kind tableKind) *lake {
	l := kind.newLake(t)
	l.run(kind.create() + "; INSERT INTO t VALUES (1, 'expired', 'a'); INSERT OVERWRITE t VALUES (2, 'retained', 'a')")
	l.clock.advance(10 * day)
	l.run("INSERT OVERWRITE t VALUES (3, 'x', 'a'), (4, 'y', 'a'); INSERT INTO t VALUES (5, NULL, 'a')")
	switch {
	case kind.vectors:
		l.deleteByVector(3, 0)
	case kind.iceberg():
		l.run("DELETE FROM t WHERE id = 3")
	default:
		l.run("INSERT INTO t VALUES (6, 'z', 'b')")
	}
	return l
}

// agedVersions returns the version of newAgedTable that has expired, and the later ones, oldest first.
func (l *lake) agedVersions(kind tableKind) (expired string, retained []string) {
	versions := l.run("DESCRIBE HISTORY t").column("version")
	if slices.Reverse(versions); !kind.iceberg() {
		versions = versions[1:] // only Delta makes a version of CREATE TABLE
	}
	return versions[0], versions[1:]
}

// spelledFor fills in what a statement on newAgedTable leaves open.
func (l *lake) spelledFor(kind tableKind, sql string) string {
	expired, retained := l.agedVersions(kind)
	return strings.NewReplacer("$expired", expired, "$retained", retained[0], "$format", kind.format).Replace(l.located(sql))
}

func (l *lake) located(sql string) string { return strings.ReplaceAll(sql, "$warehouse", l.dir) }

func commitFile(version int) string { return fmt.Sprintf("t/_delta_log/%020d.json", version) }

func (l *lake) contentOf(name string) string {
	l.t.Helper()
	content, err := os.ReadFile(l.path(name))
	l.must(err)
	return string(content)
}

// addedBy returns the fields of the first add action in a commit of table t.
func (l *lake) addedBy(version int) map[string]json.RawMessage {
	l.t.Helper()
	for line := range strings.Lines(l.contentOf(commitFile(version))) {
		var action struct{ Add map[string]json.RawMessage }
		if l.must(json.Unmarshal([]byte(line), &action)); action.Add != nil {
			return action.Add
		}
	}
	l.t.Fatalf("version %d adds no file", version)
	return nil
}

// fileAddedBy names that action's file, relative to the warehouse.
func (l *lake) fileAddedBy(version int) string {
	var path string
	l.must(json.Unmarshal(l.addedBy(version)["path"], &path))
	return "t/" + path
}

// deleteByVector commits what another engine's DELETE would, for rows of the file
// that a version of t added or last changed. It returns the vector's file.
func (l *lake) deleteByVector(version int, positions ...uint64) string {
	const magic = 1681511377
	bitmap, err := roaring64.BitmapOf(positions...).ToBytes()
	l.must(err)
	data := append(binary.LittleEndian.AppendUint32(nil, magic), bitmap...)
	stored := append(binary.BigEndian.AppendUint32([]byte{1}, uint32(len(data))), data...)
	// A UUID below ten is spelled alike in hexadecimal and in Z85.
	name := fmt.Sprintf("t/deletion_vector_00000000-0000-0000-0000-%012d.bin", version)
	l.write(name, string(binary.BigEndian.AppendUint32(stored, crc32.ChecksumIEEE(data))))

	add, now := l.addedBy(version), l.clock.now().UnixMilli()
	remove := fmt.Sprintf(`"path":%s,"deletionTimestamp":%d,"dataChange":true`, add["path"], now)
	if old := add["deletionVector"]; old != nil {
		remove += `,"deletionVector":` + string(old)
	}
	add["deletionVector"] = fmt.Appendf(nil, `{"storageType":"u","pathOrInlineDv":"%020d","offset":1,"sizeInBytes":%d,"cardinality":%d}`,
		version, len(data), len(positions))
	encoded, err := json.Marshal(add)
	l.must(err)
	l.commitByHand("t", fmt.Sprintf(`{"commitInfo":{"inCommitTimestamp":%d,"timestamp":%[1]d,"operation":"DELETE"}}`, now),
		`{"remove":{`+remove+`}}`, `{"add":`+string(encoded)+`}`)
	return name
}

// save returns a function that brings back the warehouse's present files and time.
// It does so in place, since Iceberg's metadata names files by their whole paths.
// The saved files are hard links, so a test must replace one rather than write into it.
func (l *lake) save() (revert func()) {
	saved, instant := newLake(l.t), l.clock.now()
	l.linkInto(saved)
	return func() {
		l.session.Close() // the next statement connects to the catalog anew
		l.removeAllBut(saved)
		saved.linkInto(l)
		l.clock.set(instant)
	}
}

func (l *lake) removeAllBut(saved *lake) {
	l.must(fs.WalkDir(os.DirFS(l.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		ours, _ := os.Stat(l.path(name)) // a missing file is the same as none
		theirs, _ := os.Stat(saved.path(name))
		if os.SameFile(ours, theirs) || (entry.IsDir() && theirs != nil) {
			return nil
		}
		if l.must(os.RemoveAll(l.path(name))); entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	}))
}

func (l *lake) linkInto(other *lake) {
	for _, name := range slices.DeleteFunc(l.files("."), other.exists) {
		if name == catalogFile { // SQLite writes into it
			other.write(name, l.contentOf(name))
			continue
		}
		other.must(os.MkdirAll(filepath.Dir(other.path(name)), 0o777))
		other.must(os.Link(l.path(name), other.path(name)))
	}
}

// underControl starts another session, whose storage calls the test can watch and fail.
func (l *lake) underControl() (session *lake, store *storagetest.Store) {
	session = l.reopen(Config{}, func(inner storage.Store) storage.Store {
		store = storagetest.Wrap(inner)
		return store
	})
	l.t.Cleanup(session.session.Close)
	return session, store
}

// contents spells a table's columns and sorted rows, or the class of the error in reading them.
func (l *lake) contents(source string) string {
	got, err := l.try(l.t.Context(), "SELECT * FROM "+source)
	if err != nil {
		return fault.ClassOf(err)
	}
	return spellContents(got)
}

func spellContents(a answer) string {
	return strings.Join(a.columns, " | ") + "\n" + strings.Join(slices.Sorted(slices.Values(a.lines())), "\n")
}

// newestVersion returns a table's latest version, or -1 if it has none that can be read.
func (l *lake) newestVersion(name string) int64 {
	history, err := l.try(l.t.Context(), "DESCRIBE HISTORY "+name+" LIMIT 1")
	if err != nil || len(history.rows) == 0 {
		return -1
	}
	version, err := strconv.ParseInt(history.column("version")[0], 10, 64)
	l.must(err)
	return version
}
