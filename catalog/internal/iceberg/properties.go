package iceberg

import (
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) PreviewProperties(base *table.Snapshot, change table.PropertyChange) (table.PropertyPreview, error) {
	return table.PropertyPreview{}, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (s *source) TargetFileSize() (int64, error) {
	return 0, fault.New("INTERNAL_ERROR", "PLACEHOLDER")
}

func (s *source) ListedProperties() map[string]string {
	return nil
}

func (s *source) Mirrors() []string {
	return nil
}
