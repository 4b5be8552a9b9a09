package plan

import (
	"cmp"

	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

const defaultFileSize = 1 << 30

// TargetFileSize returns the size that a table's new files aim at: the
// session's choice, else the table's, else 1 GiB.
func TargetFileSize(snapshot *table.Snapshot, values *settings.Values) (int64, error) {
	if size := settings.MaxFileSize.Get(values); size > 0 {
		return size, nil
	}
	size, err := snapshot.Source.TargetFileSize()
	return cmp.Or(size, defaultFileSize), err
}
