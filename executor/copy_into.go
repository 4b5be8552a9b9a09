package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) copyInto(ctx context.Context, planned *plan.CopyInto) (Result, error) {
	panic("unfinished")
}
