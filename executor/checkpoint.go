package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) checkpoint(ctx context.Context, planned *plan.Checkpoint) (Result, error) {
	panic("unfinished")
}
