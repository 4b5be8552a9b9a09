package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
)

func (s *Session) alterColumns(ctx context.Context, planned *plan.AlterColumns) error {
	target := planned.Target
	receipt, err := target.Table.AlterColumns(ctx, target.Snapshot, planned.Change, settings.UserMetadata.Get(s.settings))
	s.notify(receipt.Notices...)
	return err
}
