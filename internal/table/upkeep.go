package table

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
)

// Upkeeper keeps a table's log short and its statistics whole.
type Upkeeper interface {
	// PlanUpkeep decides on a checkpoint of base and the log clean-up that
	// follows it. It writes nothing.
	PlanUpkeep(ctx context.Context, base *Snapshot) (Upkeep, error)
	// LackingStats returns the files of base that have no statistics, and the
	// columns to measure in them. Its structs may lack fields.
	LackingStats(base *Snapshot) ([]*File, Schema, error)
	// CommitStats records statistics and changes nothing else about the files.
	// A concurrent change to one of them is a conflict.
	CommitStats(ctx context.Context, base *Snapshot, measured []Measurement, userMetadata string) (Receipt, error)
}

// Upkeep is a planned checkpoint and log clean-up.
type Upkeep interface {
	// Report says what Apply does.
	Report() UpkeepReport
	// Write is the part of Apply that deletes nothing.
	Write(ctx context.Context) error
	// Apply may fail part way, which leaves every retained version readable.
	Apply(ctx context.Context) error
}

// UpkeepReport describes an Upkeep.
type UpkeepReport struct {
	// Writes is false if the version already has a checkpoint.
	Writes bool
	// Overdue says in plain words why the writing is worth doing unasked, or is "".
	Overdue string
	// Expired are the log files to delete, in order.
	Expired []LogFile
	// Oldest is the first version that the log can rebuild afterwards.
	Oldest int64
	// Notices say why files are kept that the log's retention would let go.
	Notices []fault.Notice
}

// ExpiredBytes adds up the sizes of the expired files.
func (r UpkeepReport) ExpiredBytes() int64 {
	var total int64
	for _, file := range r.Expired {
		total += file.Size
	}
	return total
}

// LogFile is a file of a table's log.
type LogFile struct {
	Location string
	Size     int64
	// Kind says in a word or two what it holds.
	Kind string
}

// Measurement describes all stored rows of a live file, deleted ones included.
type Measurement struct {
	File    *File
	Rows    int64
	Columns []LeafStats
}
