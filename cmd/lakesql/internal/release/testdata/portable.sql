-- What differs between systems: letter case, the characters of a name, paths in metadata, time zones.
SET spark.databricks.delta.retentionDurationCheck.enabled = false;

CREATE TABLE d (n INT, place STRING) USING delta PARTITIONED BY (place);
CREATE TABLE i (n INT, place STRING) USING iceberg PARTITIONED BY (place);
INSERT INTO d VALUES (1, 'EU'), (2, 'Inc.'), (4, 'a|b<c> '), (8, 'Zürich');
INSERT INTO d VALUES (16, 'eu'), (32, 'Inc'), (64, 'a:b\\c*'), (128, 'eu');
INSERT INTO i SELECT * FROM d;
INSERT OVERWRITE d SELECT * FROM i;
OPTIMIZE d ZORDER BY (n);
OPTIMIZE i ZORDER BY (n);
VACUUM d RETAIN 0 HOURS;
VACUUM i RETAIN 0 HOURS;

CREATE TABLE gone USING iceberg AS SELECT * FROM d;
DROP TABLE GONE PURGE;

SET TIME ZONE 'Asia/Tokyo';
SELECT (SELECT sum(n) FROM D) AS delta, (SELECT sum(n) FROM I) AS iceberg, CAST(TIMESTAMP '2026-01-01 00:00:00Z' AS STRING) AS tokyo;
