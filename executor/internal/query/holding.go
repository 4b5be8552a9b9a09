package query

import (
	"math"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/units"
)

// holding is one operator's part of the memory for grouping, joins and windows.
type holding struct {
	runner *runner
	bytes  int64
}

// mostKeys keeps the numbers of groups well within 32 bits.
const mostKeys = math.MaxInt32 / 2

func (h *holding) resize(bytes int64, keys int) error {
	h.runner.grouped += bytes - h.bytes
	h.bytes = bytes
	if room := h.runner.Memory / groupingShare; h.runner.grouped > room || keys > mostKeys {
		return fault.New("MEMORY_LIMIT_EXCEEDED", "the query's groups and distinct values do not fit in the %s that the memory limit leaves them", units.Bytes(room)).
			WithNext("raise --memory-limit, or narrow the query with WHERE")
	}
	return nil
}

func (h *holding) release() { h.runner.grouped -= h.bytes }

// resizeInput is resize for an operator that holds one of its two inputs.
func (h *holding) resizeInput(operator string, bytes int64, rows int) error {
	if h.resize(bytes, rows) == nil {
		return nil
	}
	return fault.New("MEMORY_LIMIT_EXCEEDED", "the rows that %s must hold do not fit in the %s that the memory limit leaves them",
		operator, units.Bytes(h.runner.Memory/groupingShare)).
		WithNext("raise --memory-limit, or select fewer columns or rows; EXPLAIN shows the inputs")
}
