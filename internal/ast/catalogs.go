package ast

// Level is a tier of a lake: a catalog holds schemas, and a schema tables.
type Level uint8

// The levels.
const (
	// Unstated leaves it to the name, which may be a schema's or a catalog's.
	Unstated Level = iota
	CatalogLevel
	SchemaLevel
	TableLevel
)

// Scope is a catalog, a schema or a table. The zero value is the current catalog.
type Scope struct {
	Level Level
	// Table is set at TableLevel, and Name otherwise.
	Name  Name
	Table TableName
}

// CreateCatalog is CREATE CATALOG [IF NOT EXISTS] name, then LOCATION 'dir' or USING format OPTIONS (…).
type CreateCatalog struct {
	Node
	Name        Name
	IfNotExists bool
	Location    *string
	// Using is in lower case, or "".
	Using   string
	Options []Property
}

// DropCatalog is DROP CATALOG [IF EXISTS] name.
type DropCatalog struct {
	Node
	Name     Name
	IfExists bool
}

// ShowCatalogs is SHOW CATALOGS [[LIKE] 'pattern'].
type ShowCatalogs struct {
	Inspection
	Pattern *string
}

// DescribeScope is DESC[RIBE] CATALOG|SCHEMA [EXTENDED] name.
type DescribeScope struct {
	Inspection
	Scope Scope
}

// AlterScope is ALTER CATALOG|SCHEMA name SET|UNSET DBPROPERTIES (…).
type AlterScope struct {
	Node
	Scope    Scope
	Set      []Property
	Unset    []string
	IfExists bool
}

// SetPredictive is ALTER CATALOG|SCHEMA|TABLE name ENABLE|DISABLE|INHERIT PREDICTIVE OPTIMIZATION.
type SetPredictive struct {
	Node
	Scope Scope
	// Enabled is nil for INHERIT.
	Enabled *bool
}

// Effect implements Statement.
func (*CreateCatalog) Effect() Effect { return Changes }

// Effect implements Statement. Only the name is forgotten.
func (*DropCatalog) Effect() Effect { return Changes }

// Effect implements Statement.
func (*AlterScope) Effect() Effect { return Changes }

// Effect implements Statement.
func (*SetPredictive) Effect() Effect { return Changes }
