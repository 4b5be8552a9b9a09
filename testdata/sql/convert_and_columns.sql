-- A directory of Parquet files becomes a table, and then its columns change.
CREATE TABLE trips (id INT, note STRING, city STRING) PARTITIONED BY (city);
INSERT INTO trips VALUES (1, 'late', 'Oslo'), (2, NULL, 'Rome');
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
CONVERT TO DELTA trips;
-- > notice: trips is already a Delta table, and stays as it is
-- remove: trips/_delta_log
SELECT * FROM trips;
-- > error DELTA_MISSING_DELTA_TABLE: trips is not a Delta table: <warehouse>/trips has no _delta_log
-- >   next:  name the directory that holds _delta_log; CONVERT TO DELTA makes a table of plain Parquet files
CONVERT TO DELTA trips;
-- > error DELTA_UNEXPECTED_NUM_PARTITION_COLUMNS_FROM_FILE_NAME: the path city=Oslo/part-<uuid>.parquet has 1 partition column, but the statement names 0
-- >   next:  the directories suggest PARTITIONED BY (city STRING)
CONVERT TO DELTA trips PARTITIONED BY (city STRING) DRY RUN;
-- > path | files | num_rows | size_bytes | schema
-- > <warehouse>/trips | 2 | 2 | <bytes> | struct<id:int,note:string,city:string>
-- > notice: would convert 2 files; nothing was written
CONVERT TO DELTA trips PARTITIONED BY (city STRING);
-- > path | files | num_rows | size_bytes | schema
-- > <warehouse>/trips | 2 | 2 | <bytes> | struct<id:int,note:string,city:string>
-- > notice: from now on write to it only as a Delta table: queries ignore other Parquet files there, and VACUUM deletes them

ALTER TABLE trips ADD COLUMN fare INT AFTER id;
ALTER TABLE trips RENAME COLUMN city TO town;
-- > error DELTA_UNSUPPORTED_RENAME_COLUMN: renaming a column needs column mapping, since the data files know it only by its name
-- >   next:  if all of the table's readers and writers support column mapping, run ALTER TABLE trips SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')
ALTER TABLE trips SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
-- > notice: this raises the table's protocol (reader version 2, writer version 5), which UNSET does not undo; older engines may refuse the table
ALTER TABLE trips RENAME COLUMN city TO town;
ALTER TABLE trips DROP COLUMN town;
-- > error DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN: the partition column town cannot be dropped
-- >   next:  copy the other columns into a new table with CREATE TABLE … AS SELECT
ALTER TABLE trips ALTER COLUMN id TYPE BIGINT;
-- > error DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP: changing a column's type needs type widening, since the data files keep the old one
-- >   next:  if all of the table's readers and writers support it, run ALTER TABLE trips SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')

-- A new column does not inherit the values of a dropped one with its name.
ALTER TABLE trips DROP COLUMN note;
ALTER TABLE trips ADD COLUMN note STRING;
SELECT * FROM trips ORDER BY id;
-- > id | fare | town | note
-- > 1 | NULL | Oslo | NULL
-- > 2 | NULL | Rome | NULL
SELECT * FROM trips VERSION AS OF 0 ORDER BY id;
-- > id | note | city
-- > 1 | late | Oslo
-- > 2 | NULL | Rome
