package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) convert(ctx context.Context, planned *plan.Convert) (Result, error) {
	panic("unfinished")
}
