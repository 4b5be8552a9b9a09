package delta

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	plainProtocol = `{"protocol":{"minReaderVersion":1,"minWriterVersion":2}}`
	idField       = `{"name":"id","type":"long","nullable":true,"metadata":{}}`
	// Two deletion vector ids, and the files that they name.
	vectorA, vectorAFile = "ab^-aqEH.-t@S}K{vb[*k^", "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"
	vectorB, vectorBFile = "00000000000000000000", "deletion_vector_00000000-0000-0000-0000-000000000000.bin"
)

func day(n int) time.Time { return time.Date(2030, 1, 1+n, 0, 0, 0, 0, time.UTC) }

// fixture is a table whose log a test spells out. Version n is committed on day n.
type fixture struct {
	*testing.T
	table.Table
	root  string
	store *storage.Local
	clock time.Time
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, root: t.TempDir(), clock: day(100)}
	f.store = &storage.Local{Now: f.now}
	f.Table = Open(f.store, f.root, f.now)
	return f
}

func (f *fixture) now() time.Time { return f.clock }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) wantClass(err error, class string) {
	f.Helper()
	if fault.ClassOf(err) != class {
		f.Errorf("got %v, want %s", err, class)
	}
}

func (f *fixture) logFile(version int, suffix string) string {
	return filepath.Join(f.root, LogDirectory, fmt.Sprintf("%020d%s", version, suffix))
}

func (f *fixture) write(version int, suffix string, actions ...string) {
	name := f.logFile(version, suffix)
	f.must(os.MkdirAll(filepath.Dir(name), 0o755))
	f.must(os.WriteFile(name, []byte(strings.Join(actions, "\n")+"\n"), 0o644))
	f.must(os.Chtimes(name, day(version), day(version)))
}

func (f *fixture) commit(version int, actions ...string) { f.write(version, ".json", actions...) }

var modernHead = withFeatures("deletionVectors", "v2Checkpoint") + "\n" + metadata(idField, "", "")

func (f *fixture) checkpoint(version int, actions ...string) {
	f.write(version, ".checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json",
		append(actions, modernHead, fmt.Sprintf(`{"checkpointMetadata":{"version":%d}}`, version))...)
}

func (f *fixture) latest() *table.Snapshot {
	f.Helper()
	snapshot, err := f.Snapshot(f.Context(), table.Latest)
	f.must(err)
	return snapshot
}

func (f *fixture) apply(base *table.Snapshot, change table.Change) {
	f.Helper()
	_, err := f.Commit(f.Context(), base, change)
	f.must(err)
}

func (f *fixture) wantInCommit(version int, parts ...string) {
	f.Helper()
	text, err := os.ReadFile(f.logFile(version, ".json"))
	f.must(err)
	for _, part := range parts {
		if !strings.Contains(string(text), part) {
			f.Errorf("version %d lacks %s:\n%s", version, part, text)
		}
	}
}

// withFeatures spells a protocol with these reader and writer features.
func withFeatures(names ...string) string {
	list := `["` + strings.Join(names, `","`) + `"]`
	return `{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":` + list + `,"writerFeatures":` + list + `}}`
}

func metadata(fields, partitionColumns, configuration string) string {
	return fmt.Sprintf(`{"metaData":{"id":"t","format":{"provider":"parquet"},"schemaString":%q,"partitionColumns":[%s],"configuration":{%s}}}`,
		`{"type":"struct","fields":[`+fields+`]}`, partitionColumns, configuration)
}

func added(path string, more ...string) string {
	return fmt.Sprintf(`{"add":{"path":%q,"size":10,"modificationTime":1,"dataChange":true%s}}`, path, strings.Join(more, ""))
}

func removed(path string, more ...string) string {
	return fmt.Sprintf(`{"remove":{"path":%q,"dataChange":true%s}}`, path, strings.Join(more, ""))
}

func on(n int) string { return fmt.Sprintf(`,"deletionTimestamp":%d`, day(n).UnixMilli()) }

func under(storageType, text string, offset int) string {
	return fmt.Sprintf(`,"deletionVector":{"storageType":%q,"pathOrInlineDv":%q,"offset":%d,"sizeInBytes":44,"cardinality":6}`, storageType, text, offset)
}

func holding(rows int) string { return fmt.Sprintf(`,"stats":"{\"numRecords\":%d}"`, rows) }
