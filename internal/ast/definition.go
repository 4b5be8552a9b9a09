package ast

import "github.com/lakesql/lakesql/internal/table"

// CreateSchema is CREATE SCHEMA|DATABASE [IF NOT EXISTS] name.
type CreateSchema struct {
	Node
	Name        Name
	IfNotExists bool
}

// DropSchema is DROP SCHEMA|DATABASE [IF EXISTS] name [RESTRICT|CASCADE].
type DropSchema struct {
	Node
	Name     Name
	IfExists bool
	Cascade  bool
}

// CreateTable is CREATE [OR REPLACE] TABLE or REPLACE TABLE, with columns, a query, or only a location.
type CreateTable struct {
	Node
	Table       TableName
	IfNotExists bool
	// Replace allows the table to exist, and MustExist (REPLACE TABLE) requires it.
	Replace, MustExist bool
	// Columns includes, last, those that PARTITIONED BY gave a type.
	Columns []ColumnDefinition
	// Using is the format in lower case, or "".
	Using         string
	PartitionedBy []table.PartitionTerm
	ClusterBy     []Name
	Location      *string
	Comment       string
	Properties    []Property
	As            *Query
}

// ColumnDefinition is one column of CREATE TABLE.
type ColumnDefinition struct {
	Node
	Field table.Field
	// Rule is its DEFAULT or GENERATED, which only CREATE TABLE takes.
	Rule table.ColumnRule
}

// DropTable is DROP TABLE [IF EXISTS] name [PURGE].
type DropTable struct {
	Node
	Table    TableName
	IfExists bool
	Purge    bool
}

// SetProperties is ALTER TABLE name SET TBLPROPERTIES (…).
type SetProperties struct {
	Node
	Table      TableName
	Properties []Property
}

// UnsetProperties is ALTER TABLE name UNSET TBLPROPERTIES [IF EXISTS] (…).
type UnsetProperties struct {
	Node
	Table    TableName
	IfExists bool
	Keys     []string
}

// Effect implements Statement.
func (*CreateSchema) Effect() Effect { return Changes }

// Effect implements Statement. A schema is only dropped when that deletes no table.
func (*DropSchema) Effect() Effect { return Changes }

// Effect implements Statement.
func (s *CreateTable) Effect() Effect {
	if s.Replace {
		return Deletes
	}
	return Changes
}

// Effect implements Statement.
func (s *DropTable) Effect() Effect {
	if s.Purge {
		return Deletes
	}
	return Changes
}

// Effect implements Statement.
func (*SetProperties) Effect() Effect { return Changes }

// Effect implements Statement.
func (*UnsetProperties) Effect() Effect { return Changes }
