package storage

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
)

func names(t *testing.T, directory string) (found []string) {
	t.Helper()
	entries, err := (&Local{}).List(t.Context(), directory)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		found = append(found, entry.Name)
	}
	return found
}

func TestOneOfManyRacingPutsWins(t *testing.T) {
	location := Join(t.TempDir(), "log", "0.json")
	var group sync.WaitGroup
	var wins, winner atomic.Int64
	for i := range 16 {
		group.Go(func() {
			switch err := (&Local{}).PutIfAbsent(t.Context(), location, []byte(strconv.Itoa(i))); {
			case err == nil:
				wins.Add(1)
				winner.Store(int64(i))
			case !errors.Is(err, fs.ErrExist):
				t.Error(err)
			}
		})
	}
	group.Wait()
	stored, err := os.ReadFile(location)
	if err != nil || wins.Load() != 1 || string(stored) != strconv.FormatInt(winner.Load(), 10) {
		t.Errorf("%d wins, the last by %d; stored %q, %v", wins.Load(), winner.Load(), stored, err)
	}
	if left := names(t, Parent(location)); len(left) != 1 {
		t.Errorf("left %q", left)
	}
}

func TestWithoutHardLinksACommitNeedsAnOptIn(t *testing.T) {
	location, allowed := Join(t.TempDir(), "0.json"), false
	store := &Local{
		AllowUnsafeCommits: func() bool { return allowed },
		link: func(from, to string) error {
			return &os.LinkError{Op: "link", Old: from, New: to, Err: syscall.ENOTSUP}
		},
	}
	if err := store.PutIfAbsent(t.Context(), location, nil); fault.ClassOf(err) != "STORAGE_UNSAFE_COMMIT" || len(names(t, Parent(location))) > 0 {
		t.Fatalf("got %v", err)
	}
	allowed = true
	if err := store.PutIfAbsent(t.Context(), location, nil); err != nil {
		t.Fatal(err)
	}
	if err := store.PutIfAbsent(t.Context(), location, nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second put got %v", err)
	}
}

func TestAbortDiscardsOnlyAnUnclosedFile(t *testing.T) {
	directory := t.TempDir()
	for _, name := range []string{"closed", "aborted"} {
		writer, err := (&Local{}).Create(t.Context(), Join(directory, name))
		if err == nil && name == "closed" {
			err = writer.Close()
		}
		if err != nil {
			t.Fatal(err)
		}
		writer.Abort()
	}
	if left := names(t, directory); len(left) != 1 || left[0] != "closed" {
		t.Errorf("left %q", left)
	}
}

func TestDeletesKeepToTheirKind(t *testing.T) {
	store, directory := &Local{}, Join(t.TempDir(), "d")
	if err := store.Put(t.Context(), Join(directory, "f"), nil); err != nil {
		t.Fatal(err)
	}
	if err := store.DeleteDirectory(t.Context(), directory); !errors.Is(err, fs.ErrExist) {
		t.Errorf("deleting a full directory: %v", err)
	}
	if err := store.Delete(t.Context(), Join(directory, "other")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("deleting a missing file: %v", err)
	}
	if err := store.Delete(t.Context(), Join(directory, "f")); err != nil {
		t.Fatal(err)
	}
	if err := store.Delete(t.Context(), directory); err == nil {
		t.Error("Delete removed a directory")
	}
}

func TestResolve(t *testing.T) {
	for given, want := range map[string]string{"/a/b/": "/a/b", "/a/../b": "/b", "file:///a%20b": "/a b", "file:/a": "/a", "/a%20b": "/a%20b"} {
		if got, err := Resolve(given); err != nil || got != want {
			t.Errorf("Resolve(%q) = %q, %v; want %q", given, got, err, want)
		}
	}
	for _, given := range []string{"", "ftp://user:secret@host/t", "file://host/t", "file:///t?x", "file://", "file://localhost", "file:///t#", "file:///t?", "file:///t%00"} {
		if got, err := Resolve(given); err == nil {
			t.Errorf("Resolve(%q) = %q", given, got)
		}
	}
}

func TestRelativeNeedsAWholeElement(t *testing.T) {
	for location, want := range map[string]string{"/t/a/b": "a/b", "/t2/a": "", "/t": "", "/": ""} {
		if got, ok := Relative("/t", location); got != want || ok != (want != "") {
			t.Errorf("Relative(/t, %q) = %q, %t", location, got, ok)
		}
	}
}
