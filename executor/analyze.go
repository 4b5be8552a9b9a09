package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) analyze(ctx context.Context, planned *plan.Analyze) (Result, error) {
	panic("unfinished")
}
