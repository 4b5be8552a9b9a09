package parquet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// maxDepth keeps levels within a byte.
const maxDepth = 250

// Element is one field of a schema, which is stored depth first.
type Element struct {
	Type       thrift.Null[Type]       `thrift:"1,optional"`
	Length     int32                   `thrift:"2,optional"`
	Repetition thrift.Null[Repetition] `thrift:"3,optional"`
	Name       string                  `thrift:"4,required"`
	Fields     int32                   `thrift:"5,optional"`
	Converted  thrift.Null[int32]      `thrift:"6,optional"`
	Scale      thrift.Null[int32]      `thrift:"7,optional"`
	Precision  int32                   `thrift:"8,optional"`
	ID         int32                   `thrift:"9,optional"`
	Logical    *logicalType            `thrift:"10,optional"`
}

// Schema is a file's fields as a tree.
type Schema struct {
	Elements []Element
	Root     *Node
	// Leaves are in the order of a row group's chunks.
	Leaves []*Node
}

// Node is a field in its place in the tree.
type Node struct {
	Element
	Annotation Annotation
	Path       []string
	Children   []*Node
	// Def and Rep are the levels of an entry at which the field is present, and
	// at which the nearest repeated field at or above it repeats.
	Def, Rep uint8
	// Leaf is the field's position among the leaves, or that of its first leaf.
	Leaf int
}

// NewSchema arranges elements into a tree.
func NewSchema(elements []Element) (*Schema, error) {
	if len(elements) == 0 {
		return nil, errors.New("its schema is empty")
	}
	schema := &Schema{Elements: elements, Root: &Node{Element: elements[0]}}
	rest, err := schema.addChildren(schema.Root, elements[1:])
	if err == nil && len(rest) > 0 {
		err = errors.New("its schema has fields without a parent")
	}
	return schema, err
}

func (s *Schema) addChildren(parent *Node, rest []Element) ([]Element, error) {
	if len(parent.Path) >= maxDepth {
		return nil, Unsupportedf("its schema nests more than %d levels deep", maxDepth)
	}
	for range parent.Fields {
		if len(rest) == 0 {
			return nil, errors.New("its schema is cut short")
		}
		node := &Node{
			Element: rest[0], Annotation: rest[0].annotation(), Path: append(slices.Clip(parent.Path), rest[0].Name),
			Def: parent.Def, Rep: parent.Rep, Leaf: len(s.Leaves),
		}
		if node.Repetition.V != Required {
			node.Def++
		}
		if node.IsRepeated() {
			node.Rep++
		}
		parent.Children, rest = append(parent.Children, node), rest[1:]
		var err error
		switch physical := node.Type.V; {
		case node.Fields > 0:
			rest, err = s.addChildren(node, rest)
		case !node.Type.Valid || physical < Boolean || physical > FixedLenByteArray || physical == FixedLenByteArray && node.Length <= 0:
			err = fmt.Errorf("its field %s has no valid type", node)
		default:
			s.Leaves = append(s.Leaves, node)
		}
		if err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// Key is equal for identical schemas.
func (s *Schema) Key() string { return string(encode(&Footer{Schema: s.Elements})) }

func (n *Node) String() string { return strings.Join(n.Path, ".") }

// IsLeaf reports whether the field holds values rather than fields.
func (n *Node) IsLeaf() bool { return len(n.Children) == 0 }

// IsRepeated reports whether the field may occur many times in its parent.
func (n *Node) IsRepeated() bool { return n.Repetition.V == Repeated }

// Width returns the Values.Width of a leaf's values.
func (n *Node) Width() int {
	return [...]int{Boolean: 1, Int32: 4, Int64: 8, Int96: 12, Float: 4, Double: 8, ByteArray: 0, FixedLenByteArray: int(n.Length)}[n.Type.V]
}
