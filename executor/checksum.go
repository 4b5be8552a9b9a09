package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) checksum(ctx context.Context, planned *plan.Checksum) (Result, error) {
	panic("unfinished")
}
