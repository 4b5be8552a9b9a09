package iceberg

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) Commit(ctx context.Context, base *table.Snapshot, change table.Change) (table.Receipt, error) {
	return table.Receipt{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (s *source) NewFileLocation(partition []table.Value) string {
	return ""
}

func (s *source) NewChangeFileLocation(partition []table.Value) string {
	return ""
}

func (s *source) Rules() (table.Rules, error) {
	return table.Rules{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (s *source) Mark(name string) (int64, bool) {
	return 0, false
}

func (s *source) Allows(access table.Access) error {
	return fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
