package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) merge(ctx context.Context, planned *plan.Merge) (Result, error) {
	panic("unfinished")
}
