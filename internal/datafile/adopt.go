package datafile

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/table"
)

// adoption is a layout whose pages are spelled exactly as a file's own are.
type adoption struct {
	layout *Layout
	// described is the layout's described fields, bound to the file.
	described []*binding
	// fileStats is what the table knows of the whole file.
	fileStats table.Stats
}

// Layout returns the file's own Parquet schema as a layout for the snapshot's
// RewrittenSchema, or false if it is no valid form of it. Differences that no page
// depends on, such as the name of a list's element, are evened out.
func (f *TableFile) Layout() (*Layout, bool) {
	if adopted := f.adoption(); adopted != nil {
		return adopted.layout, true
	}
	return nil, false
}

// CanCopy reports whether a row group may be copied byte for byte into a file
// of this layout. Whether it is large enough to be worth it is not judged.
func (f *TableFile) CanCopy(group int, layout *Layout) bool {
	own, ok := f.Layout()
	described := f.reader.groups[group]
	return ok && own.key == layout.key && described.Rows > 0 && described.DeletedRows == 0 && f.storesItsPartition(group) && f.storesItsLineage(group)
}

// storesItsPartition is false if the footer shows that a partition column in the
// file differs from the log's value, which is what a rewrite would store.
func (f *TableFile) storesItsPartition(group int) bool {
	for _, bound := range f.adoption().described {
		value, ok := f.partitionValue(bound.path[0])
		if !ok {
			continue
		}
		stats := f.reader.footerStats(group, bound)
		if !stats.Min.IsNull() && (!stats.Min.Equal(value) || !stats.Max.Equal(value)) || stats.Nulls > 0 && !value.IsNull() {
			return false
		}
	}
	return true
}

func (f *TableFile) adopt() *adoption {
	columns, leaves := f.snapshot.RewrittenSchema(), f.reader.schema.Leaves
	bindings, err := f.reader.bind(columns, f.matching)
	if err != nil || slices.ContainsFunc(leaves, f.reader.calendar.rebases) || !storedAsIs(bindings) {
		return nil
	}
	// With no field missing, this means the same leaves in the same order.
	if !slices.Equal(slices.Compact(neededLeaves(nil, bindings)), leaves) {
		return nil
	}
	layout, err := newLayout(columns, bindings)
	sameLevels := func(a, b *parquet.Node) bool { return a.Def == b.Def && a.Rep == b.Rep }
	if err != nil || !slices.EqualFunc(layout.schema.Leaves, leaves, sameLevels) {
		return nil
	}
	if f.snapshot.Layout.Exact {
		if own, err := NewLayout(columns); err != nil || own.key != layout.key {
			return nil
		}
	}
	return &adoption{layout: layout, described: describedFields(nil, bindings), fileStats: f.file.Source.Stats()}
}

// storedAsIs reports whether the file has every field, in a form that can hold
// any value of its type and needs no widening.
func storedAsIs(bindings []*binding) bool {
	for _, bound := range bindings {
		if bound.field.Type.Kind == table.Void {
			continue
		}
		switch {
		case bound.node == nil, bound.shredded != nil,
			bound.field.Nullable && bound.node.Repetition.V != parquet.Optional,
			bound.field.Type.Kind == table.Map && bound.repeated.Children[0].Repetition.V != parquet.Required,
			bound.convert != nil && !leafStoredAsIs(bound.node, bound.field),
			!storedAsIs(bound.children):
			return false
		}
	}
	return true
}

func leafStoredAsIs(leaf *parquet.Node, field table.Field) bool {
	if field.Form.Kind != table.UsualForm {
		return storedInForm(leaf, field.Form)
	}
	wanted := field.Type
	stored, _ := storedLeafType(leaf)
	switch annotation := leaf.Annotation; {
	case annotation.Unsigned, annotation.Unit != parquet.Micros:
		return false
	case wanted.Kind == table.Decimal:
		return stored.Equal(wanted) && leaf.Width() >= decimalSize(wanted.Precision) && leaf.Width() <= arrow.Decimal128SizeBytes
	case isBytes(wanted.Kind):
		return leaf.Type.V == parquet.ByteArray
	case wanted.Kind == table.YearMonthInterval, wanted.Kind == table.DayTimeInterval:
		return true
	default:
		return stored.Equal(wanted)
	}
}
