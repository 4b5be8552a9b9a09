package help

var rowTopics = []Topic{
	{
		Name: "SELECT", Page: "queries.md",
		Aliases: []string{"WITH", "VALUES", "TABLE", "JOIN", "TIME TRAVEL"},
		Summary: "Reads rows from tables, their past versions, or CSV, JSON and Parquet files. A table is a name, delta.`path` or iceberg.`path`.",
		Syntax: "[WITH name [(column, ...)] AS (query), ...]\n" +
			"SELECT [ALL | DISTINCT] expression [[AS] alias], ...\n" +
			"  [FROM source [join source [ON condition | USING (column, ...)]] ...]\n" +
			"  [LATERAL VIEW [OUTER] explode(collection) [alias] [AS column, ...]] ...\n" +
			"  [WHERE condition] [GROUP BY {ALL | key, ...}] [HAVING condition]\n" +
			"  [WINDOW name AS (window), ...] [QUALIFY condition]\n" +
			"[{UNION | INTERSECT | EXCEPT | MINUS} [ALL | DISTINCT] query] ...\n" +
			"[ORDER BY expression [ASC | DESC] [NULLS {FIRST | LAST}], ...]\n" +
			"[LIMIT {n | ALL}] [OFFSET n]\n" +
			"\n" +
			"VALUES (value, ...), ...\n" +
			"TABLE table\n" +
			"\n" +
			"source: {table [past] | (query) | function(argument, ...)\n" +
			"  | {csv | json | parquet}.`path` [WITH (option = value, ...)]} [[AS] alias]\n" +
			"past: [FOR] {VERSION | SYSTEM_VERSION} AS OF {n | 'tag'}\n" +
			"  | [FOR] {TIMESTAMP | SYSTEM_TIME} AS OF time | @vN\n" +
			"key: expression | {ROLLUP | CUBE} (expression, ...)\n" +
			"  | GROUPING SETS (([expression, ...]), ...)\n" +
			"join: [NATURAL] [INNER | CROSS | {LEFT | RIGHT | FULL} [OUTER]\n" +
			"  | [LEFT] {SEMI | ANTI}] JOIN",
		Example: `SELECT region, sum(amount) AS total FROM orders GROUP BY ALL ORDER BY total;
SELECT * FROM orders VERSION AS OF 3 WHERE id NOT IN (SELECT id FROM orders);`,
	},
	{
		Name: "INSERT", Page: "writing.md",
		Aliases: []string{"INSERT INTO", "INSERT OVERWRITE", "REPLACE WHERE"},
		Summary: "Adds rows. OVERWRITE replaces the rows of the table or of a partition, and REPLACE WHERE those that meet a condition.",
		Syntax: `INSERT {INTO | OVERWRITE} [TABLE] table [PARTITION (column [= value], ...)]
  [(column, ...) | BY NAME] [REPLACE WHERE condition] query`,
		Example: "INSERT INTO customers (id, name) VALUES (100, 'Ada'), (101, 'Lin');",
	},
	{
		Name: "UPDATE", Page: "writing.md#delete-update-and-truncate",
		Summary: "Changes the rows that meet a condition, or all rows.",
		Syntax:  "UPDATE table [[AS] alias] SET column = expression, ... [WHERE condition]",
		Example: "UPDATE orders SET note = 'checked' WHERE day = '2026-01-01';",
	},
	{
		Name: "DELETE", Page: "writing.md#delete-update-and-truncate",
		Aliases: []string{"DELETE FROM"},
		Summary: "Deletes the rows that meet a condition, or all rows. Until a VACUUM, RESTORE can bring them back.",
		Syntax:  "DELETE FROM table [[AS] alias] [WHERE condition]",
		Example: "DELETE FROM orders WHERE day < '2026-01-02';",
	},
	{
		Name: "TRUNCATE", Page: "writing.md#delete-update-and-truncate",
		Aliases: []string{"TRUNCATE TABLE"},
		Summary: "Deletes every row, and keeps the table and its history.",
		Syntax:  "TRUNCATE [TABLE] table",
		Example: "TRUNCATE TABLE customers;",
	},
	{
		Name: "MERGE", Page: "writing.md#merge",
		Aliases: []string{"MERGE INTO"},
		Summary: "Updates, deletes and inserts rows in one commit, by how they match those of a source.",
		Syntax: `MERGE [WITH SCHEMA EVOLUTION] INTO table [[AS] alias]
  USING source ON condition
  [WHEN MATCHED [AND condition]
    THEN {DELETE | UPDATE SET {* | column = expression, ...}}] ...
  [WHEN NOT MATCHED [BY TARGET] [AND condition]
    THEN INSERT {* | (column, ...) VALUES (expression, ...)}] ...
  [WHEN NOT MATCHED BY SOURCE [AND condition]
    THEN {DELETE | UPDATE SET column = expression, ...}] ...`,
		Example: `MERGE INTO orders AS now USING orders VERSION AS OF 3 AS past
  ON now.id = past.id
  WHEN NOT MATCHED THEN INSERT *;`,
	},
	{
		Name: "COPY INTO", Page: "files.md#copy-into",
		Summary: "Loads CSV, JSON or Parquet files into a table, and skips those that it has loaded before.",
		Syntax: `COPY INTO table FROM 'path' [FILEFORMAT = {CSV | JSON | PARQUET}]
  [PATTERN = 'glob'] [FORMAT_OPTIONS ('key' = 'value', ...)]
  [COPY_OPTIONS ('force' = 'true')]`,
		Example: "COPY INTO orders FROM './in' FILEFORMAT = CSV PATTERN = 'orders-*.csv';",
	},
	{
		Name: "COPY TO", Page: "files.md",
		Aliases: []string{"COPY"},
		Summary: "Writes a query's rows to one CSV, JSON or Parquet file.",
		Syntax: `COPY (query) TO 'file' [[WITH] (option, ...)]

option: FORMAT {csv | json | parquet} | HEADER {TRUE | FALSE}
  | DELIMITER 'character' | OVERWRITE`,
		Example: "COPY (SELECT * FROM customers) TO './customers.csv' (OVERWRITE);",
	},
}
