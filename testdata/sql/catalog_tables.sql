-- Creating, describing, registering and dropping tables.
CREATE TABLE orders (id BIGINT NOT NULL COMMENT 'order number', code VARCHAR(3), tags ARRAY<STRING>, day DATE)
  USING delta PARTITIONED BY (day) COMMENT 'web shop' TBLPROPERTIES ('team' = 'sales');
CREATE TABLE orders (id INT);
-- > error TABLE_OR_VIEW_ALREADY_EXISTS: the table orders already exists, at <warehouse>/orders
-- >   next:  add IF NOT EXISTS, or choose another name
CREATE TABLE IF NOT EXISTS orders (id INT);
INSERT INTO orders VALUES (1, 'abc', array('x'), DATE '2030-01-01');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
DESCRIBE EXTENDED orders;
-- > col_name | data_type | comment
-- > id | bigint | order number
-- > code | varchar(3) | NULL
-- > tags | array<string> | NULL
-- > day | date | NULL
-- > # Partition Information |  |
-- > # col_name | data_type | comment
-- > day | date | NULL
-- >  |  |
-- > # Detailed Table Information |  |
-- > Name | main.default.orders |
-- > Type | MANAGED |
-- > Comment | web shop |
-- > Location | <warehouse>/orders |
-- > Provider | delta |
-- > Table Properties | [delta.minReaderVersion=1,delta.minWriterVersion=2,team=sales] |
-- > Predictive Optimization | DISABLE (by default) |
DESCRIBE DETAIL orders;
-- > format | id | name | description | location | createdAt | lastModified | partitionColumns | clusteringColumns | numFiles | sizeInBytes | properties | minReaderVersion | minWriterVersion | tableFeatures
-- > delta | <uuid> | main.default.orders | web shop | <warehouse>/orders | 2030-01-01 00:00:00 | 2030-01-01 00:00:03 | [day] | [] | 1 | <bytes> | {team -> sales} | 1 | 2 | [appendOnly, invariants]
CREATE TABLE copy PARTITIONED BY (day) AS SELECT id, day FROM orders;
SELECT * FROM copy;
-- > id | day
-- > 1 | 2030-01-01
CREATE TABLE bad (id INT) USING csv;
-- > error UNSUPPORTED_TABLE_FORMAT: tables of format csv are not supported
-- >   next:  lakesql works on delta and iceberg tables
CREATE TABLE bad (id INT, ID INT);
-- > error DELTA_DUPLICATE_COLUMNS_FOUND: there are two columns named ID, ignoring case
-- >   next:  rename one of them
CREATE TABLE bad (id INT) PARTITIONED BY (day);
-- > error DELTA_PARTITION_COLUMN_NOT_FOUND: the partition column day is not in the schema
-- >   next:  the columns are id
CREATE TABLE bad LOCATION './nothing';
-- > error DELTA_CREATE_EXTERNAL_TABLE_WITHOUT_SCHEMA: no columns are given, and there is no table to register at <warehouse>/nothing
-- >   next:  list the columns, add AS SELECT, or give the LOCATION of an existing table
-- With only a location, an existing table gets a name.
CREATE TABLE web (id INT) LOCATION './orders';
-- > error DELTA_CREATE_TABLE_SCHEME_MISMATCH: the table at <warehouse>/orders has other columns: struct<id:bigint,code:string,tags:array<string>,day:date>
-- >   next:  give only the LOCATION to register it as it is
CREATE TABLE web LOCATION './orders' TBLPROPERTIES ('team' = 'web');
-- > error DELTA_CREATE_TABLE_WITH_DIFFERENT_PROPERTY: the table at <warehouse>/orders has no property 'team' with that value
-- >   next:  give only the LOCATION to register it as it is
CREATE TABLE web LOCATION './orders' AS SELECT 1 AS id;
-- > error DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION: cannot create web: <warehouse>/orders is not empty
-- >   next:  a table is there; to register it, give only its LOCATION
CREATE TABLE web USING delta LOCATION './orders';
SHOW TABLES;
-- > namespace | tableName | isTemporary
-- > default | copy | false
-- > default | orders | false
-- > default | web | false
DROP TABLE web PURGE;
-- > notice: only the name web was dropped; its files stay at <warehouse>/orders
SELECT id FROM orders;
-- > id
-- > 1
DROP TABLE orders;
-- > error DROP_NEEDS_PURGE: orders lives in the warehouse, so dropping it deletes its data and history for good
-- >   state: nothing was dropped
-- >   next:  if that is meant: DROP TABLE orders PURGE
DROP TABLE delta.`./orders` PURGE;
-- > error UNSAFE_PURGE: a table named by its path has no name to drop, and its files are never deleted
-- >   next:  to delete it, name it in its warehouse: DROP TABLE name PURGE
EXPLAIN DROP TABLE orders PURGE;
-- > plan
-- > Purge table orders
-- >   - delete 3 files (<size>) in <warehouse>/orders
DROP TABLE orders PURGE;
DROP TABLE orders PURGE;
-- > error TABLE_OR_VIEW_NOT_FOUND: there is no table orders in <warehouse>
-- >   next:  SHOW TABLES lists them; pass --warehouse to look elsewhere, or write a path as delta.`path`
DROP TABLE IF EXISTS orders;
SHOW TABLES;
-- > namespace | tableName | isTemporary
-- > default | copy | false
