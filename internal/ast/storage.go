package ast

import (
	"time"
)

// DescribeStorage is DESC[RIBE] STORAGE name [RETAIN n HOURS|DAYS].
type DescribeStorage struct {
	Inspection
	Table  TableName
	Retain *time.Duration
}

// ShowStorage is SHOW STORAGE [IN [SCHEMA|CATALOG] name].
type ShowStorage struct {
	Inspection
	Scope Scope
}

// ShowVersions is SHOW VERSIONS [IN] name.
type ShowVersions struct {
	Inspection
	Table TableName
}

// ShowTags is SHOW TAGS [IN] name.
type ShowTags struct {
	Inspection
	Table TableName
}

// CreateTag is ALTER TABLE name CREATE TAG [IF NOT EXISTS] tag [AS OF VERSION n] [RETAIN n DAYS|HOURS].
type CreateTag struct {
	Node
	Table       TableName
	Name        string
	IfNotExists bool
	AsOf        *AsOf
	Retain      *time.Duration
}

// DropTag is ALTER TABLE name DROP TAG [IF EXISTS] tag.
type DropTag struct {
	Node
	Table    TableName
	Name     string
	IfExists bool
}

// Effect implements Statement.
func (*CreateTag) Effect() Effect { return Changes }

// Effect implements Statement. The version stays until a VACUUM ends it.
func (*DropTag) Effect() Effect { return Changes }
