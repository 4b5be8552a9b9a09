package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) alterCatalog(ctx context.Context, planned *plan.AlterCatalog) error {
	return fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
