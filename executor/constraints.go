package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) alterConstraint(ctx context.Context, planned *plan.AlterConstraint) error {
	panic("unfinished")
}
