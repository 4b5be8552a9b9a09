-- The change data feed tells which rows each version added and removed.
CREATE TABLE stock (id INT, shop STRING) USING delta PARTITIONED BY (shop);
INSERT INTO stock VALUES (1, 'a');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
ALTER TABLE stock SET TBLPROPERTIES (delta.enableChangeDataFeed = true);
-- > notice: this raises the table's protocol (reader version 1, writer version 4), which UNSET does not undo; older engines may refuse the table
-- clock: 2030-01-02T00:00:00Z
INSERT INTO stock VALUES (2, 'a'), (3, 'b');
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
OPTIMIZE stock;
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 4 | 3 | 2 | <bytes> | <bytes> | 2 | 1 | 0
-- clock: 2030-01-03T00:00:00Z
INSERT OVERWRITE stock VALUES (4, 'b');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT id, shop, _change_type, _commit_version, CAST(_commit_timestamp AS DATE) day FROM table_changes('stock', 2) ORDER BY 4, 1;
-- > id | shop | _change_type | _commit_version | day
-- > 2 | a | insert | 3 | 2030-01-02
-- > 3 | b | insert | 3 | 2030-01-02
-- > 1 | a | delete | 5 | 2030-01-03
-- > 2 | a | delete | 5 | 2030-01-03
-- > 3 | b | delete | 5 | 2030-01-03
-- > 4 | b | insert | 5 | 2030-01-03
SELECT id FROM table_changes(stock, 3, 4) ORDER BY id;
-- > id
-- > 2
-- > 3
SELECT c.id FROM table_changes('default.stock', '2030-01-02 12:00:00') c WHERE _change_type = 'delete' AND shop = 'a' ORDER BY id;
-- > id
-- > 1
-- > 2
SELECT count(*) FROM table_changes('stock', 2, '2030-01-02 12:00:00');
-- > count(1)
-- > 2
SELECT count(*) FROM table_changes('stock', 4, 4);
-- > count(1)
-- > 0
SELECT * FROM table_changes('stock', 1);
-- > error DELTA_MISSING_CHANGE_DATA: the changes of versions 1 to 5 cannot be read: the change data feed was off in version 1
-- >   next:  compare two versions with VERSION AS OF and EXCEPT ALL; to record later changes, set delta.enableChangeDataFeed to true
SELECT * FROM table_changes('stock', 9);
-- > error DELTA_CDC_START_VERSION_AFTER_LATEST: the changes would start at version 9, but the latest is 5
-- >   next:  DESCRIBE HISTORY lists the versions
SELECT * FROM table_changes('stock', 4, 3);
-- > error DELTA_INVALID_CDC_RANGE: the changes would start at version 4 but end at version 3
-- >   next:  give the earlier one first; DESCRIBE HISTORY lists the versions
SELECT * FROM table_changes('stock', NULL);
-- > error DELTA_CDC_READ_NULL_RANGE_BOUNDARY: changes cannot start or end at NULL
-- >   next:  give a version or a timestamp
SELECT * FROM table_changes('stock');
-- > error INCORRECT_NUMBER_OF_ARGUMENTS: table_changes cannot take 1 arguments
-- >   next:  call it as table_changes(table, from[, to]), with versions or timestamps
-- The deleted rows can be put back, until VACUUM takes their files.
INSERT INTO stock SELECT id, shop FROM table_changes('stock', 5, 5) WHERE _change_type = 'delete' AND _commit_version = 5;
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
SELECT id FROM stock ORDER BY id;
-- > id
-- > 1
-- > 2
-- > 3
-- > 4
-- clock: +720h
VACUUM stock;
-- > path | deleted_files | deleted_bytes | retained_files | retained_bytes | reclaimable_after
-- > <warehouse>/stock | 4 | <bytes> | 0 | 0 | NULL
-- > notice: versions that stopped being readable: 1-4
SELECT * FROM table_changes('stock', 3);
-- > error DELTA_CHANGE_DATA_FILE_NOT_FOUND: the changes of stock need <warehouse>/stock/shop=a/part-<uuid>.parquet, which VACUUM or someone else deleted
-- >   next:  start from a later version; changes last only as long as delta.deletedFileRetentionDuration
-- Changes cannot be read across the renaming of a column.
CREATE TABLE mapped (id INT) USING delta TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.columnMapping.mode = 'id');
INSERT INTO mapped VALUES (1);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
ALTER TABLE mapped RENAME COLUMN id TO key;
-- > warning: Spark does not read the change data feed across the renaming or dropping of a column
INSERT INTO mapped VALUES (2);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT id, _change_type FROM table_changes('mapped', 0, 1);
-- > id | _change_type
-- > 1 | insert
SELECT key, _change_type FROM table_changes('mapped', 2);
-- > key | _change_type
-- > 2 | insert
SELECT * FROM table_changes('mapped', 1);
-- > error DELTA_CHANGE_DATA_FEED_INCOMPATIBLE_DATA_SCHEMA: the changes of versions 1 to 3 cannot be read: the columns of version 1 do not fit those of version 3
-- >   next:  choose versions between which no column was dropped, renamed or given another type
-- Change files and deletion vectors single out rows of a file.
CREATE TABLE marked (id INT, n INT) USING delta TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.enableDeletionVectors = true, delta.columnMapping.mode = 'id', delta.enableInCommitTimestamps = true);
INSERT INTO marked VALUES (1, 0), (2, 0), (3, 0), (4, 0);
-- > num_affected_rows | num_inserted_rows
-- > 4 | 4
DELETE FROM marked WHERE id = 2;
-- > num_affected_rows
-- > 1
UPDATE marked SET n = 1 WHERE id = 3;
-- > num_affected_rows
-- > 1
RESTORE TABLE marked TO VERSION AS OF 1;
-- > notice: the change data feed shows the rows of restored files as inserted, and those of removed files as deleted
-- > table_size_after_restore | num_of_files_after_restore | num_removed_files | num_restored_files | removed_files_size | restored_files_size
-- > <bytes> | 1 | 2 | 1 | <bytes> | <bytes>
-- > notice: version 4 of marked has the rows of version 1; to undo that, restore version 3
SELECT _commit_version, _change_type, id, n FROM table_changes('marked', 2) ORDER BY ALL;
-- > _commit_version | _change_type | id | n
-- > 2 | delete | 2 | 0
-- > 3 | update_postimage | 3 | 1
-- > 3 | update_preimage | 3 | 0
-- > 4 | delete | 3 | 1
-- > 4 | insert | 2 | 0
-- > 4 | insert | 3 | 0
