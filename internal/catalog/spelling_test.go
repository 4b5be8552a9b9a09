package catalog

import (
	"slices"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// A disk may list a file otherwise than the log spells it, and yet open it by either name.
func TestALiveFileListedUnderAnotherSpellingIsNoOrphan(t *testing.T) {
	store, root := &storage.Local{SkipSync: true}, t.TempDir()
	ledger := &table.Ledger{Files: map[string]table.Reference{}, Hidden: func(string) bool { return false }, Written: func(string) bool { return true }}
	for logged, listed := range map[string]string{
		"region=eu/a.parquet": "region=EU/a.parquet", "B.parquet": "b.parquet", "\u00e9.parquet": "e\u0301.parquet",
		`day=1\c.parquet`: "day=1/c.parquet", "lost.parquet": "orphan.parquet",
		"d 1.parquet": "d%201.parquet", "f%3A1.parquet": "f:1.parquet", "g%.parquet": "g%2525.parquet",
	} {
		ledger.Files[storage.Join(root, logged)] = table.Reference{Live: true}
		if err := store.Put(t.Context(), storage.Join(root, listed), nil); err != nil {
			t.Fatal(err)
		}
	}
	found := survey{store: store, root: root, ledger: ledger, cutoff: time.Now().Add(time.Hour)}
	if err := found.run(t.Context(), VacuumRequest{}); err != nil {
		t.Fatal(err)
	}
	if len(found.expired) != 1 || storage.Base(found.expired[0].Location) != "orphan.parquet" {
		t.Errorf("would delete %v", found.expired)
	}
}

// Without a listing, such a disk answers to both spellings of the one file.
func TestTheLogAloneDoesNotReleaseANeededFileUnderAnotherSpelling(t *testing.T) {
	store, now := &storage.Local{SkipSync: true}, time.Now()
	root, err := store.Canonical(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	ledger := &table.Ledger{Hidden: func(string) bool { return false }, Written: func(string) bool { return true }, Files: map[string]table.Reference{
		root + "/a.parquet": {Live: true}, root + "/\u00e9.parquet": {Tagged: true}, root + "/b.parquet": {Released: now.Add(time.Hour)},
		root + "/p=1/old.parquet": {Live: true},
	}}
	for _, removed := range []string{"A.parquet", "e\u0301.parquet", "B.parquet", "old.parquet"} {
		ledger.Files[storage.Join(root, removed)] = table.Reference{}
	}
	for location := range ledger.Files {
		if err := store.Put(t.Context(), location, nil); err != nil {
			t.Fatal(err)
		}
	}
	found := survey{store: store, root: root, ledger: ledger, cutoff: now}
	if err := found.run(t.Context(), VacuumRequest{LogOnly: true}); err != nil {
		t.Fatal(err)
	}
	if len(found.expired) != 1 || storage.Base(found.expired[0].Location) != "old.parquet" {
		t.Errorf("would delete %v", found.expired)
	}
}

func TestAFileThatACommitHasSinceNamedInAnySpellingIsSpared(t *testing.T) {
	planned := []Candidate{{Location: "/t/region=EU/a"}, {Location: "/t/region=US/a"}, {Location: "/t/b"}}
	got := withoutReferenced(planned, "/t", map[string]bool{"/t/region=eu/a": true, "/mount/t/B": true})
	if !slices.Equal(got, planned[1:2]) {
		t.Errorf("would delete %v", got)
	}
}
