-- Everything that 0.1.0 stores. The warehouse is s3://lake/w.

-- Catalogs, schemas and their properties.
-- clock: 2026-01-01T00:00:00Z
ALTER CATALOG main SET DBPROPERTIES (owner = 'platform');
ALTER CATALOG main ENABLE PREDICTIVE OPTIMIZATION;
CREATE SCHEMA sales;
ALTER SCHEMA sales SET DBPROPERTIES (owner = 'finance');
CREATE SCHEMA scratch;
ALTER SCHEMA scratch DISABLE PREDICTIVE OPTIMIZATION;
CREATE SCHEMA vacant;
CREATE CATALOG archive LOCATION 's3://lake/archive';
ALTER CATALOG archive SET DBPROPERTIES (owner = 'legal');
CREATE TABLE archive.default.years AS SELECT 1999 AS year;
CREATE CATALOG lake USING iceberg OPTIONS (type 'hadoop', warehouse 's3://lake/hadoop');
CREATE SCHEMA lake.db;
CREATE SCHEMA lake.db.eu;
ALTER SCHEMA lake.db ENABLE PREDICTIVE OPTIMIZATION;
ALTER SCHEMA lake.db.eu SET DBPROPERTIES (owner = 'lisbon');
CREATE TABLE sales.outside LOCATION 's3://lake/elsewhere/outside' AS SELECT 7 AS id;
COPY (SELECT id, 'Rome' AS city FROM range(101, 103)) TO 's3://lake/in/first.csv';

-- Delta: tags, a deletion vector, column mapping, a change feed, a checkpoint and counts of filters.
-- clock: 2026-01-02T00:00:00Z
CREATE TABLE sales.orders (id BIGINT, city STRING, amount DECIMAL(6, 2)) TBLPROPERTIES (
  'delta.enableDeletionVectors' = 'true', 'delta.columnMapping.mode' = 'name', 'delta.enableChangeDataFeed' = 'true');
INSERT INTO sales.orders VALUES (1, 'Oslo', 1.50), (2, 'Lima', 2.50);
ALTER TABLE sales.orders CREATE TAG opening;
INSERT OVERWRITE sales.orders VALUES (11, 'Oslo', 10.00), (12, 'Lima', 20.00), (13, 'Pune', 30.00);
DELETE FROM sales.orders WHERE id = 12;
ALTER TABLE sales.orders CREATE TAG 'year end' RETAIN 365 DAYS;
ALTER TABLE sales.orders RENAME COLUMN city TO town;
INSERT INTO sales.orders VALUES (14, 'Oslo', 40.00);
CHECKPOINT sales.orders;
ALTER TABLE sales.orders SET TBLPROPERTIES ('lakesql.maintain.autoCluster' = 'false');
SELECT id FROM sales.orders WHERE town = 'Oslo';
SELECT id FROM sales.orders WHERE town = 'Lima';
SELECT id FROM sales.orders WHERE town = 'Pune';

-- Delta: the marks of ZORDER, VORDER, clustering and COPY INTO.
CREATE TABLE sales.points AS SELECT id AS x, double(id % 4) AS y, id % 2 AS z FROM range(16);
OPTIMIZE sales.points ZORDER BY (x, y) VORDER;
CREATE TABLE sales.events (id BIGINT, city STRING) CLUSTER BY (city) TBLPROPERTIES ('delta.enableRowTracking' = 'true');
INSERT INTO sales.events VALUES (1, 'Oslo');
COPY INTO sales.events FROM 's3://lake/in' FILEFORMAT = CSV;
OPTIMIZE sales.events;

-- A RETAIN that deletes nothing, and so is in no log; and a table that forbids VACUUM.
CREATE TABLE sales.ledger AS SELECT 1 AS id;
INSERT OVERWRITE sales.ledger VALUES (2);
VACUUM sales.ledger RETAIN 2160 HOURS;
CREATE TABLE scratch.frozen (id INT) TBLPROPERTIES ('lakesql.vacuum.enabled' = 'false', 'lakesql.predictiveOptimization.enabled' = 'true');

-- Iceberg: a tag, position deletes, the marks of ZORDER and COPY INTO, and a deletion vector.
-- clock: 2026-01-03T00:00:00Z
CREATE TABLE sales.trips (id BIGINT, city STRING) USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read');
INSERT INTO sales.trips VALUES (1, 'Oslo'), (2, 'Lima'), (3, 'Pune');
DELETE FROM sales.trips WHERE id = 2;
ALTER TABLE sales.trips CREATE TAG opening;
COPY INTO sales.trips FROM 's3://lake/in' FILEFORMAT = CSV;
OPTIMIZE sales.trips ZORDER BY (id, city);
CREATE TABLE lake.db.eu.visits USING iceberg TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')
  AS SELECT id FROM range(5);
DELETE FROM lake.db.eu.visits WHERE id = 3;

-- What killed processes leave: half a CREATE TABLE, an unconfirmed tag, an open VACUUM and an expiry's journal.
-- dies at: ^PUT .*/_delta_log/
CREATE TABLE scratch.unborn AS SELECT 1 AS id;
CREATE TABLE scratch.halted AS SELECT 1 AS id;
INSERT OVERWRITE scratch.halted VALUES (2);
-- dies at: ^PUT .*/tags/0+2\.json
ALTER TABLE scratch.halted CREATE TAG pending;
INSERT OVERWRITE scratch.halted VALUES (3);
CREATE TABLE scratch.expiring USING iceberg AS SELECT 1 AS id;
INSERT OVERWRITE scratch.expiring VALUES (2);
-- clock: 2026-01-12T00:00:00Z
-- dies at: ^(DELETE|BATCH)
VACUUM scratch.halted;
-- dies at: ^(DELETE .*\.parquet|BATCH)
CALL system.expire_snapshots('scratch.expiring');

-- A removal of young orphans, which tells writers so in a property.
-- dies at: ^PUT .*/metadata/
INSERT INTO lake.db.eu.visits VALUES (50);
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
CALL lake.system.remove_orphan_files('db.eu.visits', now());
