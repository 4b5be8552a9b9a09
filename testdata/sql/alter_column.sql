-- ALTER COLUMN changes a Delta table's definition, and no file. Which types may change is in Delta's protocol.
CREATE TABLE t (id INT NOT NULL, f FLOAT, v VARCHAR(3), c CHAR(2), s STRUCT<a: INT, b: STRING>, l ARRAY<INT>, m MAP<INT, STRUCT<x: INT>>, d DATE, n DECIMAL(5,2), p INT) PARTITIONED BY (p);
INSERT INTO t VALUES (1, 0.1, 'abc', 'x', struct(1, 'one'), array(1, 2), map(1, struct(7)), '2030-01-02', 1.25, 5), (2, NULL, 'd', 'y', struct(2, NULL), NULL, NULL, NULL, NULL, 6);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
ALTER TABLE t ALTER COLUMN f COMMENT 'a fraction', s.b FIRST, id DROP NOT NULL;
ALTER TABLE t CHANGE COLUMN id id INT COMMENT 'the key' AFTER f;
ALTER TABLE t CHANGE v TYPE VARCHAR(5);
EXPLAIN ALTER TABLE t ALTER COLUMN id AFTER f;
-- > plan
-- > Do nothing: the columns of t are like that already
ALTER TABLE t ALTER COLUMN f SET NOT NULL;
-- > error DELTA_NEW_NOT_NULL_VIOLATION: f is NULL in 1 row of t
-- >   state: no column was changed
-- >   next:  see them with SELECT * FROM t WHERE f IS NULL
EXPLAIN ALTER TABLE t ALTER COLUMN id SET NOT NULL;
-- > plan
-- > Alter table t at version 4
-- >   - make column id NOT NULL
-- >   - no data file is changed
-- >   Require that no row has NULL in id
-- >     Aggregate count(1)
-- >       Scan t at version 4
-- >         - columns: id
-- >         - filter: (id IS NULL)
-- >         - files: 0 of 2 read, 2 skipped by statistics
ALTER TABLE t ALTER COLUMN id SET NOT NULL;
INSERT INTO t (f, p) VALUES (1, 1);
-- > error DELTA_INSERT_COLUMN_MISMATCH: the column id of t is NOT NULL, but gets no value
-- >   next:  add it to the inserted columns
ALTER TABLE t ALTER COLUMN m.value.x SET NOT NULL;
-- > error DELTA_NESTED_NOT_NULL_CONSTRAINT: m.value.x lies in an array or a map, where Delta does not enforce NOT NULL
-- >   next:  use ALTER TABLE t ADD CONSTRAINT instead
-- Widening is opted into, since older readers would refuse the table.
ALTER TABLE t ALTER COLUMN id TYPE BIGINT;
-- > error DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP: changing a column's type needs type widening, since the data files keep the old one
-- >   next:  if all of the table's readers and writers support it, run ALTER TABLE t SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')
ALTER TABLE t SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true');
-- > notice: this raises the table's protocol (reader version 3, writer version 7), which UNSET does not undo; older engines may refuse the table
ALTER TABLE t ALTER COLUMN id TYPE BIGINT, f TYPE DOUBLE, s.a TYPE DECIMAL(12,2), l.element TYPE BIGINT, m.key TYPE BIGINT, d TYPE TIMESTAMP_NTZ, n TYPE DECIMAL(9,4), p TYPE BIGINT;
-- > notice: the type of d adds the table feature timestampNtz for good; older engines may refuse the table
INSERT INTO t (id, v, p) VALUES (5000000000, 'abcde', 5000000000);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT * FROM t ORDER BY id;
-- > f | id | v | c | s | l | m | d | n | p
-- > 0.10000000149011612 | 1 | abc | x  | {one, 1.00} | [1, 2] | {1 -> {7}} | 2030-01-02 00:00:00 | 1.2500 | 5
-- > NULL | 2 | d | y  | {null, 2.00} | NULL | NULL | NULL | NULL | 6
-- > NULL | 5000000000 | abcde | NULL | NULL | NULL | NULL | NULL | NULL | 5000000000
SELECT id FROM t WHERE f = CAST(0.1 AS FLOAT) AND d = '2030-01-02 00:00:00' AND n = 1.25 AND s.a = 1 AND p = 5;
-- > id
-- > 1
SELECT id, f, s FROM t VERSION AS OF 1 ORDER BY id;
-- > id | f | s
-- > 1 | 0.1 | {1, one}
-- > 2 | NULL | {2, null}
ALTER TABLE t ALTER COLUMN id TYPE INT;
-- > error DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP: id cannot change from bigint to int, which is not a widening that Delta defines
-- >   next:  rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST
ALTER TABLE t ALTER COLUMN id TYPE DOUBLE;
-- > error DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP: id cannot change from bigint to double, which is not a widening that Delta defines
-- >   next:  rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST
ALTER TABLE t ALTER COLUMN n TYPE DECIMAL(9,5);
-- > error DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP: n cannot change from decimal(9,4) to decimal(9,5), which is not a widening that Delta defines
-- >   next:  rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST
ALTER TABLE t ALTER COLUMN v TYPE VARCHAR(4);
-- > error DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP: v cannot change from varchar(5) to varchar(4), which is not a widening that Delta defines
-- >   next:  rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST
ALTER TABLE t ALTER COLUMN c TYPE STRING;
-- > error DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP: c cannot change from char(2) to string, which is not a widening that Delta defines
-- >   next:  rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST
ALTER TABLE t ALTER COLUMN p TYPE DECIMAL(22,2);
-- > error DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP: the partition column p can only gain digits: as decimal(22,2), engines could read its old values differently
-- >   next:  create a table with the new type, and INSERT the rows
ALTER TABLE t ALTER COLUMN l TYPE ARRAY<DOUBLE>;
-- > error UNSUPPORTED_FEATURE: lakesql does not support a new type for a whole array
-- >   next:  alter its parts, as in l.field, l.element or l.value, or use ADD COLUMN
ALTER TABLE t ALTER COLUMN idd COMMENT 'x';
-- > error UNRESOLVED_COLUMN.WITH_SUGGESTION: there is no column idd
-- >   next:  did you mean id?
ALTER TABLE t ALTER COLUMN id AFTER nothing;
-- > error FIELD_NOT_FOUND: there is no column nothing
-- >   next:  choose one of f, id, v, c, s, l, m, d, n, p
ALTER TABLE t CHANGE COLUMN id key BIGINT;
-- > error UNSUPPORTED_FEATURE: lakesql does not support renaming with CHANGE COLUMN
-- >   next:  use ALTER TABLE … RENAME COLUMN id TO key
ALTER TABLE t ALTER COLUMN id SET DEFAULT 1;
-- > error UNSUPPORTED_FEATURE: lakesql does not support SET DEFAULT in this statement
-- >   next:  do without it, or run the statement in Spark
ALTER TABLE t ALTER COLUMN id DROP DEFAULT;
-- > error UNSUPPORTED_FEATURE: lakesql does not support DROP DEFAULT in this statement
-- >   next:  do without it, or run the statement in Spark
ALTER TABLE t ALTER COLUMN id SYNC IDENTITY;
-- > error UNSUPPORTED_FEATURE: lakesql does not support SYNC IDENTITY in this statement
-- >   next:  do without it, or run the statement in Spark
ALTER TABLE t ADD CONSTRAINT small CHECK (n IS NULL OR n < 100);
ALTER TABLE t ALTER COLUMN n TYPE DECIMAL(12,4);
-- > error DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE: the constraint small (n IS NULL OR n < 100) depends on n
-- >   next:  first run ALTER TABLE t DROP CONSTRAINT small
SHOW CREATE TABLE t;
-- > createtab_stmt
-- > CREATE TABLE t (
-- >   f DOUBLE COMMENT 'a fraction',
-- >   id BIGINT NOT NULL COMMENT 'the key',
-- >   v VARCHAR(5),
-- >   c CHAR(2),
-- >   s STRUCT<b: STRING, a: DECIMAL(12,2)>,
-- >   l ARRAY<BIGINT>,
-- >   m MAP<BIGINT, STRUCT<x: INT>>,
-- >   d TIMESTAMP_NTZ,
-- >   n DECIMAL(9,4),
-- >   p BIGINT)
-- > USING delta
-- > PARTITIONED BY (p)
-- > TBLPROPERTIES (
-- >   'delta.enableTypeWidening' = 'true',
-- >   'delta.feature.appendOnly' = 'supported',
-- >   'delta.feature.checkConstraints' = 'supported',
-- >   'delta.feature.invariants' = 'supported',
-- >   'delta.feature.timestampNtz' = 'supported',
-- >   'delta.feature.typeWidening' = 'supported',
-- >   'delta.minReaderVersion' = '3',
-- >   'delta.minWriterVersion' = '7');
-- > ALTER TABLE t ADD CONSTRAINT small CHECK (n IS NULL OR n < 100)
SHOW COLUMNS IN t;
-- > col_name
-- > f
-- > id
-- > v
-- > c
-- > s
-- > l
-- > m
-- > d
-- > n
-- > p
SHOW PARTITIONS t;
-- > p
-- > 5
-- > 6
-- > 5000000000
-- A NULL that is only marked as deleted is still in its file.
CREATE TABLE marked (id INT, twice INT GENERATED ALWAYS AS (id * 2), k INT) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.enableTypeWidening' = 'true');
INSERT INTO marked (id, k) VALUES (1, NULL), (2, 2);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
DELETE FROM marked WHERE k IS NULL;
-- > num_affected_rows
-- > 1
ALTER TABLE marked ALTER COLUMN k SET NOT NULL;
-- > error DELTA_OPERATION_NOT_ALLOWED: k may be NULL in rows that are deleted but still stored
-- >   next:  first run REORG TABLE marked APPLY (PURGE)
ALTER TABLE marked ALTER COLUMN id TYPE BIGINT;
-- > error DELTA_GENERATED_COLUMNS_DEPENDENT_COLUMN_CHANGE: the generated column twice (id * 2) depends on id
-- >   next:  drop twice first
ALTER TABLE marked ALTER COLUMN twice TYPE BIGINT;
-- > error DELTA_GENERATED_COLUMNS_DATA_TYPE_MISMATCH: the generated column twice cannot change its type
-- >   next:  create a table with the new type, and INSERT the rows
SHOW PARTITIONS marked;
-- > error INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY: marked is not partitioned
-- >   next:  DESCRIBE DETAIL shows how it is laid out
-- Iceberg's specification has three promotions, and none from optional to required.
CREATE TABLE i (id INT NOT NULL, f FLOAT, s STRUCT<a: INT, b: STRING>, m MAP<INT, INT>, n DECIMAL(5,2), p INT) USING iceberg PARTITIONED BY (p, bucket(4, id), truncate(10, n));
INSERT INTO i VALUES (1, 0.1, struct(1, 'one'), map(1, 2), 1.25, 5), (2, NULL, NULL, NULL, NULL, 6), (3, NULL, NULL, NULL, NULL, 7);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
ALTER TABLE i ALTER COLUMN id TYPE BIGINT, f TYPE DOUBLE, s.a TYPE BIGINT, m.value TYPE BIGINT, n TYPE DECIMAL(20,2), p TYPE BIGINT;
ALTER TABLE i ALTER COLUMN f COMMENT 'a fraction';
ALTER TABLE i ALTER COLUMN id DROP NOT NULL, s.a AFTER b, p FIRST;
INSERT INTO i (id, p) VALUES (5000000000, 5000000000), (NULL, 5);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
DELETE FROM i WHERE id = 2;
-- > num_affected_rows
-- > 1
SELECT * FROM i ORDER BY id;
-- > p | id | f | s | m | n
-- > 5 | NULL | NULL | NULL | NULL | NULL
-- > 5 | 1 | 0.10000000149011612 | {one, 1} | {1 -> 2} | 1.25
-- > 7 | 3 | NULL | NULL | NULL | NULL
-- > 5000000000 | 5000000000 | NULL | NULL | NULL | NULL
SELECT id FROM i WHERE id = 1 AND p = 5 AND n = 1.25 AND f = CAST(0.1 AS FLOAT);
-- > id
-- > 1
ALTER TABLE i ALTER COLUMN p SET NOT NULL;
-- > error NOT_SUPPORTED_CHANGE_COLUMN: Iceberg cannot make the optional column p NOT NULL, since the files of other snapshots may hold NULL
-- >   next:  create a table with the column NOT NULL, and INSERT the rows
ALTER TABLE i ALTER COLUMN n TYPE DECIMAL(22,3);
-- > error NOT_SUPPORTED_CHANGE_COLUMN: n cannot change from decimal(20, 2) to decimal(22,3): Iceberg only widens int to bigint, float to double, and a decimal's precision
-- >   next:  rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST
ALTER TABLE i ALTER COLUMN s.b TYPE VARCHAR(9);
-- > error NOT_SUPPORTED_CHANGE_COLUMN: s.b cannot change from string to varchar(9): Iceberg only widens int to bigint, float to double, and a decimal's precision
-- >   next:  rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST
ALTER TABLE i ALTER COLUMN m.key TYPE BIGINT;
-- > error ICEBERG_UNSUPPORTED_FEATURE: m.key is part of a map's key, whose fields cannot change
-- >   next:  add another column in the map's place
SHOW CREATE TABLE i;
-- > createtab_stmt
-- > CREATE TABLE i (
-- >   p BIGINT,
-- >   id BIGINT,
-- >   f DOUBLE COMMENT 'a fraction',
-- >   s STRUCT<b: STRING, a: BIGINT>,
-- >   m MAP<INT, BIGINT>,
-- >   n DECIMAL(20,2))
-- > USING iceberg
-- > PARTITIONED BY (p, bucket(4, id), truncate(10, n))
-- > TBLPROPERTIES (
-- >   'format-version' = '2',
-- >   'write.parquet.compression-codec' = 'zstd')
SHOW PARTITIONS i;
-- > error INVALID_PARTITION_OPERATION.PARTITION_MANAGEMENT_IS_UNSUPPORTED: the partitions of i are derived from its columns, and may follow several specs
-- >   next:  select from its metadata table, as in SELECT * FROM t.partitions
ALTER TABLE i ALTER COLUMN id BIGINT;
-- > error PARSE_SYNTAX_ERROR: unexpected 'BIGINT'; expected AFTER, COMMENT, DROP, FIRST, SET or TYPE
-- >   next:  HELP ALTER TABLE gives the syntax
-- In 32 bits, truncate(10, -2147483648) is 2147483646; in 64 it is -2147483650.
CREATE TABLE least (id INT) USING iceberg PARTITIONED BY (truncate(10, id));
INSERT INTO least VALUES (-2147483648), (2147483647);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
ALTER TABLE least ALTER COLUMN id TYPE BIGINT;
-- > error NOT_SUPPORTED_CHANGE_COLUMN: id has values so low that truncate put them in the highest partition, where engines would not look for a bigint
-- >   next:  rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST
