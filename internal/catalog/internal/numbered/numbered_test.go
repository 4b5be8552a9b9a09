package numbered

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

type counter struct{ N int }

func increment(c *counter) error {
	c.N++
	return nil
}

func newSeries(t *testing.T) (Series[counter], *storagetest.Store) {
	store := storagetest.Wrap(&storage.Local{SkipSync: true})
	return Series[counter]{Store: store, Directory: filepath.ToSlash(t.TempDir())}, store
}

func expect(t *testing.T, s Series[counter], want int) {
	t.Helper()
	if got, err := s.Load(t.Context()); got.N != want || err != nil {
		t.Errorf("got %d, %v; want %d", got.N, err, want)
	}
}

func TestARivalsIdenticalChangeIsNotTakenForOurs(t *testing.T) {
	s, store := newSeries(t)
	store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Before: func() {
		if err := s.Update(t.Context(), increment); err != nil {
			t.Error(err)
		}
	}})
	if err := s.Update(t.Context(), increment); err != nil {
		t.Fatal(err)
	}
	expect(t, s, 2)
}

func TestAFailedWriteIsSettledByReadingItBack(t *testing.T) {
	for name, test := range map[string]struct {
		err                error
		landed, unreadable bool
		want               int
		fails, unknown     bool
	}{
		"a lost reply":             {err: storage.ErrUnsettled, landed: true, want: 1},
		"a resent write":           {err: fs.ErrExist, landed: true, want: 1},
		"a refusal":                {err: storagetest.ErrDiskFull, fails: true},
		"absent, but may yet land": {err: storage.ErrUnsettled, fails: true, unknown: true},
		"taken, but by who knows":  {err: fs.ErrExist, landed: true, unreadable: true, want: 1, fails: true, unknown: true},
	} {
		t.Run(name, func(t *testing.T) {
			s, store := newSeries(t)
			store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Err: test.err, LostReply: test.landed})
			if test.unreadable {
				store.Inject(storagetest.Rule{Op: storagetest.ReadAll, Nth: 1, Err: storagetest.ErrInjected})
			}
			if err := s.Update(t.Context(), increment); (err != nil) != test.fails || errors.Is(err, storage.ErrUnsettled) != test.unknown {
				t.Errorf("got %v", err)
			}
			expect(t, s, test.want)
		})
	}
}
