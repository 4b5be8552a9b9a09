package iceberg

import (
	"time"

	"github.com/lakesql/lakesql/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Draft checks a definition. It returns the table, and a snapshot on which a commit creates it.
func Draft(store storage.Store, location string, now func() time.Time, keeper keeper.Keeper, definition table.Definition) (table.Table, *table.Snapshot, error) {
	return nil, nil, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}
