-- The table's own retention is the floor, and only a setting lifts it.
CREATE TABLE trips (id BIGINT) TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '21 days');
INSERT INTO trips VALUES (1);
INSERT OVERWRITE trips VALUES (2);
-- clock: +240h
VACUUM trips;
VACUUM trips RETAIN 168 HOURS;
VACUUM trips RETAIN 168 HOURS DRY RUN;
VACUUM trips RETAIN -1 HOURS;
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM trips RETAIN 168 HOURS DRY RUN;
RESET;
VACUUM trips RETAIN 0 HOURS;
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM delta.`./trips` RETAIN 0 HOURS;
SELECT * FROM trips;
