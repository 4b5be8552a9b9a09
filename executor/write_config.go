package executor

import (
	"cmp"
	"context"

	"github.com/lakesql/lakesql/executor/internal/rewrite"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// writeConfig says how this session writes a table's new data files.
func (s *Session) writeConfig(snapshot *table.Snapshot) (rewrite.Config, error) {
	targetSize, err := plan.TargetFileSize(snapshot, s.settings)
	return rewrite.Config{
		Store: s.store, Snapshot: snapshot, Codec: s.codec(snapshot), TargetSize: targetSize,
		// The other half is the garbage collector's room.
		Memory:  s.config.MemoryLimit / 2,
		Threads: s.config.Threads, SpillDirectory: settings.SpillDirectory.Get(s.settings),
		Discard: func(ctx context.Context, files []table.NewFile) {
			if left := s.catalog.Discard(ctx, files); left > 0 {
				s.notify(fault.Noticef("%s could not be deleted, and will go in a later VACUUM", units.Count(left, "unused new file")))
			}
		},
	}, err
}

// rewriteOptions says how this session rewrites a table's files.
func (s *Session) rewriteOptions(config rewrite.Config) rewrite.Options {
	options := rewrite.Options{CopyRowGroups: settings.CopyRowGroups.Get(s.settings), LargeRows: s.largeRows, VOrderCodec: config.Codec}
	if settings.Codec.Get(s.settings) == "" && config.Snapshot.Layout.Codec == "" {
		options.VOrderCodec = "zstd"
	}
	return options
}

// codec returns the codec of a table's new data files.
func (s *Session) codec(snapshot *table.Snapshot) string {
	return cmp.Or(settings.Codec.Get(s.settings), snapshot.Layout.Codec, "snappy")
}
