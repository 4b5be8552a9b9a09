package table

import (
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
)

func TestRowCheckRefusesALostRow(t *testing.T) {
	if err := CheckWritten([]NewFile{{Rows: 4}, {Rows: 5}}, 10); fault.ClassOf(err) != rowCountMismatch {
		t.Errorf("got %v", err)
	}
}
