package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) modify(ctx context.Context, planned *plan.Modify) (Result, error) {
	panic("unfinished")
}
