package delta

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *deltaTable) Tags(ctx context.Context) ([]table.Tag, error) {
	return nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *deltaTable) CreateTag(ctx context.Context, version *table.Snapshot, name string, expires time.Time, guard table.Guard) error {
	return fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (t *deltaTable) DropTag(ctx context.Context, name string) error {
	return fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
