package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) alterColumns(ctx context.Context, planned *plan.AlterColumns) error {
	panic("unfinished")
}
