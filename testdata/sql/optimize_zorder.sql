-- ZORDER BY clusters each partition once, and later runs take only what is new.
-- clock: 2030-01-01T00:00:00Z
CREATE TABLE grid (x BIGINT, y BIGINT, flag BOOLEAN, tags ARRAY<STRING>, p STRING) PARTITIONED BY (p);
INSERT INTO grid SELECT id % 4, id DIV 4, id = 0, NULL, 'a' FROM range(16);
-- > num_affected_rows | num_inserted_rows
-- > 16 | 16
INSERT INTO grid SELECT id, id, false, NULL, 'b' FROM range(3);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
OPTIMIZE grid ZORDER BY (x, y) DRY RUN;
-- > partition | action | files | size_bytes
-- > p=a | zorder by (x, y) | 1 | <bytes>
-- > p=b | zorder by (x, y) | 1 | <bytes>
-- > notice: would rewrite 2 files (<size>) of 2, aiming at files of <size>
OPTIMIZE grid ZORDER BY (x, y);
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 3 | 2 | 2 | <bytes> | <bytes> | 2 | 2 | 0
SELECT x, y FROM grid WHERE p = 'a' LIMIT 8;
-- > x | y
-- > 0 | 0
-- > 0 | 1
-- > 1 | 0
-- > 1 | 1
-- > 0 | 2
-- > 0 | 3
-- > 1 | 2
-- > 1 | 3
OPTIMIZE grid ZORDER BY (X, Y);
-- > notice: nothing to optimize: grid has no files that need merging or arranging
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 3 | 2 | 2 | <bytes> | <bytes> | 0 | 0 | 0

-- New rows in one partition leave the other alone.
INSERT INTO grid VALUES (9, 9, true, NULL, 'a');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
OPTIMIZE grid ZORDER BY (x, y) DRY RUN;
-- > partition | action | files | size_bytes
-- > p=a | zorder by (x, y) | 2 | <bytes>
-- > notice: would rewrite 2 files (<size>) of 3, aiming at files of <size>
-- A plain OPTIMIZE does not merge them into the clustered file.
OPTIMIZE grid;
-- > notice: nothing to optimize: grid has no files that need merging or arranging
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 4 | 3 | 3 | <bytes> | <bytes> | 0 | 0 | 0
OPTIMIZE grid ZORDER BY (x, y);
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 5 | 3 | 2 | <bytes> | <bytes> | 2 | 1 | 0

-- VORDER keeps the clustering, and is not repeated either.
OPTIMIZE grid VORDER DRY RUN;
-- > partition | action | files | size_bytes
-- > p=a | vorder | 1 | <bytes>
-- > p=b | vorder | 1 | <bytes>
-- > notice: would rewrite 2 files (<size>) of 2, aiming at files of <size>
OPTIMIZE grid VORDER;
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 6 | 2 | 2 | <bytes> | <bytes> | 2 | 2 | 0
OPTIMIZE grid ZORDER BY (x, y) VORDER;
-- > notice: nothing to optimize: grid has no files that need merging or arranging
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 6 | 2 | 2 | <bytes> | <bytes> | 0 | 0 | 0
-- Other columns start over.
OPTIMIZE grid WHERE p = 'b' ZORDER BY (flag, y);
-- > warning: ZORDER BY flag cannot help to skip files, since they keep no bounds for it; only row groups can be skipped
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 7 | 2 | 2 | <bytes> | <bytes> | 1 | 1 | 0
SELECT p, count(*), sum(x), sum(y) FROM grid GROUP BY p ORDER BY p;
-- > p | count(1) | sum(x) | sum(y)
-- > a | 17 | 33 | 33
-- > b | 3 | 3 | 3

OPTIMIZE grid ZORDER BY (falg);
-- > error DELTA_ZORDERING_COLUMN_DOES_NOT_EXIST: grid has no column falg to Z-order by
-- >   next:  did you mean flag?
OPTIMIZE grid ZORDER BY (p);
-- > error DELTA_ZORDERING_ON_PARTITION_COLUMN: p is a partition column, so each file already holds one value of it
-- >   next:  leave it out of ZORDER BY
OPTIMIZE grid ZORDER BY (tags);
-- > error DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS: tags has the type array<string>, for which files keep no bounds
-- >   next:  Z-order by plain columns, or by plain fields of structs
OPTIMIZE grid ZORDER BY (x, x);
-- > error COLUMN_ALREADY_EXISTS: ZORDER BY names x twice
-- >   next:  name it once
ALTER TABLE grid SET TBLPROPERTIES ('delta.dataSkippingNumIndexedCols' = '1');
OPTIMIZE grid ZORDER BY (y);
-- > error DELTA_ZORDERING_ON_COLUMN_WITHOUT_STATS: files keep no bounds for y, so no reader could skip by it
-- >   next:  choose another column, or name this one in delta.dataSkippingStatsColumns (for Iceberg, write.metadata.metrics.column.NAME)
