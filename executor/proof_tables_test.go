package executor

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

// tableKind is a way to make the table t (id, v, p), on which the suites of
// faults, damage and the model run.
type tableKind struct {
	name, clauses string
	// vectors says that the table takes deletion vectors.
	vectors bool
}

var (
	plainTable = tableKind{name: "plain", clauses: "PARTITIONED BY (p) TBLPROPERTIES (delta.checkpointInterval = 6)"}
	richTable  = tableKind{name: "rich", vectors: true, clauses: `PARTITIONED BY (p) TBLPROPERTIES (delta.checkpointInterval = 4,
		delta.enableDeletionVectors = true, delta.columnMapping.mode = 'name', delta.enableRowTracking = true,
		delta.enableInCommitTimestamps = true, delta.enableChangeDataFeed = true, delta.checkpointPolicy = 'v2')`}
	clusteredTable = tableKind{name: "clustered", clauses: "CLUSTER BY (id, v)"}

	tableKinds = []tableKind{plainTable, richTable, clusteredTable}
)

func (k tableKind) create() string {
	return "CREATE TABLE t (id BIGINT, v STRING, p STRING) " + k.clauses
}

// firstRetained is the oldest version of newAgedTable inside the retention period.
const firstRetained = 2

// newAgedTable makes table t with a file that has expired, one that is removed
// but retained, and two live ones, of which one has a deletion vector if it may.
func newAgedTable(t testing.TB, kind tableKind) *lake {
	l := newLake(t)
	l.run(kind.create() + "; INSERT INTO t VALUES (1, 'expired', 'a'); INSERT OVERWRITE t VALUES (2, 'retained', 'a')")
	l.clock.advance(10 * day)
	l.run("INSERT OVERWRITE t VALUES (3, 'x', 'a'), (4, 'y', 'a'); INSERT INTO t VALUES (5, NULL, 'a')")
	if kind.vectors {
		l.deleteByVector(3, 0)
	} else {
		l.run("INSERT INTO t VALUES (6, 'z', 'b')")
	}
	return l
}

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

// fork returns a warehouse with the same files and time. The files are hard
// links, so a test must replace one rather than write into it.
func (l *lake) fork(t testing.TB) *lake {
	other := newLake(t)
	other.clock.set(l.clock.now())
	l.linkInto(other)
	return other
}

func (l *lake) linkInto(other *lake) {
	for _, name := range slices.DeleteFunc(l.files("."), other.exists) {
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

// newestVersion returns a table's latest version, or -1 if it cannot be read.
func (l *lake) newestVersion(name string) int {
	history, err := l.try(l.t.Context(), "DESCRIBE HISTORY "+name+" LIMIT 1")
	if err != nil {
		return -1
	}
	version, err := strconv.Atoi(history.column("version")[0])
	l.must(err)
	return version
}
