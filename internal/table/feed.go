package table

import "context"

// Feeder tells which rows each version changed.
type Feeder interface {
	// Changes presents the changes from one version through another as a
	// snapshot to read. Its columns are the table's, then FeedColumns. A time
	// as from means the first version at or after it.
	Changes(ctx context.Context, from, through AsOf) (*Snapshot, error)
}

// FeedColumns are what a change feed adds to a table's columns: the kind of
// change as a file stores it for each row, the version, its time, and the kind
// of change of all a file's rows. The last, unless NULL, overrides the first.
func FeedColumns() Schema {
	return Schema{
		Column("_change_type", Of(String)),
		Column("_commit_version", Of(Long)),
		Column("_commit_timestamp", Of(Timestamp)),
		Column("_change_type of file", Of(String)),
	}
}
