-- The table's own retention is the floor, and only a setting lifts it.
CREATE TABLE trips (id BIGINT) TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '21 days');
-- > notice: time travel is sure to reach back only 21 days, not 30 days: the log is kept that long, but VACUUM deletes removed files sooner; set delta.deletedFileRetentionDuration to keep them too
INSERT INTO trips VALUES (1);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT OVERWRITE trips VALUES (2);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
-- clock: +240h
VACUUM trips;
-- > path | deleted_files | deleted_bytes | retained_files | retained_bytes | reclaimable_after
-- > <warehouse>/trips | 0 | 0 | 1 | <bytes> | 2030-01-22 00:00:02
-- > notice: retaining 1 file (<size>) that the latest version does not need, reclaimable after 2030-01-22 00:00:02 UTC
VACUUM trips RETAIN 168 HOURS;
-- > error DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT: 7 days is too low a retention period: trips keeps removed files for 21 days
-- >   state: nothing was deleted
-- >   next:  retain at least 21 days; or, if nothing is writing to the table or reading its older versions, first SET spark.databricks.delta.retentionDurationCheck.enabled = false
VACUUM trips RETAIN 168 HOURS DRY RUN;
-- > error DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT: 7 days is too low a retention period: trips keeps removed files for 21 days
-- >   state: nothing was deleted
-- >   next:  retain at least 21 days; or, if nothing is writing to the table or reading its older versions, first SET spark.databricks.delta.retentionDurationCheck.enabled = false
VACUUM trips RETAIN -1 HOURS;
-- > error DELTA_VACUUM_RETENTION_PERIOD_NEGATIVE: the retention period cannot be negative
-- >   next:  give RETAIN a period of 0 or more
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM trips RETAIN 168 HOURS DRY RUN;
-- > warning: retaining 7 days, less than the table's 21 days: this can destroy the data of a writer that has not committed yet, and break readers of older versions
-- > path | size_bytes | reason | since
-- > <warehouse>/trips/part-<uuid>.parquet | <bytes> | removed | 2030-01-01 00:00:02
-- > notice: would delete 1 file (<size>); versions that would stop being readable: 1
RESET;
VACUUM trips RETAIN 0 HOURS;
-- > error DELTA_VACUUM_RETENTION_PERIOD_TOO_SHORT: 0 hours is too low a retention period: trips keeps removed files for 21 days
-- >   state: nothing was deleted
-- >   next:  retain at least 21 days; or, if nothing is writing to the table or reading its older versions, first SET spark.databricks.delta.retentionDurationCheck.enabled = false
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM delta.`./trips` RETAIN 0 HOURS;
-- > warning: retaining 0 hours, less than the table's 21 days: this can destroy the data of a writer that has not committed yet, and break readers of older versions
-- > path | deleted_files | deleted_bytes | retained_files | retained_bytes | reclaimable_after
-- > <warehouse>/trips | 1 | <bytes> | 0 | 0 | NULL
-- > notice: versions that stopped being readable: 1
SELECT * FROM trips;
-- > id
-- > 2
