package state

import (
	"fmt"
	"sync"
	"testing"

	"github.com/lakesql/lakesql/internal/storage"
)

func TestRacingUpdatesAllSurvive(t *testing.T) {
	const writers = 8
	warehouse, store := t.TempDir(), &storage.Local{}
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			err := Update(t.Context(), store, warehouse, func(s *State) error {
				s.Schemas = append(s.Schemas, Schema{Name: fmt.Sprint("s", i)})
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	got, err := Load(t.Context(), store, warehouse)
	if err != nil || len(got.Schemas) != writers {
		t.Fatalf("got %+v, %v", got, err)
	}
}
