package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
)

func (s *Session) clusterBy(ctx context.Context, planned *plan.ClusterBy) error { panic("unfinished") }
