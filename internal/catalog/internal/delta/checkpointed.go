package delta

import (
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/table"
)

var _ table.Checkpointed = (*state)(nil)

func (s *state) SinceCheckpoint() int { return s.logged.Replayed() }

func (s *state) LogRetentionProperty() string { return property.LogRetention }
