package datafile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// binding ties a field of a table to where a file stores it.
type binding struct {
	field     table.Field
	path      table.Path
	arrowType arrow.DataType
	// node is nil if the file does not store the field.
	node *parquet.Node
	// absent is then its value in every row.
	absent table.Value
	// present is the definition level from which the field is not NULL.
	present uint8
	// repeated is the field that repeats in a list or map.
	repeated *parquet.Node
	children []*binding
	// guide is a leaf whose levels give the field's shape.
	guide *parquet.Node
	// convert is set for a leaf.
	convert converter
	// shredded stands in for the children of a variant that is stored in parts.
	shredded *binding
}

// matching says how fields are found in a file. The zero value goes by name.
type matching struct {
	byID bool
	// mapsNames has MappedNames stand in for ids where the file has none.
	mapsNames bool
	// implied holds, by id, the values that the file's partition gives to fields that it lacks.
	implied map[int32]table.Value
}

// binder finds fields in one file's schema.
type binder struct {
	matching
	schema   *parquet.Schema
	calendar calendar
	lacksIDs bool
}

func (r *Reader) bind(columns table.Schema, how matching) (bindings []*binding, err error) {
	defer r.explain(&err)
	b, stored := binder{matching: how, schema: r.schema, calendar: r.calendar}, r.schema.Root.Children
	b.lacksIDs = how.byID && len(stored) > 0 && !slices.ContainsFunc(stored, func(node *parquet.Node) bool { return node.ID != 0 })
	if b.lacksIDs && !how.mapsNames {
		return nil, fault.New(classMismatch, "the table finds its columns by field id, but the file has no field ids").
			WithNext("rewrite the file with an engine that supports column mapping")
	}
	return b.bindFields(columns, nil, r.schema.Root)
}

func (b binder) bindFields(fields table.Schema, path table.Path, parent *parquet.Node) ([]*binding, error) {
	bindings := make([]*binding, len(fields))
	for i, field := range fields {
		node, err := b.find(field, parent)
		if err != nil {
			return nil, err
		}
		if bindings[i], err = b.bindField(field, path, node, false); err != nil {
			return nil, err
		}
	}
	return bindings, nil
}

// find prefers a name in the same letter case. It returns nil for a missing field.
func (b binder) find(field table.Field, parent *parquet.Node) (*parquet.Node, error) {
	name := field.NameInFiles()
	matches := func(node *parquet.Node) bool { return strings.EqualFold(node.Name, name) }
	if b.byID && field.ID != 0 {
		matches = func(node *parquet.Node) bool {
			return node.ID == field.ID || b.lacksIDs && slices.Contains(field.MappedNames, node.Name)
		}
	} else if i := slices.IndexFunc(parent.Children, func(node *parquet.Node) bool { return node.Name == name }); i >= 0 {
		return parent.Children[i], nil
	}
	var found *parquet.Node
	for _, node := range parent.Children {
		if !matches(node) {
			continue
		}
		if found != nil {
			return nil, fault.New(classMismatch, "both %s and %s could be the field %s", found, node, table.QuoteName(field.Name)).
				WithNext("rewrite the file with only one of them")
		}
		found = node
	}
	return found, nil
}

// bindField binds a repeated node as a list, unless single asks for one occurrence of it.
func (b binder) bindField(field table.Field, parent table.Path, node *parquet.Node, single bool) (*binding, error) {
	bound := &binding{field: field, path: append(slices.Clip(parent), field.Name), arrowType: field.Type.Arrow()}
	if node == nil {
		var implied bool
		if bound.absent, implied = b.implied[field.ID]; !implied {
			bound.absent = field.Initial
		}
		return bound, nil
	}
	if field.Form.Kind == table.SpatialForm {
		return nil, unsupportedForm(bound.path, field.Form)
	}
	if field.Type.Kind == table.Void || node.Annotation.Meaning == parquet.Null && !node.IsRepeated() {
		return bound, nil
	}
	bound.node, bound.present, bound.guide = node, node.Def, b.schema.Leaves[node.Leaf]
	var err error
	switch kind, meaning := field.Type.Kind, node.Annotation.Meaning; {
	case node.IsRepeated() && !single:
		bound.present--
		err = b.bindList(bound, node, node)
	case meaning == parquet.List:
		repeated, element := listParts(node)
		err = b.bindList(bound, repeated, element)
	case kind == table.Map && mapEntry(node) != nil:
		err = b.bindMap(bound, mapEntry(node))
	case kind == table.Struct && !node.IsLeaf() && mapEntry(node) == nil:
		bound.children, err = b.bindFields(field.Type.Fields, bound.path, node)
	case kind == table.Variant && !node.IsLeaf():
		err = b.bindVariant(bound)
	case node.IsLeaf():
		if bound.convert = b.calendar.fieldConverter(node, field); bound.convert == nil {
			err = mismatch(bound.path, node, field.Type)
		}
	default:
		err = mismatch(bound.path, node, field.Type)
	}
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(bound.children, func(child *binding) bool { return child.node != nil }); i >= 0 {
		bound.guide = bound.children[i].guide // which is read anyway
	}
	return bound, nil
}

func (b binder) bindList(list *binding, repeated, element *parquet.Node) error {
	if repeated == nil || list.field.Type.Kind != table.Array {
		return mismatch(list.path, list.node, list.field.Type)
	}
	child, err := b.bindField(list.field.Type.Fields[0], list.path, element, element == repeated)
	list.repeated, list.children = repeated, []*binding{child}
	return err
}

func (b binder) bindMap(bound *binding, entry *parquet.Node) error {
	bound.repeated = entry
	for i, part := range bound.field.Type.Fields {
		child, err := b.bindField(part, bound.path, entry.Children[i], false)
		if err != nil {
			return err
		}
		bound.children = append(bound.children, child)
	}
	return nil
}

func (b binder) bindVariant(variant *binding) (err error) {
	if slices.ContainsFunc(variant.node.Children, func(node *parquet.Node) bool { return node.Name == typedField }) {
		return b.bindShredded(variant)
	}
	if variant.children, err = b.bindFields(variant.field.Type.Fields, variant.path, variant.node); err != nil {
		return err
	}
	if slices.ContainsFunc(variant.children, func(part *binding) bool { return part.node == nil }) {
		return mismatch(variant.path, variant.node, variant.field.Type)
	}
	return nil
}

// neededLeaves appends the leaves to read for some bindings, perhaps repeatedly.
func neededLeaves(leaves []*parquet.Node, bindings []*binding) []*parquet.Node {
	for _, bound := range bindings {
		if bound.shredded != nil {
			bound = bound.shredded
		}
		if bound.node != nil {
			leaves = neededLeaves(append(leaves, bound.guide), bound.children)
		}
	}
	return leaves
}

// inColumn says which field an error is about.
func inColumn(name fmt.Stringer, err error) error { return fmt.Errorf("column %s: %w", name, err) }
