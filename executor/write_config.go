package executor

import (
	"github.com/lakesql/lakesql/executor/internal/rewrite"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// writeConfig says how this session writes a table's new data files.
func (s *Session) writeConfig(snapshot *table.Snapshot) (rewrite.Config, error) {
	targetSize, err := plan.TargetFileSize(snapshot, s.settings)
	return rewrite.Config{
		Store: s.store, Snapshot: snapshot, Codec: s.codec(snapshot), TargetSize: targetSize,
		// The other half is the garbage collector's room.
		Memory:  s.config.MemoryLimit / 2,
		Threads: s.config.Threads, SpillDirectory: settings.SpillDirectory.Get(s.settings),
	}, err
}
