package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) copyTo(ctx context.Context, planned *plan.CopyTo) (Result, error) {
	panic("unfinished")
}
