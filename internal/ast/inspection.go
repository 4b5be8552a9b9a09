package ast

// Inspection is embedded in statements that write nothing.
type Inspection struct{ Node }

// Effect implements Statement.
func (Inspection) Effect() Effect { return Reads }

// Use is USE [SCHEMA|DATABASE] name, or USE CATALOG name.
type Use struct {
	Inspection
	Name    Name
	Catalog bool
}

// ShowSchemas is SHOW SCHEMAS|DATABASES [IN catalog] [[LIKE] 'pattern'].
type ShowSchemas struct {
	Inspection
	Catalog *Name
	Pattern *string
}

// ShowTables is SHOW TABLES [IN|FROM schema] [[LIKE] 'pattern'].
type ShowTables struct {
	Inspection
	Schema  *Name
	Pattern *string
}

// ShowFunctions is SHOW FUNCTIONS [[LIKE] 'pattern'].
type ShowFunctions struct {
	Inspection
	Pattern *string
}

// ShowProperties is SHOW TBLPROPERTIES name [('key')].
type ShowProperties struct {
	Inspection
	Table TableName
	Key   *string
}

// ShowCreateTable is SHOW CREATE TABLE name.
type ShowCreateTable struct {
	Inspection
	Table TableName
}

// ShowColumns is SHOW COLUMNS IN|FROM name.
type ShowColumns struct {
	Inspection
	Table TableName
}

// ShowPartitions is SHOW PARTITIONS name.
type ShowPartitions struct {
	Inspection
	Table TableName
}

// DescribeTable is DESC[RIBE] [TABLE] [EXTENDED|FORMATTED] name.
type DescribeTable struct {
	Inspection
	Table    TableName
	Extended bool
}

// DescribeDetail is DESC[RIBE] DETAIL name.
type DescribeDetail struct {
	Inspection
	Table TableName
}

// DescribeHistory is DESC[RIBE] HISTORY name [LIMIT n].
type DescribeHistory struct {
	Inspection
	Table TableName
	Limit *int64
}

// Set is SET key = value. With no Value it shows the key, with no Key every
// changed setting, and with All (SET -v) every setting. SET TIME ZONE arrives as
// the key spark.sql.session.timeZone.
type Set struct {
	Inspection
	Key   string
	Value *string
	All   bool
}

// Reset is RESET [key].
type Reset struct {
	Inspection
	Key string
}

// Explain is EXPLAIN statement.
type Explain struct {
	Inspection
	Statement Statement
}

// DescribeHealth is DESC[RIBE] HEALTH name.
type DescribeHealth struct {
	Inspection
	Table TableName
}
