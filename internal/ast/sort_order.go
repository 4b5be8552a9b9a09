package ast

import "github.com/lakesql/lakesql/internal/table"

// SortOrder is a procedure's sort_order. It has either Keys or ZOrderBy.
type SortOrder struct {
	Keys     []SortTerm
	ZOrderBy []Name
}

// SortTerm is a column, or a transform of one, and its direction.
type SortTerm struct {
	table.PartitionTerm
	Descending, NullsFirst bool
}
