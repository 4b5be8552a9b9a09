package upkeep

import (
	"time"

	"github.com/lakesql/lakesql/internal/table"
)

const (
	// A VACUUM costs two commits, so one within vacuumPause of the last must free
	// 1/promptPart of the table's size.
	vacuumPause = 12 * time.Hour
	promptPart  = 20
	// fewestLogFiles is how many expired log files outweigh a checkpoint that is
	// written only so that they can go.
	fewestLogFiles = 10
)

// WorthVacuuming reports whether so many expired bytes should go now.
func (h Habits) WorthVacuuming(now time.Time, expired, live int64) bool {
	return now.Sub(h.LastVacuum) >= vacuumPause || expired >= live/promptPart
}

// WorthCleaning reports whether a table's log has enough to delete.
func WorthCleaning(report table.UpkeepReport) bool {
	return len(report.Expired) >= fewestLogFiles || len(report.Expired) > 0 && (!report.Writes || report.Overdue != "")
}
