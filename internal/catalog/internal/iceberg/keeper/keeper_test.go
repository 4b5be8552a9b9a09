package keeper

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

// site is a keeper of a table that has not been created yet.
type site struct {
	Keeper
	t     *testing.T
	root  string
	store *storagetest.Store
	// catalog is nil for a version-hint table.
	catalog *Catalog
}

var tableName = []string{"db", "t"}

func newSite(t *testing.T) *site {
	return &site{t: t, root: must(filepath.EvalSymlinks(t.TempDir())) + "/db/t", store: storagetest.Wrap(&storage.Local{SkipSync: true})}
}

func hintedSite(t *testing.T) *site {
	s := newSite(t)
	s.Keeper = Hinted(s.store, s.root, time.Now)
	return s
}

func sqlSite(t *testing.T) *site {
	s := newSite(t).through(map[string]string{"type": "sql", "uri": "sqlite:///" + t.TempDir() + "/a catalog?.db"})
	s.check(s.catalog.CreateNamespace(t.Context(), tableName[:1]))
	return s
}

func (s *site) through(given map[string]string) *site {
	options := must(CheckOptions("lake", given))
	s.check(Establish(s.t.Context(), s.store, "lake", options))
	s.catalog = must(Connect(s.t.Context(), s.store, "lake", options))
	s.t.Cleanup(s.catalog.Close)
	s.Keeper = s.catalog.Keeper(tableName)
	return s
}

func onEveryKeeper(t *testing.T, test func(*testing.T, *site)) {
	for name, open := range map[string]func(*testing.T) *site{"hint": hintedSite, "sql": sqlSite, "rest": func(t *testing.T) *site {
		s, _ := restSite(t)
		return s
	}} {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) expectClass(err error, class string) {
	s.t.Helper()
	if fault.ClassOf(err) != class {
		s.t.Errorf("want an error of class %s, got %v", class, err)
	}
}

func (s *site) first(properties iceberg.Properties) icetable.Metadata {
	schema := iceberg.NewSchema(0, iceberg.NestedField{ID: 1, Name: "id", Type: iceberg.PrimitiveTypes.Int64})
	return must(icetable.NewMetadata(schema, iceberg.UnpartitionedSpec, icetable.UnsortedSortOrder, URI(s.root), properties))
}

func (s *site) create() *icetable.Table { return must(s.Create(s.t.Context(), s.first(nil))) }

func (s *site) load() *icetable.Table { return must(s.Load(s.t.Context())) }

func (s *site) metadataFiles() (names []string) {
	for _, entry := range must(os.ReadDir(s.root + "/metadata")) {
		names = append(names, entry.Name())
	}
	return names
}

func set(key string) []icetable.Update {
	return []icetable.Update{icetable.NewSetPropertiesUpdate(iceberg.Properties{key: "set"})}
}

func point(name string, id int64, kind icetable.RefType) icetable.Update {
	return icetable.NewSetSnapshotRefUpdate(name, id, kind, -1, -1, -1)
}

func addSnapshot(base *icetable.Table, id int64, at time.Time) []icetable.Update {
	snapshot := &icetable.Snapshot{
		SnapshotID: id, SequenceNumber: base.Metadata().LastSequenceNumber() + 1, TimestampMs: at.UnixMilli(),
		ManifestList: base.Location() + "/metadata/snap.avro", Summary: &icetable.Summary{Operation: icetable.OpAppend},
	}
	if parent := base.CurrentSnapshot(); parent != nil {
		snapshot.ParentSnapshotID = &parent.SnapshotID
	}
	return []icetable.Update{icetable.NewAddSnapshotUpdate(snapshot), point(icetable.MainBranch, id, icetable.BranchRef)}
}

// longID is changed by a trip through a float.
const longID = 3510441037372461004

func TestCommitIsStaleAfterAnyOther(t *testing.T) {
	onEveryKeeper(t, func(t *testing.T, s *site) {
		created := s.create()
		base := must(s.Commit(t.Context(), created, addSnapshot(created, longID, time.Now())))
		must(s.Commit(t.Context(), base, []icetable.Update{point("audit", longID, icetable.TagRef)}))
		if _, err := s.Commit(t.Context(), base, set("late")); !errors.Is(err, ErrStale) {
			t.Errorf("a commit from before the tag: %v", err)
		}
		if _, err := s.Create(t.Context(), s.first(nil)); !errors.Is(err, ErrStale) {
			t.Errorf("a second creation: %v", err)
		}
		if got := s.load(); got.Properties()["late"] != "" || got.SnapshotByName("audit").SnapshotID != longID {
			t.Errorf("the table has the properties %v and the tag %v", got.Properties(), got.SnapshotByName("audit"))
		}
	})
}

func TestRacingCommitsAllLand(t *testing.T) {
	onEveryKeeper(t, func(t *testing.T, s *site) {
		s.create()
		const writers, each = 4, 4
		var group sync.WaitGroup
		for writer := range int64(writers) {
			group.Go(func() {
				for done := int64(0); done < each; {
					base := s.load()
					switch _, err := s.Commit(t.Context(), base, addSnapshot(base, 1+writer*each+done, time.Now())); {
					case err == nil:
						done++
					case !errors.Is(err, ErrStale):
						t.Error(err)
						return
					}
				}
			})
		}
		group.Wait()
		loaded, chain := s.load(), 1
		for at := loaded.CurrentSnapshot(); at.ParentSnapshotID != nil; at = loaded.SnapshotByID(*at.ParentSnapshotID) {
			chain++
		}
		if chain != writers*each {
			t.Errorf("the current snapshot has a line of %d", chain)
		}
	})
}

func TestHintedCommitSurvivesLostReplies(t *testing.T) {
	s := hintedSite(t)
	base := s.create()
	s.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Err: storagetest.ErrInjected})
	if _, err := s.Commit(t.Context(), base, set("a")); !errors.Is(err, storagetest.ErrInjected) {
		t.Errorf("a put that failed: %v", err)
	}
	s.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Err: storagetest.ErrInjected, LostReply: true})
	base = must(s.Commit(t.Context(), base, set("b")))
	s.store.Inject(storagetest.Rule{Op: storagetest.ReadAll, Err: storagetest.ErrInjected})
	_, err := s.Commit(t.Context(), base, set("c"))
	s.expectClass(err, table.OutcomeUnknown)
}

func TestLaggingHintHidesNoCommit(t *testing.T) {
	s := hintedSite(t)
	base := s.create()
	s.store.Inject(storagetest.Rule{Op: storagetest.Put, Path: HintFile, Err: storagetest.ErrInjected})
	for i := range 10 {
		base = must(s.Commit(t.Context(), base, set(strconv.Itoa(i))))
	}
	s.store.Reset()
	must(s.Commit(t.Context(), s.load(), set("last")))
	if hint := must(os.ReadFile(s.root + "/metadata/" + HintFile)); string(hint) != "12" || s.load().Properties()["9"] != "set" {
		t.Errorf("the hint is %s, and the properties %v", hint, s.load().Properties())
	}
}

func TestSlowWriterCannotReuseADeletedNumber(t *testing.T) {
	s := hintedSite(t)
	base := must(s.Create(t.Context(), s.first(iceberg.Properties{
		"write.metadata.delete-after-commit.enabled": "true", "write.metadata.previous-versions-max": "1", "write.metadata.compression-codec": "gzip",
	})))
	s.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Before: func() {
		for i := range 4 {
			must(s.Commit(t.Context(), s.load(), set(strconv.Itoa(i))))
		}
		if got := s.metadataFiles(); !slices.Equal(got, []string{"v4.gz.metadata.json", "v5.gz.metadata.json", HintFile}) {
			t.Errorf("the metadata files are %v", got)
		}
	}})
	_, err := s.Commit(t.Context(), base, set("slow"))
	s.expectClass(err, table.OutcomeUnknown)
}

func TestCatalogsTableIsReadOnlyByPath(t *testing.T) {
	s := sqlSite(t)
	must(s.Commit(t.Context(), s.create(), set("a")))
	before, byPath := s.metadataFiles(), Hinted(s.store, s.root, time.Now)
	loaded := must(byPath.Load(t.Context()))
	_, err := byPath.Commit(t.Context(), loaded, set("b"))
	s.expectClass(err, "ICEBERG_TABLE_READ_ONLY")
	s.expectClass(byPath.Writable(t.Context()), "ICEBERG_TABLE_READ_ONLY")
	if loaded.Properties()["a"] != "set" || !slices.Equal(before, s.metadataFiles()) {
		t.Errorf("read %v, and left %v", loaded.Properties(), s.metadataFiles())
	}
	s.check(os.WriteFile(s.root+"/metadata/00001-ffff.metadata.json", nil, 0o666))
	_, err = byPath.Load(t.Context())
	s.expectClass(err, "ICEBERG_AMBIGUOUS_METADATA")
}

func TestPathDoesNotReadACatalogsMetadataThatAHintedCommitHasPassed(t *testing.T) {
	s := hintedSite(t)
	s.create()
	first := must(os.ReadFile(s.root + "/metadata/v1.metadata.json"))
	later := Hinted(s.store, s.root, func() time.Time { return time.Now().Add(time.Second) })
	must(later.Commit(t.Context(), s.load(), set("a")))
	s.check(os.WriteFile(s.root+"/metadata/00007-ffff.metadata.json", first, 0o666))
	_, err := s.Load(t.Context())
	s.expectClass(err, "ICEBERG_AMBIGUOUS_METADATA")
}

func TestCopiedTableIsReadOnly(t *testing.T) {
	s := hintedSite(t)
	s.create()
	s.check(os.CopyFS(s.root+"2", os.DirFS(s.root)))
	s.expectClass(Hinted(s.store, s.root+"2", time.Now).Writable(t.Context()), "ICEBERG_TABLE_MOVED")
}

func TestHintedCommitsAreDatedByOurClock(t *testing.T) {
	for _, start := range []time.Time{time.UnixMilli(1e12), time.Now().AddDate(4, 0, 0).Truncate(time.Millisecond)} {
		s, now := newSite(t), start
		s.Keeper = Hinted(s.store, s.root, func() time.Time { return now })
		base := s.create()
		for id := range int64(2) {
			now = now.Add(time.Hour)
			base = must(s.Commit(t.Context(), base, addSnapshot(base, id+1, now)))
		}
		now = now.Add(time.Hour)
		must(s.Commit(t.Context(), base, []icetable.Update{point(icetable.MainBranch, 1, icetable.BranchRef)}))
		var hours []time.Duration
		for entry := range s.load().Metadata().PreviousFiles() {
			hours = append(hours, time.UnixMilli(entry.TimestampMs).Sub(start)/time.Hour)
		}
		for entry := range s.load().Metadata().SnapshotLogs() {
			hours = append(hours, time.UnixMilli(entry.TimestampMs).Sub(start)/time.Hour)
		}
		if want := []time.Duration{0, 1, 2, 1, 2, 3}; !slices.Equal(hours, want) || s.load().Metadata().LastUpdatedMillis() != now.UnixMilli() {
			t.Errorf("from %v, the logs have the hours %d, want %d", start, hours, want)
		}
	}
}

func TestLocation(t *testing.T) {
	for _, uri := range []string{"/a b/x%20#?", "file:/a b/x%20#?", "file:///a b//x%20#?", "file://localhost/a b/x%20#?/"} {
		if got, err := Location(uri); got != "/a b/x%20#?" || err != nil {
			t.Errorf("%s: %q, %v", uri, got, err)
		}
	}
	for _, uri := range []string{"", "warehouse/t", "file:t", "file://other/t", "hdfs://host/t"} {
		if got, err := Location(uri); err == nil {
			t.Errorf("%s: %q", uri, got)
		}
	}
}

func TestMetadataAndListingAgreeOnAnObjectHoweverItIsSpelled(t *testing.T) {
	for uri, listed := range map[string]string{
		"s3a://b/t/p=a%20b/f":                      "s3://b/t/p=a%20b/f",
		"s3n://b/t//f":                             "s3://b/t/f",
		"wasbs://c@acct.blob.core.windows.net/t/f": "abfss://c@acct.dfs.core.windows.net/t/f",
	} {
		if got, err := Location(uri); got != listed || err != nil {
			t.Errorf("%s: %q, %v", uri, got, err)
		}
	}
}
