package executor

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

func (s *Session) clusterBy(ctx context.Context, planned *plan.ClusterBy) error {
	target, columns := planned.Target, planned.Preview.Columns
	before, after := plan.PathNames(target.Snapshot.ClusteringColumns), plan.PathNames(columns)
	receipt, err := target.Table.SetClustering(ctx, target.Snapshot, columns, table.Operation{
		Name:         "CLUSTER BY",
		Parameters:   map[string]string{"oldClusteringColumns": strings.Join(before, ","), "newClusteringColumns": strings.Join(after, ",")},
		UserMetadata: settings.UserMetadata.Get(s.settings),
	})
	if err != nil {
		return err
	}
	s.notify(receipt.Notices...)
	if len(after) > 0 && !slices.Equal(before, after) && len(target.Snapshot.Files) > 0 {
		s.notify(fault.Noticef("no file was rewritten; OPTIMIZE %s FULL clusters the rows that are already there", target.Name))
	}
	return nil
}
