-- ANALYZE fills in missing statistics, and CHECKPOINT lets the expired log go.
CREATE TABLE t (id INT) TBLPROPERTIES ('delta.checkpoint.writeStatsAsJson' = 'false', 'delta.checkpoint.writeStatsAsStruct' = 'false');
INSERT INTO t VALUES (1), (2);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
ANALYZE TABLE t COMPUTE DELTA STATISTICS;
-- > version | analyzed_files | analyzed_bytes
-- > 1 | 0 | 0

-- This table's checkpoints drop statistics. Nothing has expired yet.
CHECKPOINT t;
-- > version | checkpoint_written | deleted_log_files | deleted_log_bytes | oldest_version
-- > 1 | true | 0 | 0 | 0
ALTER TABLE t UNSET TBLPROPERTIES ('delta.checkpoint.writeStatsAsJson');
ANALYZE TABLE t COMPUTE DELTA STATISTICS DRY RUN;
-- > path | size_bytes
-- > <warehouse>/t/part-<uuid>.parquet | <bytes>
-- > notice: would compute statistics for 1 file (<size>)
ANALYZE TABLE t COMPUTE DELTA STATISTICS;
-- > version | analyzed_files | analyzed_bytes
-- > 3 | 1 | <bytes>

-- clock: +768h
CHECKPOINT t DRY RUN;
-- > path | size_bytes | kind
-- > <warehouse>/t/_delta_log/00000000000000000000.json | <bytes> | commit
-- > <warehouse>/t/_delta_log/00000000000000000001.checkpoint.parquet | <bytes> | checkpoint
-- > <warehouse>/t/_delta_log/00000000000000000001.json | <bytes> | commit
-- > <warehouse>/t/_delta_log/00000000000000000002.json | <bytes> | commit
-- > notice: would write a checkpoint of version 3 and delete 4 log files (<size>); the log would start at version 3
CHECKPOINT t;
-- > version | checkpoint_written | deleted_log_files | deleted_log_bytes | oldest_version
-- > 3 | true | 4 | <bytes> | 3
SELECT * FROM t VERSION AS OF 1;
-- > error DELTA_VERSION_NOT_FOUND: <warehouse>/t no longer has the log files of version 1
-- >   next:  choose a version from 3 to 3; DESCRIBE HISTORY lists them
SELECT * FROM t ORDER BY id;
-- > id
-- > 1
-- > 2
ANALYZE TABLE t COMPUTE DELTA STATISTICS;
-- > version | analyzed_files | analyzed_bytes
-- > 3 | 0 | 0
