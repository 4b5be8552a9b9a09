-- A retention too long to count is spoken of as for ever, and not as the days that it is cut to.
CREATE TABLE t (id BIGINT) TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 1000000 weeks');
-- > notice: time travel is sure to reach back only 30 days, not for ever: removed files are kept that long, but the log may be cleaned sooner; set delta.logRetentionDuration to keep it too
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM t RETAIN 168 HOURS DRY RUN;
-- > warning: retaining 7 days, though the table keeps removed files for ever: this can destroy the data of a writer that has not committed yet, and break readers of older versions
-- > path | size_bytes | reason | since
-- > notice: would delete 0 files (0 B); versions that would stop being readable: none
CREATE OR REPLACE TABLE t (id BIGINT);
-- > warning: delta.deletedFileRetentionDuration falls from for ever to 7 days, so older versions may be cleaned up sooner; set it again to keep them
-- > notice: the new definition drops these properties: delta.deletedFileRetentionDuration
-- > notice: version 1 replaces t; to undo that, restore version 0
