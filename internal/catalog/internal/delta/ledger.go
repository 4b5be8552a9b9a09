package delta

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/delta/partition"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/vector"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *deltaTable) Ledger(ctx context.Context, snapshot *table.Snapshot) (*table.Ledger, error) {
	s, err := t.stateOf(snapshot)
	if err != nil {
		return nil, err
	}
	// An unknown feature may refer to files in ways that the ledger would miss.
	if err := s.Allows(table.DeleteFiles); err != nil {
		return nil, err
	}
	past, err := t.log.Past(ctx, s.logged)
	if err != nil {
		return nil, err
	}
	walk := logWalk{replay: newReplay(t, len(s.logged.Files)+len(s.logged.Tombstones)), past: past, pending: past.Reachable, partitionColumns: map[string]bool{}, last: table.NotCreated}
	if err := walk.run(ctx, s.logged); err != nil {
		return nil, err
	}
	taggedColumns, err := walk.replay.includeTags(ctx)
	if err != nil {
		return nil, err
	}
	walk.notePartitionColumns(taggedColumns)
	for _, column := range s.partitionColumns {
		walk.partitionColumns[column.Name], walk.partitionColumns[column.NameInFiles()] = true, true
	}
	return &table.Ledger{
		Files:         walk.replay.references(snapshot.Version, past.Reachable),
		Oldest:        past.Oldest.Version,
		CompleteSince: walk.completeSince,
		Hidden:        s.hidden(walk.partitionColumns),
		Written:       written,
	}, nil
}

// logWalk feeds a replay all that survives of a log, in order.
type logWalk struct {
	replay *replay
	past   *deltalog.Past
	// pending are the reachable ranges whose first state is still to come.
	pending []table.Versions
	// last is the version of the last commit seen.
	last             int64
	completeSince    time.Time
	partitionColumns map[string]bool
}

func (w *logWalk) run(ctx context.Context, latest *deltalog.Snapshot) error {
	for commit, err := range w.past.Commits {
		if err != nil {
			return err
		}
		if err := w.enterRanges(ctx, commit.Version-1); err != nil {
			return err
		}
		if commit.Version != w.last+1 {
			w.completeSince = commit.Time
		}
		w.last = commit.Version
		if metadata := commit.Actions.Metadata; metadata != nil {
			w.notePartitionColumns(metadata.PartitionColumns)
		}
		if err := w.replay.apply(ctx, commit); err != nil {
			return err
		}
	}
	if err := w.enterRanges(ctx, latest.Version); err != nil {
		return err
	}
	if w.last != latest.Version {
		w.completeSince = latest.Time
	}
	// Should a later checkpoint disagree with the commits, what either holds stays live.
	return w.replay.include(ctx, latest)
}

// enterRanges loads the first state of each range that starts at or before a version.
func (w *logWalk) enterRanges(ctx context.Context, through int64) (err error) {
	for ; len(w.pending) > 0 && w.pending[0].First <= through; w.pending = w.pending[1:] {
		first := w.past.Oldest
		if version := w.pending[0].First; version != first.Version {
			if first, err = w.replay.table.log.Snapshot(ctx, table.AtVersion(version)); err != nil {
				return err
			}
		}
		w.notePartitionColumns(first.Metadata.PartitionColumns)
		if err := w.replay.restart(ctx, first); err != nil {
			return err
		}
	}
	return nil
}

func (w *logWalk) notePartitionColumns(names []string) {
	for _, name := range names {
		w.partitionColumns[name] = true
	}
}

func (s *state) hidden(partitionColumns map[string]bool) func(name string) bool {
	var prefixes []string
	for column := range partitionColumns {
		prefixes = append(prefixes, partition.DirectoryPrefix(column))
	}
	formats, _ := s.logged.Metadata.Property(property.UniversalFormats)
	uniForm := formats != "" || s.icebergCompatible()
	return func(name string) bool {
		if !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, ".") {
			return uniForm && name == tree.IcebergDirectory // where UniForm keeps its metadata
		}
		return name != changeFeedDirectory && !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
}

// unfinishedUpload matches what delta-rs leaves of a data file when it is killed.
var unfinishedUpload = regexp.MustCompile(`\.parquet#\d+$`)

func written(name string) bool {
	return strings.HasSuffix(name, ".parquet") || vector.IsFileName(name) || unfinishedUpload.MatchString(name)
}
