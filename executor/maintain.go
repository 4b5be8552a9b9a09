package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) maintain(ctx context.Context, planned *plan.Maintain) (Result, error) {
	return Result{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
