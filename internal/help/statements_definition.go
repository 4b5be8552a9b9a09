package help

var tableTopics = []Topic{
	{
		Name: "CREATE TABLE", Page: "tables.md#create-table-and-drop-table",
		Aliases: []string{"CREATE OR REPLACE TABLE", "REPLACE TABLE"},
		Summary: "Makes a Delta or Iceberg table, or gives a name to the one at a LOCATION. Replacing a table keeps its history.",
		Syntax: `{CREATE [OR REPLACE] | REPLACE} TABLE [IF NOT EXISTS] table
  [(column type [NOT NULL] [COMMENT 'text'] [rule], ...)]
  [USING {delta | iceberg}] [LOCATION 'path'] [COMMENT 'text']
  [PARTITIONED BY ({column | transform}, ...) | CLUSTER BY (column, ...)]
  [TBLPROPERTIES ('key' = 'value', ...)] [AS query]

rule: DEFAULT expression | GENERATED ALWAYS AS (expression)
  | GENERATED {ALWAYS | BY DEFAULT} AS IDENTITY
    [([START WITH n] [INCREMENT BY n])]`,
		Example: `CREATE TABLE events (id BIGINT NOT NULL, day DATE) PARTITIONED BY (day);
CREATE TABLE people USING iceberg AS SELECT id, name FROM customers;`,
	},
	{
		Name: "DROP TABLE", Page: "tables.md#create-table-and-drop-table",
		Summary: "Forgets the name of a registered table. One that lives in the warehouse needs PURGE, which deletes its data and history for good.",
		Syntax:  "DROP TABLE [IF EXISTS] table [PURGE]",
		Example: "DROP TABLE IF EXISTS customers PURGE;",
	},
	{
		Name: "ALTER TABLE", Page: "tables.md",
		Aliases: []string{
			"ALTER TABLE SET TBLPROPERTIES", "ALTER TABLE UNSET TBLPROPERTIES", "ALTER TABLE ADD COLUMNS", "ALTER TABLE ALTER COLUMN",
			"ALTER TABLE RENAME COLUMN", "ALTER TABLE DROP COLUMNS", "ALTER TABLE ADD CONSTRAINT",
			"ALTER TABLE DROP CONSTRAINT", "ALTER TABLE CLUSTER BY",
		},
		Summary: "Changes a table's properties, columns, constraints or clustering, and no data file. On Delta, renaming or dropping a column needs column mapping.",
		Syntax: `ALTER TABLE table SET TBLPROPERTIES ('key' = 'value', ...)
ALTER TABLE table UNSET TBLPROPERTIES [IF EXISTS] ('key', ...)
ALTER TABLE table ADD {COLUMN | COLUMNS}
  (column type [COMMENT 'text'] [FIRST | AFTER column], ...)
ALTER TABLE table {ALTER | CHANGE} [COLUMN] column {TYPE type | COMMENT 'text'
  | {SET | DROP} NOT NULL | FIRST | AFTER column}, ...
ALTER TABLE table RENAME COLUMN column TO name
ALTER TABLE table DROP {COLUMN | COLUMNS} [IF EXISTS] (column, ...)
ALTER TABLE table ADD CONSTRAINT name CHECK (condition)
ALTER TABLE table DROP CONSTRAINT [IF EXISTS] name
ALTER TABLE table CLUSTER BY {(column, ...) | NONE}
ALTER TABLE table {ENABLE | DISABLE | INHERIT} PREDICTIVE OPTIMIZATION`,
		Example: `ALTER TABLE orders
  SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '30 days');
ALTER TABLE orders ADD COLUMNS (channel STRING AFTER region);
ALTER TABLE orders ALTER COLUMN amount COMMENT 'in euros';
ALTER TABLE orders ADD CONSTRAINT has_id CHECK (id IS NOT NULL);
ALTER TABLE customers CLUSTER BY (id);`,
	},
	{
		Name: "CONVERT TO DELTA", Page: "tables.md#convert-to-delta",
		Summary: "Writes a Delta log over a directory of Parquet files, and changes none of them. Stop the directory's writers first.",
		Syntax: "CONVERT TO DELTA parquet.`path` [NO STATISTICS]\n" +
			"  [PARTITIONED BY (column type, ...)] [DRY RUN]",
		Example: "CONVERT TO DELTA parquet.`./raw/clicks` DRY RUN;",
	},
}

var catalogTopics = []Topic{
	{
		Name: "CREATE SCHEMA", Page: "tables.md#schemas",
		Aliases: []string{"CREATE DATABASE", "CREATE NAMESPACE"},
		Summary: "Makes a schema. Every statement takes DATABASE or NAMESPACE for SCHEMA.",
		Syntax:  "CREATE {SCHEMA | DATABASE | NAMESPACE} [IF NOT EXISTS] schema",
		Example: "CREATE SCHEMA IF NOT EXISTS staging;",
	},
	{
		Name: "DROP SCHEMA", Page: "tables.md#schemas",
		Aliases: []string{"DROP DATABASE", "DROP NAMESPACE"},
		Summary: "Forgets a schema, and with CASCADE the tables that are registered in it. It deletes no file.",
		Syntax:  "DROP SCHEMA [IF EXISTS] schema [RESTRICT | CASCADE]",
		Example: `CREATE SCHEMA scratch;
DROP SCHEMA scratch;`,
	},
	{
		Name: "ALTER SCHEMA", Page: "catalogs.md#properties",
		Aliases: []string{"ALTER DATABASE", "ALTER NAMESPACE", "ALTER CATALOG"},
		Summary: "Changes the properties of a schema or a catalog, or whether MAINTAIN looks after its tables.",
		Syntax: `ALTER {SCHEMA | CATALOG} name
  SET {DBPROPERTIES | PROPERTIES} ('key' = 'value', ...)
ALTER {SCHEMA | CATALOG} name
  UNSET {DBPROPERTIES | PROPERTIES} [IF EXISTS] ('key', ...)
ALTER {SCHEMA | CATALOG} name
  {ENABLE | DISABLE | INHERIT} PREDICTIVE OPTIMIZATION`,
		Example: `ALTER CATALOG main ENABLE PREDICTIVE OPTIMIZATION;
ALTER SCHEMA sales SET DBPROPERTIES ('team' = 'finance');`,
	},
	{
		Name: "CREATE CATALOG", Page: "catalogs.md",
		Summary: "Gives a name to another warehouse, or to an Iceberg catalog of the type hadoop, sql, rest or glue.",
		Syntax: `CREATE CATALOG [IF NOT EXISTS] catalog
  {LOCATION 'path' | USING iceberg OPTIONS (type 'type', key 'value', ...)}`,
		Example: "CREATE CATALOG ice USING iceberg OPTIONS (type 'hadoop', warehouse './ice');",
	},
	{
		Name: "DROP CATALOG", Page: "catalogs.md",
		Summary: "Forgets a catalog's name, and touches no table.",
		Syntax:  "DROP CATALOG [IF EXISTS] catalog",
		Example: "DROP CATALOG IF EXISTS lake;",
	},
}

var sessionTopics = []Topic{
	{
		Name: "USE", Page: "catalogs.md#names",
		Aliases: []string{"SET CATALOG"},
		Summary: "Chooses the schema or the catalog in which names are looked up.",
		Syntax: `USE [SCHEMA | CATALOG] name
SET CATALOG catalog`,
		Example: `USE sales;
USE lake.db;`,
	},
	{
		Name: "SET", Page: "settings.md",
		Summary: "Changes or shows a setting. SET alone lists those that were changed, and SET -v all. HELP settings lists their keys.",
		Syntax:  "SET [key [= value] | -v]",
		Example: "SET spark.databricks.delta.optimize.maxFileSize = 256MB;",
	},
	{
		Name: "SET TIME ZONE", Page: "settings.md",
		Summary: "Chooses the zone in which timestamps are typed and shown. It is UTC at the start.",
		Syntax:  "SET TIME ZONE {'zone' | LOCAL}",
		Example: "SET TIME ZONE 'Europe/Paris';",
	},
	{
		Name: "RESET", Page: "settings.md",
		Summary: "Gives one setting, or all, the default again.",
		Syntax:  "RESET [key]",
		Example: "RESET spark.sql.session.timeZone;",
	},
}
