package datafile

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/table"
)

// groupStats is what a file's footer says of one row group.
type groupStats struct {
	reader   *Reader
	group    int
	columns  table.Schema
	matching matching
}

func (s groupStats) Column(path table.Path) table.ColumnStats {
	if _, _, ok := s.columns.Find(path); !ok {
		return table.NoStats
	}
	index := s.columns.Index(path[0])
	bindings, err := s.reader.bind(s.columns[index:index+1], s.matching)
	if err != nil {
		return table.NoStats // reading the column will say what is wrong
	}
	bound := bindings[0]
	for _, name := range path[1:] {
		if bound.node != nil {
			bound = bound.children[bound.field.Type.Fields.Index(name)]
		} else if !bound.absent.IsNull() {
			return table.NoStats
		}
	}
	return s.reader.footerStats(s.group, bound)
}

// footerStats describes a field that is in no list or map.
func (r *Reader) footerStats(group int, bound *binding) table.ColumnStats {
	stats := table.ColumnStats{Nulls: table.Unknown, Rows: r.groups[group].Rows}
	if bound.node == nil && bound.absent.IsNull() || stats.Rows == 0 {
		stats.Nulls = stats.Rows
		return stats
	}
	if bound.node == nil && !bound.field.Type.Kind.Nested() {
		stats.Min, stats.Max = bound.absent, bound.absent
	}
	if bound.convert == nil {
		return stats
	}
	leaf := bound.node
	trusted := r.footer.Trusted(leaf, &r.footer.RowGroups[group].Columns[leaf.Leaf].Chunk)
	if trusted.Nulls.Valid {
		stats.Nulls = trusted.Nulls.V
	}
	if !trusted.Min.Valid {
		return stats
	}
	var pair parquet.Values
	pair.Reset(leaf.Width())
	pair.Add([]byte(trusted.Min.V))
	pair.Add([]byte(trusted.Max.V))
	// Rebasing does not quite keep the order of ancient values.
	if !r.calendar.rebases(leaf) || isModern(pair, leaf) {
		stats.Min, stats.Max = bound.boundsOf(pair)
	}
	return stats
}

func isModern(pair parquet.Values, leaf *parquet.Node) bool {
	if leaf.Type.V == parquet.Int32 {
		return parquet.View[int32](pair)[0] >= firstGregorianDay
	}
	micros, err := microsConverter(leaf)(pair)
	return err == nil && parquet.View[int64](micros)[0] >= firstModernMicro
}

// boundsOf converts a leaf's least and greatest stored values, if it has any.
func (b *binding) boundsOf(pair parquet.Values) (low, high table.Value) {
	values, err := b.convert(pair)
	if err != nil || values.Len() != 2 {
		return table.Null, table.Null
	}
	bounds := array.MakeFromData(leafData(b.arrowType, values, nil, 2))
	return table.ValueAt(bounds, 0), table.ValueAt(bounds, 1)
}

// encodedStats describes exactly the values that were encoded for a leaf.
func encodedStats(bound *binding, bounds parquet.Bounds, nulls, rows int64) table.ColumnStats {
	stats := table.ColumnStats{Nulls: nulls, Rows: rows, NaNCovered: true}
	stats.Min, stats.Max = bound.boundsOf(bounds.Values)
	if bounds.NaN {
		if stats.Max = table.FloatValue(math.NaN()); stats.Min.IsNull() {
			stats.Min = stats.Max
		}
	}
	return stats
}

// copiedStats completes a row group's statistics from those of its whole file.
func copiedStats(group, file table.ColumnStats, kind table.Kind, onlyGroup bool) table.ColumnStats {
	if group.Min.IsNull() {
		group.Min = file.Min
	}
	switch covered := kind.Floating() && file.NaNCovered && !file.Max.IsNull(); {
	case group.Max.IsNull(), covered && math.IsNaN(file.Max.Float()):
		group.Max, group.NaNCovered = file.Max, file.NaNCovered
	case covered:
		// The group's own maximum stays: Spark answers max() from an Iceberg table's bounds.
		group.NaNCovered = true
	}
	if group.Nulls == table.Unknown && (file.Nulls == 0 || onlyGroup && file.Rows == group.Rows) {
		group.Nulls = file.Nulls
	}
	group.NaNCovered = group.NaNCovered || !kind.Floating()
	return group
}

// mergeStats describes the rows of both.
func mergeStats(a, b table.ColumnStats) table.ColumnStats {
	var merged table.ColumnStats
	switch {
	case a.Nulls == a.Rows:
		merged = b
	case b.Nulls == b.Rows:
		merged = a
	default:
		merged = table.ColumnStats{Min: a.Min, Max: a.Max, NaNCovered: a.NaNCovered && b.NaNCovered}
		if table.Compare(b.Min, a.Min) < 0 { // no bound sorts first
			merged.Min = b.Min
		}
		if b.Max.IsNull() || !a.Max.IsNull() && table.Compare(b.Max, a.Max) > 0 {
			merged.Max = b.Max
		}
	}
	merged.Rows, merged.Nulls = a.Rows+b.Rows, a.Nulls+b.Nulls
	if a.Nulls == table.Unknown || b.Nulls == table.Unknown {
		merged.Nulls = table.Unknown
	}
	return merged
}
