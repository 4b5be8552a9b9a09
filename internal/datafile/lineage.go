package datafile

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (f *TableFile) isLineage(column string) bool {
	lineage := f.snapshot.Layout.Lineage
	return lineage != nil && (column == lineage.ID.Name || column == lineage.Version.Name)
}

// withOrigin fills the gaps in a lineage column whose first row is at a position.
func (f *TableFile) withOrigin(column string, stored arrow.Array, position int64) (arrow.Array, error) {
	if stored.NullN() == 0 {
		return stored, nil
	}
	origin := f.file.Origin
	if origin == nil {
		return nil, fault.New(table.InvalidRowTracking, "the table tracks its rows, but the log gives no row ids for %s", f.file.Location).
			WithKind(fault.Refused).WithNext("turn row tracking off and on again, which gives ids to the files that lack them")
	}
	first, step := origin.Version, int64(0)
	if column == f.snapshot.Layout.Lineage.ID.Name {
		first, step = origin.FirstID+position, 1
	}
	known, values := array.NewInt64Data(stored.Data()), make([]int64, stored.Len())
	for row := range values {
		if values[row] = first + step*int64(row); known.IsValid(row) {
			values[row] = known.Value(row)
		}
	}
	return batch.Integers(values), nil
}

// storesItsLineage is false if a row may owe its id or version to the file that it is in.
func (f *TableFile) storesItsLineage(group int) bool {
	return !slices.ContainsFunc(f.adoption().described, func(bound *binding) bool {
		return f.isLineage(bound.path[0]) && f.reader.footerStats(group, bound).Nulls != 0
	})
}
