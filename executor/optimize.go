package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) optimize(ctx context.Context, work *plan.Optimize) (Result, error) {
	panic("unfinished")
}
