-- Every expected row is worked out from make.sql.

-- Names and properties.
-- clock: 2026-01-15T00:00:00Z
SHOW CATALOGS;
-- > archive
-- > lake
-- > main
SHOW SCHEMAS;
-- > default
-- > sales
-- > scratch
-- > vacant
-- rows: ^Pr
DESCRIBE CATALOG main;
-- > Properties | [delta.predictiveOptimization.enabled=true,owner=platform]
-- > Predictive Optimization | ENABLE
-- rows: ^Pr
DESCRIBE CATALOG archive;
-- > Properties | [owner=legal]
-- > Predictive Optimization | DISABLE (by default)
-- rows: ^Pr
DESCRIBE SCHEMA sales;
-- > Properties | [owner=finance]
-- > Predictive Optimization | ENABLE (inherited from CATALOG main)
-- rows: ^Pr
DESCRIBE SCHEMA lake.db.eu;
-- > Properties | [owner=lisbon]
-- > Predictive Optimization | ENABLE (inherited from SCHEMA lake.db)
-- columns: data_type
-- rows: ABLE
DESCRIBE EXTENDED scratch.halted;
-- > DISABLE (inherited from SCHEMA main.scratch)
-- columns: data_type
-- rows: ABLE
DESCRIBE EXTENDED scratch.frozen;
-- > ENABLE
VACUUM scratch.frozen;
-- > error VACUUM_DISABLED
SELECT year, id FROM archive.default.years CROSS JOIN sales.outside;
-- > 1999 | 7

-- Rows, tags and history.
SELECT id, town, amount FROM sales.orders ORDER BY id;
-- > 11 | Oslo | 10.00
-- > 13 | Pune | 30.00
-- > 14 | Oslo | 40.00
-- columns: name, version, state, created_at, expires_after
SHOW TAGS sales.orders;
-- > opening | 1 | active | 2026-01-02 00:00:02 | NULL
-- > year end | 3 | active | 2026-01-02 00:00:05 | 2027-01-02 00:00:05
-- columns: version, timestamp, operation
DESCRIBE HISTORY sales.orders;
-- > 6 | 2026-01-02 00:00:09 | SET TBLPROPERTIES
-- > 5 | 2026-01-02 00:00:07 | WRITE
-- > 4 | 2026-01-02 00:00:06 | RENAME COLUMN
-- > 3 | 2026-01-02 00:00:04 | DELETE
-- > 2 | 2026-01-02 00:00:03 | WRITE
-- > 1 | 2026-01-02 00:00:01 | WRITE
-- > 0 | 2026-01-02 00:00:00 | CREATE TABLE
SELECT sum(amount) FROM sales.orders TIMESTAMP AS OF '2026-01-02 00:00:03';
-- > 60.00
SELECT id, _change_type FROM table_changes('sales.orders', 3, 3);
-- > 12 | delete
-- rows: ^lakesql
SHOW TBLPROPERTIES sales.orders;
-- > lakesql.maintain.autoCluster | false
-- columns: subject, detail
-- rows: filtered on it
DESCRIBE HEALTH sales.orders;
-- > id | 1 statement filtered on it in the last 30 days
-- > town | 3 statements filtered on it in the last 30 days
SELECT sum(id) FROM sales.trips;
-- > 207
-- columns: operation
DESCRIBE HISTORY sales.trips;
-- > OPTIMIZE
-- > COPY INTO
-- > DELETE
-- > WRITE
-- columns: engineInfo
DESCRIBE HISTORY sales.orders LIMIT 1;
-- > lakesql/0.1.0
-- columns: key
-- rows: ^lakesql
SHOW TBLPROPERTIES lake.db.eu.visits;
-- > lakesql.orphans.cutoff-ms
DELETE FROM lake.db.eu.visits WHERE id = 1;
INSERT INTO lake.db.eu.visits VALUES (100);
SELECT sum(id) FROM lake.db.eu.visits;
-- > 106

-- Work that was done is not done again, though other work is.
OPTIMIZE sales.points ZORDER BY (x, y) VORDER DRY RUN;
-- > no rows
-- columns: files
OPTIMIZE sales.points ZORDER BY (x, z) DRY RUN;
-- > 1
OPTIMIZE sales.events DRY RUN;
-- > no rows
OPTIMIZE sales.trips ZORDER BY (id, city) DRY RUN;
-- > no rows
COPY (SELECT 1000 AS id, 'Kobe' AS city) TO 's3://lake/in/second.csv';
COPY INTO sales.events FROM 's3://lake/in' FILEFORMAT = CSV;
COPY INTO sales.trips FROM 's3://lake/in' FILEFORMAT = CSV;
SELECT sum(id) FROM sales.events UNION ALL SELECT sum(id) FROM sales.trips;
-- > 1204
-- > 1207

-- Interrupted work is finished.
CREATE TABLE scratch.unborn AS SELECT 2 AS id;
SELECT id FROM scratch.unborn;
-- > 2
-- columns: name, version, state
SHOW TAGS scratch.halted;
-- > pending | 1 | unconfirmed
RESTORE scratch.halted TO VERSION AS OF 0;
-- > error VACUUM_IN_PROGRESS
-- columns: deleted_files
VACUUM scratch.halted;
-- > 1
SELECT id FROM scratch.halted VERSION AS OF 1;
-- > 2
-- columns: deleted_data_files_count, deleted_manifest_lists_count
CALL system.expire_snapshots('scratch.expiring');
-- > 1 | 1
SELECT id FROM scratch.expiring;
-- > 2

-- MAINTAIN keeps to the remembered RETAIN of 90 days.
-- columns: action
MAINTAIN TABLE sales.ledger;
-- > none
-- clock: 2026-04-05T00:00:00Z
-- columns: action, outcome, files
-- rows: ^vacuum
MAINTAIN TABLE sales.ledger;
-- > vacuum | done | 1

-- The warehouse goes on being used, and its tags outlast VACUUM and the cleaning of the log.
ALTER SCHEMA sales SET DBPROPERTIES (tier = 'gold');
-- rows: ^Prop
DESCRIBE SCHEMA sales;
-- > Properties | [owner=finance,tier=gold]
INSERT INTO sales.orders VALUES (15, 'Kobe', 50.00);
OPTIMIZE sales.orders;
ALTER TABLE sales.orders CREATE TAG later;
OPTIMIZE sales.trips ZORDER BY (city);
-- clock: 2026-06-01T00:00:00Z
CHECKPOINT sales.orders;
-- The files of 14 and of 15 go, and the change feed's of the DELETE.
-- columns: deleted_files
VACUUM sales.orders;
-- > 3
SELECT id FROM sales.orders VERSION AS OF 2;
-- > error DELTA_VERSION_NOT_FOUND
SELECT id, city FROM sales.orders VERSION AS OF 'opening' ORDER BY id;
-- > 1 | Oslo
-- > 2 | Lima
SELECT id, city FROM sales.orders VERSION AS OF 'year end' ORDER BY id;
-- > 11 | Oslo
-- > 13 | Pune
SELECT sum(amount) FROM sales.orders;
-- > 130.00
RESTORE sales.orders TO VERSION AS OF 'opening';
SELECT sum(amount) FROM sales.orders;
-- > 4.00
VACUUM sales.trips;
SELECT count(*) FROM sales.trips.snapshots;
-- > 2
SELECT id FROM sales.trips VERSION AS OF 'opening' ORDER BY id;
-- > 1
-- > 3
SELECT sum(id) FROM sales.trips;
-- > 1207
