package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) repair(ctx context.Context, planned *plan.Repair) (Result, error) {
	panic("unfinished")
}
