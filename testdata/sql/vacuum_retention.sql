-- Retention counts from a file's removal, not its creation.
CREATE TABLE trips (id BIGINT) USING delta;
INSERT INTO trips VALUES (1);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO trips VALUES (2);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
-- clock: +2160h
OPTIMIZE trips;
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 3 | 2 | 1 | <bytes> | <bytes> | 2 | 1 | 0
-- clock: +1h
VACUUM trips RETAIN 168 HOURS DRY RUN;
-- > path | size_bytes | reason | since
-- > notice: would delete 0 files (0 B); versions that would stop being readable: none
-- > notice: retaining 2 files (<size>) that the latest version does not need, reclaimable after 2030-04-08 00:00:03 UTC
-- With nothing to delete, nothing is committed.
VACUUM trips;
-- > path | deleted_files | deleted_bytes | retained_files | retained_bytes | reclaimable_after
-- > <warehouse>/trips | 0 | 0 | 2 | <bytes> | 2030-04-08 00:00:03
-- > notice: retaining 2 files (<size>) that the latest version does not need, reclaimable after 2030-04-08 00:00:03 UTC
SELECT count(*) FROM trips VERSION AS OF 1;
-- > count(1)
-- > 1
-- clock: +168h
EXPLAIN VACUUM trips;
-- > plan
-- > Vacuum trips at version 3
-- >   - retain 7 days, back to 2030-04-01 01:00:07 UTC
-- >   - delete 2 files (<size>)
-- >   - versions that will stop being readable: 1-2
VACUUM trips DRY RUN;
-- > path | size_bytes | reason | since
-- > <warehouse>/trips/part-<uuid>.parquet | <bytes> | removed | 2030-04-01 00:00:03
-- > <warehouse>/trips/part-<uuid>.parquet | <bytes> | removed | 2030-04-01 00:00:03
-- > notice: would delete 2 files (<size>); versions that would stop being readable: 1-2
VACUUM trips RETAIN 7 DAYS;
-- > path | deleted_files | deleted_bytes | retained_files | retained_bytes | reclaimable_after
-- > <warehouse>/trips | 2 | <bytes> | 0 | 0 | NULL
-- > notice: versions that stopped being readable: 1-2
SELECT count(*) FROM trips;
-- > count(1)
-- > 2
SELECT count(*) FROM trips VERSION AS OF 1;
-- > error VERSION_FILES_MISSING: version 1 of trips cannot be read: it needs 1 file that VACUUM or someone else deleted, such as <warehouse>/trips/part-<uuid>.parquet
-- >   next:  the oldest version after it that still reads is 3; all that read: 0, 3-5
DESCRIBE HISTORY trips LIMIT 3;
-- > version | timestamp | userId | userName | operation | operationParameters | job | notebook | clusterId | readVersion | isolationLevel | isBlindAppend | operationMetrics | userMetadata | engineInfo
-- > 5 | 2030-04-08 01:00:09.001 | NULL | NULL | VACUUM END | {runId -> <uuid>, status -> COMPLETED} | NULL | NULL | NULL | 3 | Serializable | true | {numDeletedFiles -> 2, numVacuumedDirectories -> 1} | NULL | lakesql/<version>
-- > 4 | 2030-04-08 01:00:09 | NULL | NULL | VACUUM START | {cutoffMillis -> 1901235609000, defaultRetentionMillis -> 604800000, retentionCheckEnabled -> true, runId -> <uuid>, specifiedRetentionMillis -> 604800000} | NULL | NULL | NULL | 3 | Serializable | true | {numFilesToDelete -> 2, sizeOfDataToDelete -> <bytes>} | NULL | lakesql/<version>
-- > 3 | 2030-04-01 00:00:03 | NULL | NULL | OPTIMIZE | {auto -> false, clusterBy -> [], predicate -> [], zOrderBy -> []} | NULL | NULL | NULL | 2 | SnapshotIsolation | false | {maxFileSize -> <bytes>, minFileSize -> <bytes>, numAddedBytes -> <bytes>, numAddedFiles -> 1, numDeletionVectorsRemoved -> 0, numRemovedBytes -> <bytes>, numRemovedFiles -> 2, p25FileSize -> <bytes>, p50FileSize -> <bytes>, p75FileSize -> <bytes>} | NULL | lakesql/<version>
