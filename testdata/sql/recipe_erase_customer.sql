-- Erase one customer from every data file and change file.
CREATE TABLE orders (id BIGINT, email STRING, amount INT)
TBLPROPERTIES (delta.enableDeletionVectors = true, delta.enableChangeDataFeed = true);
INSERT INTO orders VALUES (1, 'ada@example.com', 10), (2, 'bo@example.com', 20), (3, 'ada@example.com', 30);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
UPDATE orders SET amount = 35 WHERE id = 3;
-- > num_affected_rows
-- > 1

-- DELETE only marks the rows, and REORG writes their files anew without them.
DELETE FROM orders WHERE email = 'ada@example.com';
-- > num_affected_rows
-- > 2
REORG TABLE orders APPLY (PURGE);
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 4 | 1 | 1 | <bytes> | <bytes> | 1 | 1 | 0
-- > notice: the purged data stays in the old files until VACUUM deletes them
SELECT id, amount FROM orders VERSION AS OF 2 WHERE email = 'ada@example.com' ORDER BY id;
-- > id | amount
-- > 1 | 10
-- > 3 | 35

-- The old files go once the retention period has passed.
-- clock: +169h
VACUUM orders;
-- > path | deleted_files | deleted_bytes | retained_files | retained_bytes | reclaimable_after
-- > <warehouse>/orders | 6 | <bytes> | 0 | 0 | NULL
-- > notice: versions that stopped being readable: 1-3
SELECT * FROM orders;
-- > id | email | amount
-- > 2 | bo@example.com | 20
