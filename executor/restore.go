package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) restore(ctx context.Context, planned *plan.Restore) (Result, error) {
	panic("unfinished")
}
