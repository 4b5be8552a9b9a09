package datafile

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/table"
)

// HoldsDroppedColumns reports whether the file stores a column or struct field
// that the table does not have.
func (f *TableFile) HoldsDroppedColumns() (bool, error) {
	bindings, err := f.reader.bind(f.snapshot.Schema, f.matching)
	if err != nil {
		return false, err
	}
	lineage := f.snapshot.Layout.Lineage.Columns()
	columns := slices.DeleteFunc(slices.Clone(f.reader.schema.Root.Children), func(node *parquet.Node) bool {
		return slices.ContainsFunc(lineage, func(hidden table.Field) bool { return hidden.NameInFiles() == node.Name })
	})
	return anyUnbound(columns, bindings), nil
}

// anyUnbound reports whether one of the nodes, or a field below, has no binding.
func anyUnbound(nodes []*parquet.Node, bindings []*binding) bool {
	return slices.ContainsFunc(nodes, func(node *parquet.Node) bool {
		return !slices.ContainsFunc(bindings, func(bound *binding) bool {
			// A field that is stored as nothing but NULLs is bound to no node.
			return bound.node == node || bound.node == nil && strings.EqualFold(bound.field.NameInFiles(), node.Name) && bound.field.Type.Kind == table.Void
		})
	}) || slices.ContainsFunc(bindings, holdsUnbound)
}

func holdsUnbound(bound *binding) bool {
	if bound.node != nil && bound.field.Type.Kind == table.Struct {
		return anyUnbound(bound.node.Children, bound.children)
	}
	return slices.ContainsFunc(bound.children, holdsUnbound)
}
