package table

import "context"

// Inspector is a Table whose own metadata can be queried, as in t.snapshots.
type Inspector interface {
	// Inspect returns the metadata table that has a name, in lower case.
	Inspect(ctx context.Context, name string, at AsOf) (*Inspection, error)
}

// Inspection is the content of a metadata table.
type Inspection struct {
	Columns Schema
	Rows    [][]Value
}
