package executor

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage/object"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// reportTraffic tells what a statement asked of object stores, once its rows have been read.
func (s *Session) reportTraffic(before object.Traffic, result *table.Rows) {
	if !settings.ShowTraffic.Get(s.settings) {
		return
	}
	report := func() {
		if moved := s.objects.Traffic().Since(before); moved.Requests > 0 {
			s.notify(fault.Noticef("%s to object stores: %s read, %s written",
				units.Count(moved.Requests, "request"), units.Bytes(moved.BytesRead), units.Bytes(moved.BytesWritten)))
		}
	}
	batches := result.Batches
	if batches == nil {
		report()
		return
	}
	result.Batches = func(yield func(arrow.RecordBatch, error) bool) {
		defer report()
		batches(yield)
	}
}
