package help

var inspectionTopics = []Topic{
	{
		Name: "DESCRIBE", Page: "tables.md#describe",
		Aliases: []string{"DESC", "DESCRIBE TABLE", "DESCRIBE EXTENDED"},
		Summary: "Lists a table's columns and partitioning. EXTENDED adds its location, format and properties.",
		Syntax:  "{DESCRIBE | DESC} [TABLE] [EXTENDED | FORMATTED] table",
		Example: "DESCRIBE EXTENDED orders;",
	},
	{
		Name: "DESCRIBE DETAIL", Page: "tables.md#describe",
		Aliases: []string{"DESC DETAIL"},
		Summary: "Gives one row with a table's format, location, number of files, size and features.",
		Syntax:  "DESCRIBE DETAIL table",
		Example: "DESCRIBE DETAIL orders;",
	},
	{
		Name: "DESCRIBE HISTORY", Page: "recovery.md#describe-history",
		Aliases: []string{"DESC HISTORY"},
		Summary: "Lists a table's versions, newest first, with what each did.",
		Syntax:  "DESCRIBE HISTORY table [LIMIT n]",
		Example: "DESCRIBE HISTORY orders LIMIT 3;",
	},
	{
		Name: "DESCRIBE HEALTH", Page: "storage.md#describe-health",
		Aliases: []string{"DESC HEALTH"},
		Summary: "Checks a table's layout, and gives the statement that fixes each finding.",
		Syntax:  "DESCRIBE HEALTH table",
		Example: "DESCRIBE HEALTH orders;",
	},
	{
		Name: "DESCRIBE STORAGE", Page: "storage.md#describe-storage",
		Aliases: []string{"DESC STORAGE"},
		Summary: "Accounts for the bytes under a table: what is live, what history holds, and what a VACUUM would free.",
		Syntax:  "DESCRIBE STORAGE table [RETAIN n {HOURS | DAYS}]",
		Example: "DESCRIBE STORAGE orders RETAIN 30 DAYS;",
	},
	{
		Name: "DESCRIBE SCHEMA", Page: "catalogs.md#properties",
		Aliases: []string{"DESCRIBE DATABASE", "DESCRIBE NAMESPACE", "DESCRIBE CATALOG"},
		Summary: "Shows where a schema or a catalog is, and its properties.",
		Syntax:  "DESCRIBE {SCHEMA | CATALOG} [EXTENDED] name",
		Example: `DESCRIBE SCHEMA EXTENDED sales;
DESCRIBE CATALOG lake;`,
	},
	{
		Name: "SHOW STORAGE", Page: "storage.md#show-storage",
		Summary: "Gives the size, the reclaimable bytes and the cost of many tables, a row for each.",
		Syntax:  "SHOW STORAGE [{IN | FROM} [SCHEMA | CATALOG] name]",
		Example: "SHOW STORAGE IN SCHEMA sales;",
	},
	{
		Name: "SHOW VERSIONS", Page: "storage.md#show-versions",
		Summary: "Lists a table's versions, and whether each can still be read.",
		Syntax:  "SHOW VERSIONS [IN | FROM | ON | OF] table",
		Example: "SHOW VERSIONS orders;",
	},
	{
		Name: "SHOW TAGS", Page: "recovery.md#tags",
		Summary: "Lists a table's tags, and an Iceberg table's branches.",
		Syntax:  "SHOW TAGS [IN | FROM | ON | OF] table",
		Example: "SHOW TAGS orders;",
	},
	{
		Name: "SHOW TABLES", Page: "tables.md#schemas",
		Summary: "Lists the tables of a schema. In a pattern, * is any text and | parts alternatives.",
		Syntax:  "SHOW TABLES [{IN | FROM} schema] [[LIKE] 'pattern']",
		Example: "SHOW TABLES IN sales LIKE 'ord*';",
	},
	{
		Name: "SHOW SCHEMAS", Page: "tables.md#schemas",
		Aliases: []string{"SHOW DATABASES", "SHOW NAMESPACES"},
		Summary: "Lists the schemas of a catalog.",
		Syntax: `SHOW {SCHEMAS | DATABASES | NAMESPACES} [{IN | FROM} catalog]
  [[LIKE] 'pattern']`,
		Example: "SHOW SCHEMAS IN lake;",
	},
	{
		Name: "SHOW CATALOGS", Page: "catalogs.md",
		Summary: "Lists the catalogs.",
		Syntax:  "SHOW CATALOGS [[LIKE] 'pattern']",
		Example: "SHOW CATALOGS;",
	},
	{
		Name: "SHOW TBLPROPERTIES", Page: "tables.md#table-properties",
		Summary: "Lists a table's properties, or gives one.",
		Syntax:  "SHOW TBLPROPERTIES table [('key')]",
		Example: "SHOW TBLPROPERTIES orders;",
	},
	{
		Name: "SHOW CREATE TABLE", Page: "tables.md#show-create-table",
		Summary: "Gives the statements that make an empty table with the same definition.",
		Syntax:  "SHOW CREATE TABLE table",
		Example: "SHOW CREATE TABLE orders;",
	},
	{
		Name: "SHOW COLUMNS", Page: "tables.md#describe",
		Summary: "Lists the names of a table's columns.",
		Syntax:  "SHOW COLUMNS {IN | FROM} table",
		Example: "SHOW COLUMNS IN orders;",
	},
	{
		Name: "SHOW PARTITIONS", Page: "tables.md#describe",
		Summary: "Lists the partitions of a Delta table that have files. For Iceberg, select from table.partitions.",
		Syntax:  "SHOW PARTITIONS table",
		Example: "SHOW PARTITIONS orders;",
	},
	{
		Name: "SHOW FUNCTIONS", Page: "functions.md",
		Summary: "Lists the functions, with their signatures.",
		Syntax:  "SHOW FUNCTIONS [[LIKE] 'pattern']",
		Example: "SHOW FUNCTIONS LIKE 'regexp*';",
	},
	{
		Name: "EXPLAIN", Page: "safety.md",
		Summary: "Shows the plan of any statement, and does not run it.",
		Syntax:  "EXPLAIN statement",
		Example: "EXPLAIN DELETE FROM orders WHERE day = '2026-01-01';",
	},
}
