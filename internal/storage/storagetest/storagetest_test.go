package storagetest

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/storage"
)

func TestRulesPickCallsByOperationPathAndCount(t *testing.T) {
	names := []string{"a.json", "other", "b.json", "c.json"}
	for _, test := range []struct {
		rule           Rule
		failed, stored []string
	}{
		{Rule{Op: Delete}, nil, names},
		{Rule{Op: Put, Path: ".json"}, []string{"a.json", "b.json", "c.json"}, []string{"other"}},
		{Rule{Path: ".json", Nth: 2}, []string{"b.json"}, []string{"a.json", "other", "c.json"}},
		{Rule{Nth: 3, Onward: true}, names[2:], names[:2]},
		{Rule{Nth: 1, LostReply: true}, names[:1], names},
	} {
		root, store := t.TempDir(), Wrap(&storage.Local{})
		test.rule.Err = ErrDiskFull
		store.Inject(test.rule)
		var failed, stored []string
		for _, name := range names {
			location := storage.Join(root, name)
			if errors.Is(store.Put(t.Context(), location, nil), ErrDiskFull) {
				failed = append(failed, name)
			}
			if _, err := os.Stat(location); err == nil {
				stored = append(stored, name)
			}
		}
		if !slices.Equal(failed, test.failed) || !slices.Equal(stored, test.stored) || store.Fired() != len(failed) || len(store.Calls(Put)) != len(names) {
			t.Errorf("%+v: %v failed and %v were stored", test.rule, failed, stored)
		}
	}
}

func TestAFailedCloseDiscardsTheFileUnlessOnlyTheReplyWasLost(t *testing.T) {
	for _, lost := range []bool{false, true} {
		location, store := storage.Join(t.TempDir(), "f"), Wrap(&storage.Local{})
		store.Inject(Rule{Op: Close, Err: ErrInjected, LostReply: lost})
		file, err := store.Create(t.Context(), location)
		if err != nil {
			t.Fatal(err)
		}
		closeErr := file.Close()
		if _, err := os.Stat(location); !errors.Is(closeErr, ErrInjected) || (err == nil) != lost {
			t.Errorf("lost reply %v: Close gave %v and Stat %v", lost, closeErr, err)
		}
	}
}
