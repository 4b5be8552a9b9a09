-- The statements that change Delta tables change Iceberg tables too.
CREATE TABLE trips (id BIGINT NOT NULL, at TIMESTAMP, city VARCHAR(8), stop STRUCT<name: STRING>) USING iceberg PARTITIONED BY (city, days(at));
-- > notice: Iceberg has no CHAR or VARCHAR, so city is a string of any length
INSERT INTO trips VALUES (1, TIMESTAMP '2030-01-01 08:00:00', 'oslo', NULL), (2, TIMESTAMP '2030-01-02 08:00:00', 'oslo', NULL), (3, NULL, 'rome', NULL);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
INSERT INTO trips PARTITION (city = 'oslo') VALUES (4, TIMESTAMP '2030-01-01 09:00:00', NULL);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO trips VALUES (NULL, NULL, 'rome', NULL);
-- > error DELTA_NOT_NULL_CONSTRAINT_VIOLATED: the column id of trips is NOT NULL, but a row has NULL there
-- >   state: nothing was committed
-- >   next:  give those rows a value, as with coalesce, or leave them out with WHERE
OPTIMIZE trips DRY RUN;
-- > partition | action | files | size_bytes
-- > city=oslo/at_day=2030-01-01 | compact | 2 | <bytes>
-- > notice: would rewrite 2 files (<size>) of 4, aiming at files of <size>
OPTIMIZE trips ZORDER BY (city);
-- > error DELTA_ZORDERING_ON_PARTITION_COLUMN: city is a partition column, so each file already holds one value of it
-- >   next:  leave it out of ZORDER BY
INSERT OVERWRITE trips PARTITION (at = '2030-01-01') VALUES (5, 'oslo', NULL);
-- > error NON_PARTITION_COLUMN: at is not a partition column of trips
-- >   next:  it is partitioned by city, days(at); PARTITION (…) takes no transform, so choose rows with REPLACE WHERE
SET spark.sql.sources.partitionOverwriteMode = dynamic;
INSERT OVERWRITE trips VALUES (5, TIMESTAMP '2030-01-02 23:00:00', 'oslo', named_struct('name', 'pier'));
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
ALTER TABLE trips ADD COLUMN stop.zone INT;
ALTER TABLE trips RENAME COLUMN city TO town;
SELECT * FROM trips ORDER BY id;
-- > id | at | town | stop
-- > 1 | 2030-01-01 08:00:00 | oslo | NULL
-- > 3 | NULL | rome | NULL
-- > 4 | 2030-01-01 09:00:00 | oslo | NULL
-- > 5 | 2030-01-02 23:00:00 | oslo | {pier, null}
ALTER TABLE trips DROP COLUMN at;
-- > error ICEBERG_COLUMN_IN_USE: at cannot be dropped, since the table, or some of its files, are partitioned by it
-- >   next:  copy the other columns with CREATE OR REPLACE TABLE … AS SELECT
ALTER TABLE trips ADD COLUMN fare INT NOT NULL;
-- > error ICEBERG_UNSUPPORTED_FEATURE: fare cannot be NOT NULL, since the rows that exist have no value for it
-- >   next:  leave NOT NULL out
ALTER TABLE trips ADD COLUMN extra VARIANT;
-- > error ICEBERG_UNSUPPORTED_DATA_TYPE: extra is a variant, which format version 2 lacks
-- >   next:  set the table property 'format-version' = '3'

-- Properties are checked, and a format version only rises.
ALTER TABLE trips SET TBLPROPERTIES ('write.delete.mode' = 'merge_on_read');
-- > error ICEBERG_INVALID_PROPERTY: the table property write.delete.mode is 'merge_on_read', but lakesql takes only copy-on-write, merge-on-read
-- >   next:  give another value, or leave the property out
ALTER TABLE trips SET TBLPROPERTIES ('write.format.default' = 'orc');
-- > error ICEBERG_INVALID_PROPERTY: the table property write.format.default is 'orc', but lakesql takes only parquet
-- >   next:  give another value, or leave the property out
ALTER TABLE trips SET TBLPROPERTIES ('delta.appendOnly' = 'true');
-- > error ICEBERG_INVALID_PROPERTY: delta.appendOnly is a property of Delta tables, and would do nothing here
-- >   next:  use Iceberg's own, such as history.expire.max-snapshot-age-ms or write.target-file-size-bytes
ALTER TABLE trips SET TBLPROPERTIES ('GC.enabled' = 'false');
-- > error ICEBERG_INVALID_PROPERTY: Iceberg's property names are case-sensitive, so GC.enabled would do nothing
-- >   next:  write gc.enabled
ALTER TABLE trips SET TBLPROPERTIES ('gc.enable' = 'false');
-- > warning: lakesql does not act on the property gc.enable; did you mean gc.enabled?
ALTER TABLE trips SET TBLPROPERTIES ('format-version' = '3');
-- > notice: this raises the table's format version to 3, which cannot be undone; older engines may refuse the table
ALTER TABLE trips SET TBLPROPERTIES ('format-version' = '2');
-- > error ICEBERG_INVALID_PROPERTY: the table has format version 3, which cannot be lowered to 2
-- >   next:  copy the rows into a new table with CREATE TABLE … AS SELECT
ALTER TABLE trips UNSET TBLPROPERTIES ('format-version');
-- > error ICEBERG_INVALID_PROPERTY: the property format-version is maintained by the table itself
-- >   next:  leave it out
SHOW TBLPROPERTIES trips ('format-version');
-- > key | value
-- > format-version | 3
TRUNCATE TABLE trips;
-- > num_affected_rows
-- > 4

-- What one format lacks is refused by name.
ALTER TABLE trips ADD CONSTRAINT positive CHECK (id > 0);
-- > error ICEBERG_UNSUPPORTED_FEATURE: Iceberg tables have no CHECK constraints
-- >   next:  look for the rows that would break it with SELECT, or keep the data in a table USING delta
ALTER TABLE trips CLUSTER BY (id);
-- > error ICEBERG_UNSUPPORTED_FEATURE: Iceberg tables have no CLUSTER BY
-- >   next:  cluster the files with OPTIMIZE … ZORDER BY (…)
CREATE TABLE a (id BIGINT GENERATED ALWAYS AS IDENTITY) USING iceberg;
-- > error ICEBERG_UNSUPPORTED_FEATURE: id has DEFAULT or GENERATED, which lakesql cannot declare in an Iceberg table
-- >   next:  give the value in INSERT; to partition by one, use a transform, as in PARTITIONED BY (days(ts))
CREATE TABLE a (id BIGINT) USING iceberg PARTITIONED BY (days(id));
-- > error DELTA_INVALID_PARTITION_COLUMN_TYPE: the table cannot be partitioned by days(id), since the type of id is bigint
-- >   next:  choose another column or transform
CREATE TABLE a (at TIMESTAMP) USING iceberg PARTITIONED BY (days(at), hours(at));
-- > error ICEBERG_INVALID_DEFINITION: PARTITIONED BY has hours(at) and another entry that overlaps with it
-- >   next:  keep one of them
CREATE TABLE a (id BIGINT) USING iceberg PARTITIONED BY (bucket(0, id));
-- > error PARSE_SYNTAX_ERROR: bucket takes a positive whole number and a column
-- >   next:  write it as in bucket(16, id)
CREATE TABLE a (id BIGINT, ID INT) USING iceberg;
-- > error FIELD_ALREADY_EXISTS: the column ID already exists
-- >   next:  choose another name; letter case makes no difference
CREATE TABLE a (id BIGINT, at TIMESTAMP) USING delta PARTITIONED BY (days(at));
-- > error DELTA_OPERATION_NOT_ALLOWED: a Delta table is partitioned by whole columns, so not by days(at)
-- >   next:  store the value in a column and partition by that, or create the table USING iceberg
