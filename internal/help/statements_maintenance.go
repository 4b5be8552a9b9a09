package help

var maintenanceTopics = []Topic{
	{
		Name: "OPTIMIZE", Page: "optimize.md",
		Aliases: []string{"COMPACT", "ZORDER", "ZORDER BY", "VORDER", "REWRITE_DATA_FILES"},
		Summary: "Rewrites small files into large ones. ZORDER BY also brings rows with like values together, so that queries skip more files. No row changes, and the old files stay until VACUUM.",
		Syntax: `{OPTIMIZE | COMPACT | REWRITE_DATA_FILES} table [FULL] [WHERE condition]
  [ZORDER BY (column, ...)] [VORDER] [DRY RUN]`,
		Example: `OPTIMIZE orders DRY RUN;
OPTIMIZE orders WHERE day >= '2026-01-02' ZORDER BY (customer_id);`,
	},
	{
		Name: "VACUUM", Page: "vacuum.md",
		Summary: "Deletes the files that no version inside the retention period needs. It cannot be undone, so preview it. A RETAIN below the table's period is refused. LITE looks only at the files that the log names.",
		Syntax:  "VACUUM table [FULL | LITE] [RETAIN n {HOURS | DAYS}] [DRY RUN]",
		Example: `VACUUM orders DRY RUN;
VACUUM orders RETAIN 168 HOURS;`,
	},
	{
		Name: "MAINTAIN", Page: "maintain.md",
		Summary: "Does the compaction, checkpoints and vacuuming that are worth their cost: for one table, or for those of a schema or catalog that have predictive optimisation enabled.",
		Syntax:  "MAINTAIN [TABLE table | SCHEMA schema | CATALOG catalog] [DRY RUN]",
		Example: "MAINTAIN TABLE orders DRY RUN;",
	},
	{
		Name: "REORG", Page: "optimize.md#reorg",
		Aliases: []string{"REORG TABLE"},
		Summary: "Rewrites the files that still store deleted rows or dropped columns, so that a later VACUUM can erase them.",
		Syntax:  "REORG [TABLE] table [WHERE condition] APPLY (PURGE) [DRY RUN]",
		Example: "REORG TABLE orders APPLY (PURGE);",
	},
	{
		Name: "CHECKPOINT", Page: "delta.md#checkpoint",
		Summary: "Writes a checkpoint of a Delta log, so that readers replay less, and cleans away the log files that have expired.",
		Syntax:  "CHECKPOINT [TABLE] table [DRY RUN]",
		Example: "CHECKPOINT orders;",
	},
	{
		Name: "ANALYZE TABLE", Page: "delta.md#analyze",
		Summary: "Computes the statistics of a Delta table's files again, so that queries can skip files by them.",
		Syntax:  "ANALYZE TABLE table COMPUTE DELTA STATISTICS [DRY RUN]",
		Example: "ANALYZE TABLE orders COMPUTE DELTA STATISTICS;",
	},
	{
		Name: "EXPIRE", Page: "procedures.md#expire_snapshots",
		Aliases: []string{"EXPIRE_SNAPSHOTS"},
		Summary: "Ends an Iceberg table's snapshots that are older than a period, and deletes the files that only they need. RETAIN LAST keeps that many whatever their age.",
		Syntax: `{EXPIRE | EXPIRE_SNAPSHOTS} table RETAIN n {HOURS | DAYS}
  [RETAIN LAST count] [DRY RUN]`,
		Example: "EXPIRE trips RETAIN 7 DAYS RETAIN LAST 2 DRY RUN;",
	},
	{
		Name: "REWRITE_MANIFESTS", Page: "procedures.md#rewrite_manifests",
		Summary: "The short form of the Iceberg procedure rewrite_manifests.",
		Syntax:  "REWRITE_MANIFESTS table [DRY RUN]",
		Example: "REWRITE_MANIFESTS trips;",
	},
	{
		Name: "CALL", Page: "procedures.md",
		Summary: "Runs one of Iceberg's procedures, with Spark's arguments and result. HELP procedures lists them.",
		Syntax:  "CALL [catalog.]system.procedure([value, ...] [name => value, ...])",
		Example: "CALL lake.system.rewrite_data_files(table => 'db.orders', dry_run => true);",
	},
}

var recoveryTopics = []Topic{
	{
		Name: "RESTORE", Page: "recovery.md#restore",
		Aliases: []string{"RESTORE TABLE", "UNDO", "ROLLBACK"},
		Summary: "Brings back the rows of an earlier version, as a new version. The versions between stay in the history.",
		Syntax: `RESTORE [TABLE] table [TO]
  {VERSION AS OF {n | 'tag'} | TIMESTAMP AS OF time} [DRY RUN]`,
		Example: "RESTORE TABLE orders TO VERSION AS OF 3;",
	},
	{
		Name: "FSCK REPAIR TABLE", Page: "recovery.md#fsck-repair-table",
		Summary: "Makes a table readable again by removing lost files from its log. Their rows leave the table, so preview it.",
		Syntax:  "FSCK REPAIR TABLE table [METADATA ONLY | VERIFY ALL FILES] [DRY RUN]",
		Example: "FSCK REPAIR TABLE orders VERIFY ALL FILES DRY RUN;",
	},
	{
		Name: "CHECKSUM TABLE", Page: "recovery.md#checksum-table",
		Summary: "Counts and hashes a version's rows, whatever their order and files, to show that maintenance changed none.",
		Syntax:  "CHECKSUM TABLE table [VERSION AS OF {n | 'tag'} | TIMESTAMP AS OF time]",
		Example: `CHECKSUM TABLE orders;
CHECKSUM TABLE orders VERSION AS OF 'year_end';`,
	},
	{
		Name: "CREATE TAG", Page: "recovery.md#tags",
		Aliases: []string{"ALTER TABLE CREATE TAG"},
		Summary: "Names a version, by default the latest, and keeps it whole through lakesql's VACUUM. Other engines do not know a Delta table's tags.",
		Syntax: `ALTER TABLE table CREATE TAG [IF NOT EXISTS] name [AS OF VERSION n]
  [RETAIN n {HOURS | DAYS}]`,
		Example: "ALTER TABLE orders CREATE TAG audit AS OF VERSION 3 RETAIN 400 DAYS;",
	},
	{
		Name: "DROP TAG", Page: "recovery.md#tags",
		Aliases: []string{"ALTER TABLE DROP TAG"},
		Summary: "Forgets a tag. The next VACUUM deletes what only the tag kept.",
		Syntax:  "ALTER TABLE table DROP TAG [IF EXISTS] name",
		Example: "ALTER TABLE orders DROP TAG year_end;",
	},
}
