package datafile

import (
	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/table"
)

// listParts returns a list's repeated field and its element, which older
// writers make one and the same. It returns nil if node is no list.
func listParts(node *parquet.Node) (repeated, element *parquet.Node) {
	if node.Annotation.Meaning != parquet.List || len(node.Children) != 1 || !node.Children[0].IsRepeated() {
		return nil, nil
	}
	repeated = node.Children[0]
	if len(repeated.Children) != 1 || repeated.Children[0].IsRepeated() || repeated.Name == "array" || repeated.Name == node.Name+"_tuple" {
		return repeated, repeated
	}
	return repeated, repeated.Children[0]
}

// mapEntry returns a map's repeated field of key and value, or nil if node is no map.
func mapEntry(node *parquet.Node) *parquet.Node {
	if node.Annotation.Meaning != parquet.Map || len(node.Children) != 1 {
		return nil
	}
	if entry := node.Children[0]; entry.IsRepeated() && len(entry.Children) == 2 {
		return entry
	}
	return nil
}

func storedFields(nodes []*parquet.Node) (table.Schema, error) {
	fields := make(table.Schema, len(nodes))
	for i, node := range nodes {
		fieldType, err := storedType(node, false)
		if err != nil {
			return nil, err
		}
		fields[i] = table.Field{Name: node.Name, Type: fieldType, Nullable: node.Repetition.V == parquet.Optional, ID: node.ID}
	}
	return fields, nil
}

// storedType returns the table type that a field holds. A repeated field is a
// list, unless single asks for one occurrence of it.
func storedType(node *parquet.Node, single bool) (table.Type, error) {
	repeated, element := listParts(node)
	if node.IsRepeated() && !single {
		repeated, element = node, node
	}
	switch entry := mapEntry(node); {
	case repeated != nil:
		elementType, err := storedType(element, element == repeated)
		return table.ArrayOf(elementType), err
	case entry != nil:
		fields, err := storedFields(entry.Children)
		if err != nil {
			return table.Type{}, err
		}
		return table.MapOf(fields[0].Type, fields[1].Type), nil
	case node.Annotation.Meaning == parquet.Variant:
		return table.Of(table.Variant), nil
	case !node.IsLeaf():
		fields, err := storedFields(node.Children)
		return table.StructOf(fields...), err
	}
	if leafType, ok := storedLeafType(node); ok {
		return leafType, nil
	}
	return table.Type{}, parquet.Unsupportedf("%s is stored as a kind of %s that tables do not have", node, node.Type.V)
}

var unannotatedKinds = [...]table.Kind{
	parquet.Boolean: table.Boolean, parquet.Int32: table.Integer, parquet.Int64: table.Long, parquet.Int96: table.Timestamp,
	parquet.Float: table.Float, parquet.Double: table.Double, parquet.ByteArray: table.Binary, parquet.FixedLenByteArray: table.Binary,
}

var integerKinds = map[int]table.Kind{8: table.Byte, 16: table.Short, 32: table.Integer, 64: table.Long}

func storedLeafType(leaf *parquet.Node) (table.Type, bool) {
	physical, annotation := leaf.Type.V, leaf.Annotation
	integer := physical == parquet.Int32 || physical == parquet.Int64
	switch annotation.Meaning {
	case parquet.Unannotated, parquet.UUID:
		return table.Of(unannotatedKinds[physical]), true
	case parquet.Null:
		return table.Of(table.Void), true
	case parquet.String:
		return table.Of(table.String), physical == parquet.ByteArray
	case parquet.Date:
		return table.Of(table.Date), physical == parquet.Int32
	case parquet.Timestamp:
		if annotation.Local {
			return table.Of(table.TimestampNTZ), physical == parquet.Int64
		}
		return table.Of(table.Timestamp), physical == parquet.Int64
	case parquet.Decimal:
		valid := annotation.Scale >= 0 && annotation.Precision >= max(1, annotation.Scale) && annotation.Precision <= table.MaxPrecision
		return table.DecimalOf(annotation.Precision, annotation.Scale), valid && (integer || physical >= parquet.ByteArray)
	case parquet.Integer:
		bits := int(annotation.Bits)
		if !integer || (bits == 64) != (physical == parquet.Int64) {
			return table.Type{}, false
		}
		if annotation.Unsigned {
			bits *= 2
		}
		if bits == 128 {
			return table.DecimalOf(20, 0), true
		}
		kind, ok := integerKinds[bits]
		return table.Of(kind), ok
	default:
		return table.Type{}, false
	}
}
