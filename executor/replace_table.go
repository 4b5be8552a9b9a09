package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) replaceTable(ctx context.Context, planned *plan.ReplaceTable) error {
	panic("unfinished")
}
