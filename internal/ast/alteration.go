package ast

import "github.com/lakesql/lakesql/internal/table"

// Convert is CONVERT TO DELTA name [NO STATISTICS] [PARTITIONED BY (column type, …)] [DRY RUN].
type Convert struct {
	Node
	Table         TableName
	NoStatistics  bool
	PartitionedBy []ColumnDefinition
	DryRun        bool
}

// AddColumns is ALTER TABLE name ADD COLUMN[S] ….
type AddColumns struct {
	Node
	Table   TableName
	Columns []NewColumn
}

// NewColumn is a column or struct field to add. It goes last unless First or After is set.
type NewColumn struct {
	ColumnDefinition
	// Parent names the struct that gets the field, or is empty.
	Parent []string
	First  bool
	After  string
}

// AlterColumns is ALTER TABLE name ALTER|CHANGE [COLUMN] column …, ….
type AlterColumns struct {
	Node
	Table   TableName
	Columns []table.ColumnAlteration
}

// RenameColumn is ALTER TABLE name RENAME COLUMN column TO name.
type RenameColumn struct {
	Node
	Table  TableName
	Column Name
	To     string
}

// DropColumns is ALTER TABLE name DROP COLUMN[S] [IF EXISTS] ….
type DropColumns struct {
	Node
	Table    TableName
	IfExists bool
	Columns  []Name
}

// ClusterBy is ALTER TABLE name CLUSTER BY (columns), or CLUSTER BY NONE with no Columns.
type ClusterBy struct {
	Node
	Table   TableName
	Columns []Name
}

// Effect implements Statement.
func (s *Convert) Effect() Effect { return unlessDryRun(s.DryRun, Changes) }

// Effect implements Statement.
func (*AddColumns) Effect() Effect { return Changes }

// Effect implements Statement.
func (*AlterColumns) Effect() Effect { return Changes }

// Effect implements Statement.
func (*RenameColumn) Effect() Effect { return Changes }

// Effect implements Statement.
func (*DropColumns) Effect() Effect { return Deletes }

// Effect implements Statement.
func (*ClusterBy) Effect() Effect { return Changes }

// AddConstraint is ALTER TABLE name ADD CONSTRAINT name CHECK (condition).
type AddConstraint struct {
	Node
	Table TableName
	Name  string
	// Check is the condition as it will be stored.
	Check string
}

// DropConstraint is ALTER TABLE name DROP CONSTRAINT [IF EXISTS] name.
type DropConstraint struct {
	Node
	Table    TableName
	IfExists bool
	Name     string
}

// Effect implements Statement.
func (*AddConstraint) Effect() Effect { return Changes }

// Effect implements Statement.
func (*DropConstraint) Effect() Effect { return Changes }
