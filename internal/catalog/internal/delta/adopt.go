package delta

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *deltaTable) Adopt(ctx context.Context, base *table.Snapshot, adoption table.Adoption) (table.Receipt, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return table.Receipt{}, err
	}
	if s.logged.Version != table.NotCreated {
		return table.Receipt{}, inconsistent("only a new table can adopt files")
	}
	partitionedBy, err := json.Marshal(s.partitionColumns.Names())
	if err != nil {
		return table.Receipt{}, err
	}
	actions := action.Set{Protocol: new(s.logged.Protocol), Metadata: new(s.logged.Metadata), CommitInfo: commitInfo(table.Operation{
		Name: "CONVERT",
		Parameters: map[string]string{
			"numFiles": strconv.Itoa(len(adoption.Files)), "partitionedBy": string(partitionedBy),
			"collectStats": strconv.FormatBool(!adoption.NoStatistics), "sourceFormat": parquetProvider,
		},
		Metrics:      map[string]int64{"numConvertedFiles": int64(len(adoption.Files))},
		UserMetadata: adoption.UserMetadata,
	})}
	for _, file := range adoption.Files {
		add, err := s.add(file.NewFile)
		if err != nil {
			return table.Receipt{}, err
		}
		if add.ModificationTime, add.DataChange = file.Modified.UnixMilli(), true; adoption.NoStatistics {
			add.Stats, add.Tags = "", nil
		}
		actions.Adds = append(actions.Adds, add)
	}
	return presentReceipt(s.commit(ctx, deltalog.Transaction{Actions: actions}))
}
