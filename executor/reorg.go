package executor

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// narrowPurge returns the plan without the files that have nothing to purge.
// Previews and runs both go through it, so they agree.
func (s *Session) narrowPurge(ctx context.Context, work *plan.Optimize) (*plan.Optimize, error) {
	suspects := work.Suspects()
	advance, finish := s.startTask(Progress{Task: "Inspecting " + work.Name, Total: int64(len(suspects))})
	defer finish()
	holdsDropped := make([]bool, len(suspects))
	err := parallel.For(ctx, storage.Fetchers(work.Table.Location(), s.config.Threads), len(suspects), func(ctx context.Context, i int) error {
		file, err := datafile.OpenTableFile(ctx, s.store, work.Snapshot, suspects[i])
		if err != nil {
			return err
		}
		defer file.Close()
		holdsDropped[i], err = file.HoldsDroppedColumns()
		advance(1)
		return err
	})
	if err != nil {
		return nil, err
	}
	clean := make(map[*table.File]bool, len(suspects))
	for i, file := range suspects {
		clean[file] = !holdsDropped[i]
	}
	narrowed := *work
	narrowed.Groups = nil
	for _, group := range work.Groups {
		if group.Files = slices.DeleteFunc(slices.Clone(group.Files), func(file *table.File) bool { return clean[file] }); len(group.Files) > 0 {
			narrowed.Groups = append(narrowed.Groups, group)
		}
	}
	return &narrowed, nil
}
