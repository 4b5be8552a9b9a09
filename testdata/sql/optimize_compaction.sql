-- OPTIMIZE merges small files within each partition, and changes no row.
-- clock: 2030-01-01T00:00:00Z
CREATE TABLE orders (id BIGINT, day DATE) PARTITIONED BY (day);
OPTIMIZE orders;
-- > notice: nothing to optimize: orders has no files
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0
INSERT INTO orders VALUES (1, DATE '2026-01-01'), (2, DATE '2026-01-02'), (3, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
INSERT INTO orders VALUES (4, DATE '2026-01-01'), (5, DATE '2026-01-02'), (6, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
INSERT INTO orders VALUES (7, DATE '2026-01-02'), (8, DATE '2026-01-03');
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
OPTIMIZE orders DRY RUN;
-- > partition | action | files | size_bytes
-- > day=null | compact | 2 | <bytes>
-- > day=2026-01-01 | compact | 2 | <bytes>
-- > day=2026-01-02 | compact | 3 | <bytes>
-- > notice: would rewrite 7 files (<size>) of 8, aiming at files of <size>
OPTIMIZE orders WHERE day > '2027-01-01';
-- > notice: nothing to optimize: no file of orders matches (day > 2027-01-01)
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 3 | 8 | 8 | <bytes> | <bytes> | 0 | 0 | 0
OPTIMIZE orders WHERE day >= '2026-01-02';
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 4 | 8 | 6 | <bytes> | <bytes> | 3 | 1 | 0
OPTIMIZE orders;
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 5 | 6 | 4 | <bytes> | <bytes> | 4 | 2 | 0
-- A second run commits nothing.
OPTIMIZE orders;
-- > notice: nothing to optimize: orders has no files that need merging or arranging
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 5 | 4 | 4 | <bytes> | <bytes> | 0 | 0 | 0
SELECT * FROM orders ORDER BY id;
-- > id | day
-- > 1 | 2026-01-01
-- > 2 | 2026-01-02
-- > 3 | NULL
-- > 4 | 2026-01-01
-- > 5 | 2026-01-02
-- > 6 | NULL
-- > 7 | 2026-01-02
-- > 8 | 2026-01-03
SELECT id FROM orders WHERE day IS NULL ORDER BY id;
-- > id
-- > 3
-- > 6
SELECT count(*) FROM orders VERSION AS OF 2;
-- > count(1)
-- > 6

-- A condition on a data column picks whole files, and drops no row.
CREATE TABLE events (id BIGINT);
INSERT INTO events VALUES (1), (2);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
INSERT INTO events VALUES (3), (40);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
INSERT INTO events VALUES (50);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
OPTIMIZE events WHERE id > 10;
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 4 | 3 | 2 | <bytes> | <bytes> | 2 | 1 | 0
SELECT count(*), sum(id) FROM events;
-- > count(1) | sum(id)
-- > 5 | 96
OPTIMIZE events WHERE missing > 10;
-- > error UNRESOLVED_COLUMN: there is no column missing
-- >   next:  the columns are id

-- Large row groups are copied, unless the session says otherwise.
CREATE TABLE loads AS SELECT id FROM range(100000);
INSERT INTO loads SELECT id FROM range(100000);
-- > num_affected_rows | num_inserted_rows
-- > 100000 | 100000
OPTIMIZE loads;
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 2 | 2 | 1 | <bytes> | <bytes> | 2 | 1 | 2
INSERT INTO loads SELECT id FROM range(100000);
-- > num_affected_rows | num_inserted_rows
-- > 100000 | 100000
SET lakesql.optimize.copyRowGroups = false;
OPTIMIZE loads;
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 4 | 2 | 1 | <bytes> | <bytes> | 2 | 1 | 0
SELECT count(*), sum(id) FROM loads;
-- > count(1) | sum(id)
-- > 300000 | 14999850000

-- A session's dry run only lists the work.
-- session: dry-run
OPTIMIZE events;
-- > partition | action | files | size_bytes
-- > NULL | compact | 2 | <bytes>
-- > notice: would rewrite 2 files (<size>) of 2, aiming at files of <size>
SELECT count(*) FROM events VERSION AS OF 5;
-- > error DELTA_VERSION_NOT_FOUND: <warehouse>/events has no version 5
-- >   next:  choose a version from 0 to 4; DESCRIBE HISTORY lists them
