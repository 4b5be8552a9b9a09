-- The statements that change Delta tables change Iceberg tables too.
CREATE TABLE trips (id BIGINT NOT NULL, at TIMESTAMP, city VARCHAR(8), stop STRUCT<name: STRING>) USING iceberg PARTITIONED BY (city, days(at));
INSERT INTO trips VALUES (1, TIMESTAMP '2030-01-01 08:00:00', 'oslo', NULL), (2, TIMESTAMP '2030-01-02 08:00:00', 'oslo', NULL), (3, NULL, 'rome', NULL);
INSERT INTO trips PARTITION (city = 'oslo') VALUES (4, TIMESTAMP '2030-01-01 09:00:00', NULL);
INSERT INTO trips VALUES (NULL, NULL, 'rome', NULL);
OPTIMIZE trips DRY RUN;
OPTIMIZE trips ZORDER BY (city);
INSERT OVERWRITE trips PARTITION (at = '2030-01-01') VALUES (5, 'oslo', NULL);
SET spark.sql.sources.partitionOverwriteMode = dynamic;
INSERT OVERWRITE trips VALUES (5, TIMESTAMP '2030-01-02 23:00:00', 'oslo', named_struct('name', 'pier'));
ALTER TABLE trips ADD COLUMN stop.zone INT;
ALTER TABLE trips RENAME COLUMN city TO town;
SELECT * FROM trips ORDER BY id;
ALTER TABLE trips DROP COLUMN at;
ALTER TABLE trips ADD COLUMN fare INT NOT NULL;
ALTER TABLE trips ADD COLUMN extra VARIANT;

-- Properties are checked, and a format version only rises.
ALTER TABLE trips SET TBLPROPERTIES ('write.delete.mode' = 'merge_on_read');
ALTER TABLE trips SET TBLPROPERTIES ('write.format.default' = 'orc');
ALTER TABLE trips SET TBLPROPERTIES ('delta.appendOnly' = 'true');
ALTER TABLE trips SET TBLPROPERTIES ('GC.enabled' = 'false');
ALTER TABLE trips SET TBLPROPERTIES ('gc.enable' = 'false');
ALTER TABLE trips SET TBLPROPERTIES ('format-version' = '3');
ALTER TABLE trips SET TBLPROPERTIES ('format-version' = '2');
ALTER TABLE trips UNSET TBLPROPERTIES ('format-version');
SHOW TBLPROPERTIES trips ('format-version');
TRUNCATE TABLE trips;

-- What one format lacks is refused by name.
ALTER TABLE trips ADD CONSTRAINT positive CHECK (id > 0);
ALTER TABLE trips CLUSTER BY (id);
CREATE TABLE a (id BIGINT GENERATED ALWAYS AS IDENTITY) USING iceberg;
CREATE TABLE a (id BIGINT) USING iceberg PARTITIONED BY (days(id));
CREATE TABLE a (at TIMESTAMP) USING iceberg PARTITIONED BY (days(at), hours(at));
CREATE TABLE a (id BIGINT) USING iceberg PARTITIONED BY (bucket(0, id));
CREATE TABLE a (id BIGINT, ID INT) USING iceberg;
CREATE TABLE a (id BIGINT, at TIMESTAMP) USING delta PARTITIONED BY (days(at));
