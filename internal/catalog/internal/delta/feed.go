package delta

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// feedReader gathers the files that hold the changes of a range of versions.
type feedReader struct {
	// state is that of the version in whose schema the changes are shown.
	*state
	first, last int64
	partitions  *partitionReader
	found       []*table.File
}

func (t *deltaTable) Changes(ctx context.Context, from, through table.AsOf) (*table.Snapshot, error) {
	latest, err := t.log.Snapshot(ctx, table.Latest)
	if err != nil {
		return nil, err
	}
	start, end, err := t.feedRange(ctx, latest, from, through)
	if err != nil {
		return nil, err
	}
	// As in Spark, a table whose columns can be renamed is shown as it was at the end.
	shown := latest
	if mapping, err := property.ColumnMapping(latest.Protocol, latest.Metadata); err != nil || mapping != property.Unmapped {
		shown = end
	}
	r := &feedReader{state: &state{table: t, logged: shown}, first: start.Version, last: end.Version}
	if err := r.readMetadata(); err != nil {
		return nil, err
	}
	r.partitions = r.newPartitionReader()
	if err := r.checkFeed(start.Head, "DELTA_CHANGE_DATA_FEED_INCOMPATIBLE_DATA_SCHEMA"); err != nil {
		return nil, err
	}
	if err := r.readCommits(ctx, latest, start.Protocol); err != nil {
		return nil, err
	}
	added := table.FeedColumns()
	for _, column := range added {
		if r.columns.Index(column.Name) >= 0 {
			return nil, fault.New("RESERVED_CDC_COLUMNS_ON_WRITE", "the table has a column %s, which the change data feed needs for itself", column.Name).
				WithNext("rename the column")
		}
	}
	return &table.Snapshot{
		Version: end.Version, Committed: end.Time, ID: shown.Metadata.ID,
		Schema: slices.Concat(r.columns, added), PartitionColumns: slices.Concat(r.partitionColumns, added[1:]),
		Layout: table.Layout{MatchByID: r.mapping == property.ByID}, Files: r.found, Source: r.state,
		Notices: slices.Compact(slices.Concat(start.Notices, end.Notices)),
	}, nil
}

func (t *deltaTable) feedRange(ctx context.Context, latest *deltalog.Snapshot, from, through table.AsOf) (start, end *deltalog.Snapshot, err error) {
	if start, err = t.feedStart(ctx, latest, from); err != nil {
		return nil, nil, err
	}
	end = latest
	if through.Time != nil || through.Version != nil && *through.Version < latest.Version {
		if through.Version != nil && *through.Version < start.Version {
			return nil, nil, backwardRange(start.Version, *through.Version)
		}
		if end, err = t.log.Snapshot(ctx, through); err != nil {
			return nil, nil, err
		}
	}
	if end.Version < start.Version {
		return nil, nil, backwardRange(start.Version, end.Version)
	}
	return start, end, nil
}

func backwardRange(first, last int64) error {
	return fault.New("DELTA_INVALID_CDC_RANGE", "the changes would start at version %d but end at version %d", first, last).
		WithNext("give the earlier one first; DESCRIBE HISTORY lists the versions")
}

func (t *deltaTable) feedStart(ctx context.Context, latest *deltalog.Snapshot, from table.AsOf) (*deltalog.Snapshot, error) {
	if from.Version != nil && *from.Version > latest.Version {
		return nil, fault.New("DELTA_CDC_START_VERSION_AFTER_LATEST", "the changes would start at version %d, but the latest is %d", *from.Version, latest.Version).
			WithNext("DESCRIBE HISTORY lists the versions")
	}
	start, err := t.log.Snapshot(ctx, from)
	switch {
	case fault.ClassOf(err) == "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION":
		// Only a whole log can tell all that has changed since before it began.
		if created, failure := t.log.Snapshot(ctx, table.AtVersion(0)); failure == nil {
			return created, nil
		}
		return nil, err
	case err != nil || from.Time == nil || !start.Time.Before(*from.Time):
		return start, err
	case start.Version >= latest.Version:
		return nil, fault.New("DELTA_TIMESTAMP_GREATER_THAN_COMMIT", "the changes would start after the latest version, which is %d", latest.Version).
			WithNext("give an earlier time; DESCRIBE HISTORY lists the versions")
	default:
		return t.log.Snapshot(ctx, table.AtVersion(start.Version+1))
	}
}

func (r *feedReader) readCommits(ctx context.Context, latest *deltalog.Snapshot, versions action.Protocol) error {
	for commit, err := range r.table.log.CommitsBetween(ctx, latest, r.first, r.last) {
		if err != nil {
			return err
		}
		if commit.Actions.Protocol != nil {
			versions = *commit.Actions.Protocol
		}
		if metadata := commit.Actions.Metadata; metadata != nil {
			head := deltalog.Head{Version: commit.Version, Protocol: versions, Metadata: *metadata}
			if err := r.checkFeed(head, "DELTA_CHANGE_DATA_FEED_INCOMPATIBLE_SCHEMA_CHANGE"); err != nil {
				return err
			}
		}
		if err := r.addCommit(ctx, commit); err != nil {
			return err
		}
	}
	return nil
}

// checkFeed makes sure that a version recorded its changes, in columns that can
// still be shown. If they cannot, the error is of the class.
func (r *feedReader) checkFeed(head deltalog.Head, class string) error {
	if !property.HasChangeFeed(head.Metadata) {
		return fault.New("DELTA_MISSING_CHANGE_DATA", "the changes of versions %d to %d cannot be read: the change data feed was off in version %d", r.first, r.last, head.Version).
			WithNext("compare two versions with VERSION AS OF and EXCEPT ALL; to record later changes, set delta.enableChangeDataFeed to true")
	}
	then := &state{table: r.table, logged: &deltalog.Snapshot{Head: head}}
	if err := then.readMetadata(); err != nil {
		return err
	}
	if !r.canShow(then.columns, r.columns) || !slices.Equal(then.partitionColumns.Names(), r.partitionColumns.Names()) {
		return fault.New(class, "the changes of versions %d to %d cannot be read: the columns of version %d do not fit those of version %d",
			r.first, r.last, head.Version, r.logged.Version).WithNext("choose versions between which no column was dropped, renamed or given another type")
	}
	return nil
}

// canShow reports whether every earlier field is still there, under its name and with its values.
func (r *feedReader) canShow(earlier, shown table.Schema) bool {
	return !slices.ContainsFunc(earlier, func(old table.Field) bool {
		index := shown.Index(old.Name)
		if index < 0 || shown[index].NameInFiles() != old.NameInFiles() {
			return true
		}
		was, is := old.Type, shown[index].Type
		if was.Kind.Nested() || is.Kind.Nested() {
			return was.Kind != is.Kind || !r.canShow(was.Fields, is.Fields)
		}
		return !was.Equal(is) && was.Kind != table.Void && !r.widened
	})
}
