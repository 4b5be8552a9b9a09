package deltalog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

const (
	legacyProtocol  = `{"protocol":{"minReaderVersion":1,"minWriterVersion":2}}`
	stampedProtocol = `{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["inCommitTimestamp"]}}`
	stampsOn        = `"delta.enableInCommitTimestamps":"true"`
)

// fixture is a table in a temporary directory, with a clock that only the test moves.
type fixture struct {
	*testing.T
	now   time.Time
	store *storagetest.Store
	log   *Log
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, now: epoch}
	now := func() time.Time { return f.now }
	f.store = storagetest.Wrap(&storage.Local{Now: now})
	f.log = New(f.store, filepath.ToSlash(t.TempDir()), now)
	return f
}

// newTable returns a table whose version 0 has file a in partition 1 and b in partition 2.
func newTable(t *testing.T, properties ...string) *fixture {
	f := newFixture(t)
	f.write(0, legacyProtocol, metadataLine(properties...), addLine("a", "1"), addLine("b", "2"))
	return f
}

func metadataLine(properties ...string) string {
	return `{"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"schemaString":"{}","partitionColumns":["p"],` +
		`"configuration":{` + strings.Join(properties, ",") + `}}}`
}

func addLine(path, partition string, more ...string) string {
	return fmt.Sprintf(`{"add":{"path":%q,"partitionValues":{"p":%q},"size":1,"modificationTime":1,"dataChange":true%s}}`,
		path, partition, strings.Join(more, ""))
}

func removeLine(path string, more ...string) string {
	return fmt.Sprintf(`{"remove":{"path":%q,"dataChange":true%s}}`, path, strings.Join(more, ""))
}

func vectorField(offset int) string {
	return fmt.Sprintf(`,"deletionVector":{"storageType":"u","pathOrInlineDv":"v","offset":%d,"sizeInBytes":34,"cardinality":1}`, offset)
}

func infoLine(field string, instant time.Time) string {
	return fmt.Sprintf(`{"commitInfo":{%q:%d}}`, field, instant.UnixMilli())
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// put writes a log file as another engine would, unseen by the store's rules.
func (f *fixture) put(name, content string) {
	f.Helper()
	location := f.log.locate(name)
	f.check(os.MkdirAll(filepath.Dir(location), 0o777))
	f.check(os.WriteFile(location, []byte(content), 0o666))
	f.check(os.Chtimes(location, f.now, f.now))
}

func (f *fixture) write(version int64, lines ...string) {
	f.Helper()
	f.put(commitName(version), strings.Join(lines, "\n")+"\n")
}

// writeCheckpoint writes a V2 checkpoint in JSON.
func (f *fixture) writeCheckpoint(version int64, lines ...string) {
	f.Helper()
	f.put(fmt.Sprintf("%020d.checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json", version),
		fmt.Sprintf(`{"checkpointMetadata":{"version":%d}}`, version)+"\n"+strings.Join(lines, "\n"))
}

func (f *fixture) dropCommits(first, last int64) {
	f.Helper()
	for version := first; version <= last; version++ {
		f.check(os.Remove(f.log.locate(commitName(version))))
	}
}

func (f *fixture) at(asOf table.AsOf) *Snapshot {
	f.Helper()
	snapshot, err := f.log.Snapshot(f.Context(), asOf)
	f.check(err)
	return snapshot
}

func (f *fixture) latest() *Snapshot {
	f.Helper()
	return f.at(table.Latest)
}

func (f *fixture) refusal(asOf table.AsOf) error {
	_, err := f.log.Snapshot(f.Context(), asOf)
	return err
}

func (f *fixture) actions(lines ...string) action.Set {
	f.Helper()
	actions, err := action.Parse([]byte(strings.Join(lines, "\n")))
	f.check(err)
	return actions
}

func (f *fixture) commit(lines ...string) Receipt {
	f.Helper()
	receipt, err := f.log.Commit(f.Context(), f.latest(), Transaction{Actions: f.actions(lines...)})
	f.check(err)
	return receipt
}

func paths(snapshot *Snapshot) string {
	var names []string
	for _, add := range snapshot.Files {
		names = append(names, add.Path)
	}
	return strings.Join(names, " ")
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func mentions(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q does not mention %q", text, part)
		}
	}
}

func fails(t testing.TB, err error, class string, parts ...string) {
	t.Helper()
	if err == nil || fault.From(err).Class != class {
		t.Fatalf("got error %v, want class %s", err, class)
	}
	mentions(t, err.Error(), parts...)
}
