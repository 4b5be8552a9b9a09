-- Find the rows that a version deleted, and put them back without undoing later work.
CREATE TABLE orders (id INT, day DATE, total INT) PARTITIONED BY (day);
INSERT INTO orders VALUES (1, '2030-01-01', 10), (2, '2030-01-01', 20), (3, '2030-01-02', 30), (4, '2030-01-03', 40);
-- > num_affected_rows | num_inserted_rows
-- > 4 | 4
DELETE FROM orders WHERE total BETWEEN 20 AND 30;
-- > num_affected_rows
-- > 2
UPDATE orders SET total = 11 WHERE id = 1;
-- > num_affected_rows
-- > 1
SELECT * FROM orders VERSION AS OF 1 EXCEPT ALL SELECT * FROM orders VERSION AS OF 2 ORDER BY id;
-- > id | day | total
-- > 2 | 2030-01-01 | 20
-- > 3 | 2030-01-02 | 30
-- What ON says of the target alone skips its files.
EXPLAIN MERGE INTO orders t USING orders VERSION AS OF 1 s ON t.id = s.id AND t.day < '2030-01-03' WHEN NOT MATCHED AND s.day < '2030-01-03' THEN INSERT *;
-- > plan
-- > Merge into orders at version 3
-- >   - when not matched and (s.day < 2030-01-03): insert
-- >   - only adds files
-- >   Project (file), (position), CAST(NULL AS BIGINT), NULL, NULL, NULL, id, day, total
-- >     Right outer join on (id = id)
-- >       - holds the first input, hashed by its keys
-- >       Scan orders at version 3
-- >         - columns: id, (file), (position)
-- >         - filter: (day < 2030-01-03)
-- >         - files: 1 of 2 read, 1 skipped by partition values
-- >       Scan orders at version 1
-- >         - columns: id, day, total
-- >         - files: 3 of 3 read
-- Unless a clause wants the rows that do not match.
EXPLAIN MERGE INTO orders t USING orders VERSION AS OF 1 s ON t.id = s.id AND t.day < '2030-01-03' WHEN NOT MATCHED BY SOURCE THEN DELETE;
-- > plan
-- > Merge into orders at version 3
-- >   - when not matched by source: delete
-- >   - rewrites the files that hold a changed row
-- >   Project (file), (position), CAST(NULL AS BIGINT), NULL, NULL, NULL, id, day, total, merge marker
-- >     Left outer join on (id = id) AND (day < 2030-01-03)
-- >       - holds the first input, hashed by its keys
-- >       Scan orders at version 3
-- >         - columns: id, day, (file), (position)
-- >         - files: 2 of 2 read
-- >       Inner join
-- >         - holds the second input, and tries every pair
-- >         Scan orders at version 1
-- >           - columns: id, day, total
-- >           - files: 3 of 3 read
-- >         Project merge marker
-- >           Values: 1 row
-- session: dry-run
MERGE INTO orders t USING orders VERSION AS OF 1 s ON t.id = s.id WHEN MATCHED AND t.total != s.total THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows | num_removed_files | num_rewritten_files | num_marked_files
-- > 3 | 1 | 0 | 2 | 1 | 0 | 0
-- > notice: this was a dry run: nothing was changed
-- session:
MERGE INTO orders t
USING (SELECT * FROM orders VERSION AS OF 1 EXCEPT ALL SELECT * FROM orders VERSION AS OF 2) lost
ON t.id = lost.id
WHEN NOT MATCHED THEN INSERT *;
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 2 | 0 | 0 | 2
SELECT * FROM orders ORDER BY id;
-- > id | day | total
-- > 1 | 2030-01-01 | 11
-- > 2 | 2030-01-01 | 20
-- > 3 | 2030-01-02 | 30
-- > 4 | 2030-01-03 | 40
DESCRIBE HISTORY orders LIMIT 1;
-- > version | timestamp | userId | userName | operation | operationParameters | job | notebook | clusterId | readVersion | isolationLevel | isBlindAppend | operationMetrics | userMetadata | engineInfo
-- > 4 | 2030-01-01 00:00:08 | NULL | NULL | MERGE | {matchedPredicates -> [], notMatchedBySourcePredicates -> [], notMatchedPredicates -> [{"actionType":"insert"}], predicate -> ["(t.id = lost.id)"]} | NULL | NULL | NULL | 3 | Serializable | false | {executionTimeMs -> 0, numOutputRows -> 2, numTargetBytesAdded -> <bytes>, numTargetBytesRemoved -> 0, numTargetChangeFilesAdded -> 0, numTargetDeletionVectorsAdded -> 0, numTargetDeletionVectorsRemoved -> 0, numTargetDeletionVectorsUpdated -> 0, numTargetFilesAdded -> 2, numTargetFilesRemoved -> 0, numTargetRowsCopied -> 0, numTargetRowsDeleted -> 0, numTargetRowsInserted -> 2, numTargetRowsMatchedDeleted -> 0, numTargetRowsMatchedUpdated -> 0, numTargetRowsNotMatchedBySourceDeleted -> 0, numTargetRowsNotMatchedBySourceUpdated -> 0, numTargetRowsUpdated -> 0} | NULL | lakesql/<version>
