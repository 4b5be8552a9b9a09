package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) createTag(ctx context.Context, planned *plan.CreateTag) error {
	return fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (s *Session) dropTag(ctx context.Context, planned *plan.DropTag) error {
	return fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
