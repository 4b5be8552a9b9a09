package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) expire(ctx context.Context, planned *plan.Expire) (Result, error) {
	return Result{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
