// Package ast is the syntax tree that the grammar builds and the planner reads.
// Names are unquoted and keep their typed case; strings are decoded.
package ast

import (
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Node is embedded in everything that has a place in the text.
type Node struct{ Pos fault.Position }

// Position returns where the node starts.
func (n Node) Position() fault.Position { return n.Pos }

// Statement is one parsed statement.
type Statement interface {
	Position() fault.Position
	// Effect says what running the statement may do to stored data.
	Effect() Effect
}

// Effect is the most that a statement may do to stored data.
type Effect uint8

// The effects, from least to most.
const (
	Reads   Effect = iota // writes nothing
	Changes               // writes, but loses no row or file
	Deletes               // deletes rows or files
)

// Name is a dotted name of a schema or a column.
type Name struct {
	Node
	Parts []string
}

func (n Name) String() string { return table.Path(n.Parts).String() }

// TableName is a table as the user named it: by Parts, or by Path.
type TableName struct {
	Node
	Parts []string
	// Path comes from 'path' or format.`path`, and Format, in lower case, from the latter.
	Path   string
	Format string
}

func (n TableName) String() string {
	switch {
	case n.Parts != nil:
		return table.Path(n.Parts).String()
	case n.Format != "":
		return table.Path{n.Format, n.Path}.String()
	default:
		return QuoteString(n.Path)
	}
}

// Property is a key and its value, as in TBLPROPERTIES.
type Property struct {
	Node
	Key, Value string
}
